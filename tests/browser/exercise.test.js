import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import { findLabelCollisions } from "../support/collisions.js";
import { assertAccessible, buildTag, openFigures, waitForFigures } from "../support/figures.js";
import { openDialog } from "../support/hosts.js";
import { readManualPage } from "../support/manual.js";
import { computeNaiveAnswer } from "../support/naive-exercises.js";

const session = useBrowser();
const openExercise = (t, attributes, options) =>
  openFigures(session, t, buildTag(`figure="exercise" ${attributes}`), options);
const getState = (page) => page.evaluate(() => figure.state);
const locatePart = (page, name) => page.locator(`#figure [part=${name}]`);
const clickButton = (page, name) => page.getByRole("button", { name }).click();

function getQuestions(page, seed) {
  return page.evaluate(async (seed) => {
    figure.setAttribute("seed", seed);
    await figure.ready;
    return Array.from({ length: figure.lastStep + 1 }, (_, step) => {
      figure.seek(step);
      const { kind, question } = figure.state;
      return { kind, ...question };
    });
  }, seed);
}

/** Submits `answerValues`: numbers fill the fields, and letters check the tuple checkboxes. */
async function submitAnswer(page, answerValues) {
  for (const checkbox of await page.getByRole("checkbox").all()) await checkbox.uncheck();
  for (const [index, item] of answerValues.entries()) {
    if (typeof item === "number") await page.getByRole("spinbutton").nth(index).fill(String(item));
    else await page.getByRole("checkbox", { name: new RegExp(`^${item}`) }).check();
  }
  await clickButton(page, "Check");
}

test("a stored seed always gives the same questions", async (t) => {
  const expectedBySeed = JSON.parse(readFileSync(new URL("../fixtures/exercise-seeds.json", import.meta.url)));
  const page = await openExercise(t, "");
  assert.equal(Object.keys(expectedBySeed).length, 3);
  for (const [seed, expected] of Object.entries(expectedBySeed)) {
    assert.deepEqual(await getQuestions(page, seed), expected.questions);
    await page.evaluate(() => figure.setAttribute("sheet", "key"));
    await waitForFigures(page);
    const answers = (await page.locator(".blanks").allTextContents()).map((text) => text.match(/Answer: (.*)\./)[1]);
    assert.deepEqual(answers, expected.answers);
  }
});

test("a right answer plays the arrival; a wrong one gets its hint first; only first attempts score", async (t) => {
  const page = await openExercise(t, 'seed="7"');
  await page.evaluate(() => {
    window.scores = [];
    document.addEventListener("score", ({ detail }) => scores.push([detail.correct, detail.score, detail.answered]));
  });
  const getSlotValues = () =>
    page.$$eval(".circular .stored text", (tiles) =>
      tiles.sort((a, b) => a.getBoundingClientRect().x - b.getBoundingClientRect().x).map((tile) => tile.textContent),
    );
  assert.deepEqual(await getSlotValues(), ["87", "42", "14", "16"]);
  await page.getByLabel("head =").fill("5");
  await page.getByLabel("length =").fill("5");
  await page.keyboard.press("Enter");
  await locatePart(page, "caption").getByText("Right").waitFor();
  assert.deepEqual(await getSlotValues(), ["87", "42", "14", "16", "98"]);

  await page.keyboard.press("Enter");
  await page.locator("input:focus").waitFor();
  await submitAnswer(page, [0]);
  assert.match(await locatePart(page, "caption").textContent(), /Slot 0 is the oldest in a vector/);
  assert.ok(!(await getSlotValues()).includes("20"));
  await clickButton(page, "Show me");
  assert.equal((await getSlotValues())[2], "20");
  assert.match(await locatePart(page, "caption").textContent(), /slot = 2/);

  await clickButton(page, "Next question");
  await submitAnswer(page, [4]);
  await submitAnswer(page, [0]);
  assert.equal((await getState(page)).revealed, true);
  assert.deepEqual(await page.evaluate(() => scores), [
    [true, 1, 1],
    [false, 1, 2],
    [false, 1, 3],
  ]);
});

test("each mistake gets its own hint, and the last question leads to a new set", async (t) => {
  const page = await openExercise(t, 'seed="7"');
  for (const [step, answerValues, hint] of [
    [0, [4, 5], "headIsNotNewest"],
    [0, [0, 5], "headIsNotOldest"],
    [0, [5, 4], "lengthFilling"],
    [1, [53], "valueIsNotSlot"],
    [2, [4], "room"],
    [3, [..."DE"], "closedEdge"],
    [3, [..."BCDE"], "fixedCount"],
    [4, [..."FG"], "lastThenGrouped"],
    [4, [..."DEFG"], "sharedRoom"],
    [5, [32], "afterReport"],
    [5, [16], "lastReport"],
  ]) {
    await page.evaluate((step) => figure.seek(step), step);
    await waitForFigures(page);
    await submitAnswer(page, answerValues);
    assert.equal((await getState(page)).hint, hint);
  }
  await assertAccessible(page);
  await clickButton(page, "看动画");
  await clickButton(page, "换一组题");
  await clickButton(page, "清除");
  const { seed, step, answered } = await getState(page);
  assert.deepEqual([seed, step, answered], [8, 0, 0]);
});

test("an empty answer costs nothing, and a double click neither skips the feedback nor resets the score", async (t) => {
  const page = await openExercise(t, 'seed="7" kinds="pointers range" count="2"');
  const getProgress = async () => {
    const { seed, step, answered, score } = await getState(page);
    return [seed, step, answered, score];
  };
  await page.getByLabel("head =").fill("5");
  await clickButton(page, "Check");
  await page.getByText("Fill in each box").waitFor();
  assert.deepEqual(await getProgress(), [7, 0, 0, 0]);
  // The empty box has the focus. Enter is then held down.
  await page.keyboard.type("5");
  for (let repeatIndex = 0; repeatIndex < 3; repeatIndex++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  assert.deepEqual(await getProgress(), [7, 0, 1, 1]);

  await page.getByRole("button", { name: "Next question" }).dblclick();
  await clickButton(page, "Check");
  await page.getByText("Tick at least one").waitFor();
  assert.deepEqual(await getProgress(), [7, 1, 1, 1]);
  const { question } = await getState(page);
  const times = computeNaiveAnswer({
    kind: "range",
    figure: "query",
    attributes: question,
    step: Number(question.step),
  });
  for (const time of times) await page.getByLabel(`(t=${time})`).check();
  await page.getByRole("button", { name: "Check" }).dblclick();
  await locatePart(page, "caption").getByText("Right").waitFor();
  assert.deepEqual(await getProgress(), [7, 1, 2, 2]);
});

test("the second click of a double click misses what has moved under the pointer", async (t) => {
  const page = await openExercise(t, 'seed="7" kinds="range" count="2"');
  await page.evaluate(() => {
    document.body.insertAdjacentHTML("beforeend", '<a href="#away" style="position: fixed; inset: 0" hidden></a>');
    figure.addEventListener("score", () => document.querySelector("a").removeAttribute("hidden"));
  });
  await page.getByRole("checkbox").first().check();
  await page.getByRole("button", { name: "Check" }).dblclick();
  assert.equal(new URL(page.url()).hash, "");
  await page.locator("a").click();
  assert.equal(new URL(page.url()).hash, "#away");
});

test("the choices have the whole width, and a shown answer marks the right ones and the wrongly ticked", async (t) => {
  const page = await openExercise(t, 'seed="7" kinds="range" style="width: 760px"');
  const { question } = await getState(page);
  const times = computeNaiveAnswer({
    kind: "range",
    figure: "query",
    attributes: question,
    step: Number(question.step),
  });
  const getChoiceTimes = async (selectorSuffix) =>
    (await page.locator(`.choice${selectorSuffix}`).allTextContents()).map((text) => Number(text.match(/t=(\d+)/)[1]));
  const wrongTime = (await getChoiceTimes("")).find((time) => !times.includes(time));
  await page.getByLabel(`(t=${wrongTime})`).check();
  await clickButton(page, "Check");
  assert.deepEqual(await getChoiceTimes(":is(.right, .wrong)"), []);
  await clickButton(page, "Show");
  assert.deepEqual([await getChoiceTimes(".right"), await getChoiceTimes(".wrong")], [times, [wrongTime]]);
  const [groupBox, controlsBox] = await Promise.all(
    [".answer [role=group]", "[part=controls]"].map((selector) => page.locator(selector).boundingBox()),
  );
  assert.equal(groupBox.width, controlsBox.width);
});

test("a written query is run: a query error is not an attempt, a wrong query shows the mismatch, and a correct one plays", async (t) => {
  const page = await openExercise(
    t,
    'values="4 1 3 9 2 5 7 8" query="SELECT sum(value) FROM s [ROWS 3]" kinds="write"',
  );
  assert.doesNotMatch(await locatePart(page, "frame").textContent(), /ROWS 3/);
  const submitQuery = async (query) => {
    await page.locator("textarea").fill(query);
    await page.keyboard.press("Enter");
    await waitForFigures(page);
    const { correct, hint } = await getState(page);
    return [correct, hint];
  };
  assert.deepEqual(await submitQuery("SELECT sum(valu) FROM s"), [null, "writeFault"]);
  await page.evaluate(() => figure.setAttribute("lang", "zh"));
  await waitForFigures(page);
  assert.doesNotMatch((await locatePart(page, "caption").textContent()).replaceAll(/value?/g, ""), /[a-z]{3}/);
  await page.evaluate(() => figure.removeAttribute("lang"));
  assert.deepEqual(await submitQuery("SELECT sum(value) FROM s [ROWS 2]"), [false, "writeWidth"]);
  const cells = await page.locator(".reports text").allTextContents();
  assert.match(cells.join("|"), /\|3\|8\|but yours reports\|4\|9\|13\|/);
  await assertAccessible(page);
  assert.deepEqual(await submitQuery("select sum(x.value) as total from s [rows 3] as x"), [false, null]);
  assert.match(await locatePart(page, "picture").textContent(), /ROWS 3/);
});

test("the lecturer's data is printed too, and an error message is translated", async (t) => {
  const page = await openExercise(t, 'values="A,B,C,D,E" window-width="3" controls="print"');
  await page.evaluate(() => {
    window.print = () => document.documentElement.classList.add("printing");
  });
  await clickButton(page, "Print worksheet");
  await page.waitForSelector(".printing");
  assert.match(await page.locator("li").first().textContent(), /Next, [B-E] arrives in this \w+ window of width 3/);
  await page.evaluate(() => figure.setAttribute("kinds", "range"));
  await locatePart(page, "error").getByText('"range" cannot be asked about this data').waitFor();
  await page.evaluate(() => figure.setAttribute("lang", "zh"));
  await locatePart(page, "error").getByText("无法用这些数据").waitFor();
});

test("every new kind is laid out on a phone and on a slide, and its answer plays to the end", async (t) => {
  const kinds = "join algorithm trace write late session dropped".split(" ");
  const createTags = (extraAttributes) =>
    kinds.map((kind) => buildTag(`figure="exercise" kinds="${kind}" ${extraAttributes}`)).join("");
  const mobilePage = await openFigures(session, t, createTags(""), { viewport: { width: 360, height: 740 } });
  assert.deepEqual(await findLabelCollisions(mobilePage), []);
  const slidePage = await openFigures(session, t, createTags('fit style="height:600px"'));
  const fontSizes = await slidePage.$$eval("svg text", (all) =>
    all.map((text) => text.getAttribute("font-size") * text.getScreenCTM().a),
  );
  assert.ok(Math.min(...fontSizes) >= 18, String(Math.min(...fontSizes)));

  const page = await openExercise(
    t,
    'kinds="trace" algorithm="two-stacks" values="1 2 3 4 5" window-width="2" speed="8"',
    {
      reducedMotion: "no-preference",
    },
  );
  await submitAnswer(page, [5, 7, 8]);
  assert.equal((await getState(page)).hint, "traceThird");
  await submitAnswer(page, [5, 7, 9]);
  await page.locator(".result").getByText("9").waitFor();
});

test("neither an SVG export nor an embed reveals an answer", async (t) => {
  const page = await openExercise(t, 'seed="7" kinds="periodic slot" controls="print"');
  const exportSvg = () => page.evaluate(() => figure.toSVG(0));
  const initialSvg = await exportSvg();
  await submitAnswer(page, [-1]);
  await clickButton(page, "Show me");
  assert.equal(await exportSvg(), initialSvg);
  await page.evaluate(() => [figure.seek(1), figure.setAttribute("sheet", "key")]);
  const dialog = await openDialog(page, "Tag");
  const snippet = await dialog.getByRole("textbox", { name: "Code to paste" }).inputValue();
  assert.match(snippet, /sheet="worksheet"/);
  assert.doesNotMatch(snippet, /print|step=/);
});

test("a seed prints alone, as a blank worksheet and as a key", async (t) => {
  const page = await openExercise(t, 'seed="7" controls="print"');
  await page.evaluate(() => {
    window.print = () => document.documentElement.classList.add("printing");
  });
  for (const [button, answers] of [
    ["Print worksheet", 0],
    ["Print answer key", 6],
  ]) {
    await clickButton(page, button);
    await page.waitForSelector(".printing");
    await page.emulateMedia({ media: "print" });
    assert.equal(await page.locator("main").isVisible(), false);
    assert.equal(await page.locator("li:visible").count(), 6);
    assert.equal(await page.getByText("Answer:").count(), answers);
    await page.evaluate(() => {
      document.documentElement.classList.remove("printing");
      dispatchEvent(new Event("afterprint"));
    });
    assert.equal(await page.locator("main").isVisible(), true);
    assert.equal(await page.locator("li").count(), 0);
    await page.emulateMedia({ media: "screen" });
  }
});

test("an export asks the question, and invalid attributes are rejected", async (t) => {
  const page = await openExercise(t, 'seed="7"');
  const svg = await page.evaluate(() => figure.toSVG(1));
  assert.match(svg, /14 tuples have arrived/);
  assert.doesNotMatch(svg, /Answer/);
  for (const [name, value] of Object.entries({ homework: "no", count: "31", kinds: "none", sheet: "answers" })) {
    const message = await page.evaluate(
      async ([name, value]) => {
        figure.setAttribute(name, value);
        await figure.ready;
        const { message } = figure.error;
        figure.removeAttribute(name);
        return message;
      },
      [name, value],
    );
    assert.ok(message.includes(name) && message.includes(value), message);
  }
});

test("the examples in the manual work", async (t) => {
  const examples = readManualPage("exercises").match(/(?<=```html\n).*?(?=```)/gs);
  const page = await openFigures(session, t, examples.join(""));
  assert.deepEqual(
    await page.$$eval("sliding-window", (all) => all.map(({ state }) => state.total)),
    [6, 4, 3, 2, 1, 6, 12, 12],
  );
  for (const field of await page.locator("#quiz input").all()) await field.fill("5");
  await page.keyboard.press("Enter");
  assert.equal(await page.locator("#mark").textContent(), "1 of 6");
});
