import assert from "node:assert/strict";
import { test } from "node:test";
import { CircularWindow, VectorWindow } from "sliding-window-lab";
import { useBrowser } from "../support/browser.js";
import { findLabelCollisions } from "../support/collisions.js";
import { assertAccessible, buildTag, openFigures, waitForFigures } from "../support/figures.js";

const session = useBrowser();
const DIGITS = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5];
const createExampleTag = (attributes = "") => buildTag(`window-width="4" values="${DIGITS}" ${attributes}`);
const getState = (page) => page.evaluate(() => figure.state);
const clickButton = (page, name) => page.getByRole("button", { name, exact: true }).click();

function computeExpectedState(width, values, step) {
  const fillWindow = (window) => {
    window.pushAll(values.slice(0, step));
    return { head: window.head, length: window.length, slots: window.slots(), cost: window.cost };
  };
  return { step, vector: fillWindow(new VectorWindow(width)), circular: fillWindow(new CircularWindow(width)) };
}

/** Reconstructs the state of both models from the screen coordinates of the SVG elements. */
function readRenderedModels(page) {
  return page.evaluate(() => {
    const queryAll = (selector) => [...figure.shadowRoot.querySelectorAll(selector)];
    const getCentre = (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    };
    const readNumbers = (selector) => queryAll(selector).map((element) => Number(element.textContent));
    const readModel = (model) => {
      const [slotOutlines] = queryAll(`.${model} .row .sockets`);
      const cells = [...slotOutlines.getAttribute("d").matchAll(/M(\S+) (\S+?)h([\d.]+)/g)].map(
        ([, x, y, sideLength]) => {
          const point = new DOMPoint(+x + sideLength / 2, +y + sideLength / 2).matrixTransform(
            slotOutlines.getScreenCTM(),
          );
          return [point.x, point.y];
        },
      );
      const findNearestSlot = (element) => {
        const [x, y] = getCentre(element);
        const distances = cells.map((cell) => Math.hypot(cell[0] - x, cell[1] - y));
        return distances.indexOf(Math.min(...distances));
      };
      const slots = cells.map(() => null);
      for (const tile of queryAll(`.${model} .stored .tuple`)) slots[findNearestSlot(tile)] = Number(tile.textContent);
      const [writes, moves] = readNumbers(`.${model} :is(.writes, .moves) text:first-of-type`);
      const length = Number(queryAll(`.${model} .phase`)[0].textContent.match(/\d+/));
      return {
        model: { head: findNearestSlot(queryAll(`.${model} .head path`)[0]), length, slots, cost: { writes, moves } },
        oldest: queryAll(`.${model} .oldest path`).map((marker) => slots[findNearestSlot(marker)])[0],
        logical: readNumbers(`.logical.${model} .tuple`),
      };
    };
    return { vector: readModel("vector"), circular: readModel("circular"), ring: readNumbers(".ring .tuple") };
  });
}

async function assertRenderedStep(page, step, width = 4, values = DIGITS) {
  const expected = computeExpectedState(width, values, step);
  assert.deepEqual(await getState(page), expected);
  await waitForFigures(page);
  const picture = await readRenderedModels(page);
  const window = values.slice(Math.max(0, step - width), step);
  for (const model of ["vector", "circular"]) {
    assert.deepEqual(picture[model].model, expected[model]);
    assert.equal(picture[model].oldest, window[0]);
    if (width <= 12) assert.deepEqual(picture[model].logical, window);
  }
  if (width <= 16) assert.deepEqual(picture.ring, expected.circular.slots.slice(0, window.length));
}

test("the picture follows the buttons, the scrubber and the keys", async (t) => {
  const page = await openFigures(session, t, createExampleTag());
  await assertRenderedStep(page, 0);
  for (let step = 1; step <= 9; step++) {
    await clickButton(page, "Next step");
    await assertRenderedStep(page, step);
  }
  assert.match(await page.locator("[part=caption]").innerText(), /^5 arrives and 5 leaves.*moves 3 values.*slot 0/);
  await clickButton(page, "Previous step");
  await assertRenderedStep(page, 8);
  await page.getByRole("slider", { name: "Step" }).fill("3");
  await assertRenderedStep(page, 3);
  assert.match(await page.locator(".vector .phase").textContent(), /Filling/);
  await clickButton(page, "Reset");
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowLeft");
  await assertRenderedStep(page, 10);
  assert.match(await page.locator(".vector .phase").textContent(), /Full/);
});

test("the figure draws every width, and seeks exactly in a long stream", async (t) => {
  const page = await openFigures(session, t, buildTag('generator="counter" count="100000"'));
  const values = Array.from({ length: 100_000 }, (_, index) => index + 1);
  for (const width of [1, 2, 17, 64, 4096]) {
    await page.getByRole("spinbutton", { name: "Width" }).fill(String(width));
    await page.keyboard.press("Enter");
    for (const step of [100_000, 1025, 1024, 77_777, 70]) {
      await page.evaluate((step) => figure.seek(step), step);
      if (width <= 64 && step === 70) await assertRenderedStep(page, step, width, values);
      else assert.deepEqual(await getState(page), computeExpectedState(width, values, step));
    }
  }
  assert.equal(await page.locator(".row .tuple").count(), 0);
});

test("fast clicks leave the right picture, and the vector shifts one value at a time", async (t) => {
  const page = await openFigures(session, t, createExampleTag(), { reducedMotion: "no-preference" });
  for (const key of "RRRRRRLRLLRRR") await page.locator(".frame").press(key === "R" ? "ArrowRight" : "ArrowLeft");
  await page.waitForFunction(() => figure.shadowRoot.querySelectorAll(".code.vector .used").length === 6);
  await assertRenderedStep(page, 7);
  const moveCounts = await page.evaluate(() =>
    Array.from({ length: 21 }, (_, index) => figure.toSVG(7, { progress: index / 20 })).map((picture) => {
      const texts = [...new DOMParser().parseFromString(picture, "image/svg+xml").querySelectorAll("text")];
      return texts.find((text) => text.textContent === "moves").previousElementSibling.textContent;
    }),
  );
  assert.deepEqual([...new Set(moveCounts)], ["6", "7", "8", "9"]);
});

test("a slot shows its configuration and its rule to the pointer and the keyboard", async (t) => {
  const page = await openFigures(session, t, createExampleTag('step="5"'));
  const getInspectorText = () => page.locator(".inspector").textContent();
  const getActiveRule = (model) => page.locator(`.table.${model} .used`).textContent();
  const { x, y, width, height } = await page.locator(".vector .stored .tuple").nth(1).boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  assert.match(await getInspectorText(), /<4, 3, 1>f\(P\(1\)\) = <4, 3, 0>.*4 moves down/);
  assert.match(await getActiveRule("vector"), /i > 0/);
  await page.getByRole("slider", { name: /Circular.*ring/ }).focus();
  assert.match(await getInspectorText(), /<4, 1, 0>f\(P\(0\)\) = <4, 2, 0>.*5 stays/);
  await page.keyboard.press("ArrowRight");
  assert.match(await getInspectorText(), /<4, 1, 1>f\(P\(1\)\) = nil.*1 leaves/);
  assert.match(await getActiveRule("circular"), /i = H/);
  assert.equal((await getState(page)).step, 5);
});

test("users push, paste and generate values", async (t) => {
  const page = await openFigures(session, t, createExampleTag('step="2"'));
  const field = page.getByLabel("Your numbers", { exact: true });
  await field.fill("42");
  await field.press("Enter");
  await assertRenderedStep(page, 3, 4, [3, 1, 42]);
  for (const [inputText, expectedExcerpt] of [
    ["7 1e999", '"1e999"'],
    ["7 seventeen", '"seventeen"'],
    ["7 - 8", "this figure is a window"],
    ["1,5; 2,5", '"1,5"'],
    ["1,000", '"1,000"'],
  ]) {
    await field.fill(inputText);
    await clickButton(page, "Replace");
    assert.ok((await page.getByRole("alert").innerText()).includes(expectedExcerpt));
    await assertRenderedStep(page, 3, 4, [3, 1, 42]);
  }
  await field.fill("１０，20，2.5\t40; 50");
  await field.press("Enter");
  assert.deepEqual(await page.evaluate(() => [figure.state.step, figure.lastStep, figure.playing]), [0, 5, false]);
  await page.evaluate(() => figure.seek(99));
  await assertRenderedStep(page, 5, 4, [10, 20, 2.5, 40, 50]);
  await page.getByRole("combobox", { name: "Stream" }).selectOption("random");
  // Stored tags depend on the values that a seed generates.
  await assertRenderedStep(page, 5, 4, [37, 50, 70, 6, 37]);
  await page.getByRole("spinbutton", { name: "Seed" }).fill("2");
  await page.keyboard.press("Enter");
  assert.notDeepEqual((await getState(page)).vector.slots, [50, 70, 6, 37]);
});

test("panels and controls show one idea at a time", async (t) => {
  const page = await openFigures(
    session,
    t,
    createExampleTag('panels="ring caption" controls="step" no-embed step="5"'),
  );
  assert.equal(await page.locator(".ring").count(), 1);
  assert.equal(await page.locator(".row, .chart, .tape, .table, .code, .logical, input").count(), 0);
  assert.equal(await page.getByRole("button", { name: "step" }).count(), 2);
  assert.equal(await page.getByRole("button", { name: /Play|Reset|Embed/ }).count(), 0);
  assert.doesNotMatch(await page.locator("[part=caption]").innerText(), /vector/);
});

test("an invalid width is reset in its input", async (t) => {
  const page = await openFigures(session, t, buildTag());
  const widthInput = page.getByRole("spinbutton", { name: "Width" });
  for (const invalidWidth of ["5000", "0", "2.5", ""]) {
    await widthInput.fill(invalidWidth);
    await widthInput.press("Enter");
    assert.equal(await widthInput.inputValue(), "6");
    assert.match(await widthInput.evaluate((widthInput) => widthInput.validationMessage), /1 to 4096/);
  }
});

test("the width slider stays under the pointer, and a full window stays full", async (t) => {
  const contestAttributes = 'panels="stream contest" controls="play width"';
  for (const [attributes, width] of [
    ["", 360],
    [contestAttributes, 360],
    [contestAttributes, 700],
    [contestAttributes, 900],
  ]) {
    const page = await openFigures(session, t, buildTag(`${attributes} step="9"`), {
      viewport: { width, height: 740 },
    });
    const slider = page.getByRole("slider", { name: "Width" });
    const initialBounds = await slider.boundingBox();
    for (const [sliderValue, width] of [
      ["17", 24],
      ["20", 64],
      ["26", 4096],
      ["3", 4],
    ]) {
      await slider.fill(sliderValue);
      await waitForFigures(page);
      assert.deepEqual(await slider.boundingBox(), initialBounds);
      const { vector } = await getState(page);
      assert.equal(vector.length, width);
      assert.ok(vector.cost.moves > 0, `no moves at width ${width}`);
    }
  }
});

test("Put back undoes a new width, a typed list and its error, and returns to the step attribute", async (t) => {
  const page = await openFigures(session, t, createExampleTag('step="6"'));
  await clickButton(page, "Previous step");
  await page.getByRole("slider", { name: "Width" }).fill("9");
  await page.getByLabel("Your numbers", { exact: true }).fill("A B C");
  await page.keyboard.press("Enter");
  assert.equal(await page.evaluate(() => figure.lastStep), 3);
  await page.getByLabel("Your numbers", { exact: true }).fill("1 - 2");
  await page.keyboard.press("Enter");
  assert.match(await page.getByRole("alert").textContent(), /this figure is a window/);
  await clickButton(page, "Put back");
  await assertRenderedStep(page, 6);
  assert.equal(await page.getByRole("alert").count(), 0);
  assert.equal(await page.getByRole("spinbutton", { name: "Width" }).inputValue(), "4");
  assert.equal(await page.getByRole("slider", { name: "Width" }).inputValue(), "3");
});

test("a rounded value is shown in full on pointing and on focus", async (t) => {
  const page = await openFigures(
    session,
    t,
    buildTag(`values="${Math.PI} 2" step="2" panels="stream" controls="none"`),
  );
  const tooltip = page.getByRole("note");
  const { x, y, width, height } = await page.locator("[data-exact]").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  assert.equal(await tooltip.textContent(), String(Math.PI));
  assert.ok((await tooltip.boundingBox()).width > 100);
  await page.mouse.move(0, 0);
  assert.ok((await tooltip.boundingBox()).height < 10);
  await tooltip.focus();
  assert.equal(await tooltip.textContent(), `≈3.14159: ${Math.PI}`);
  assert.ok((await tooltip.boundingBox()).width > 100);
});

test("values may be labels, which stay text", async (t) => {
  const page = await openFigures(session, t, buildTag('window-width="3" values="A, 2.50, <b>, 温度" step="4"'));
  assert.deepEqual((await getState(page)).circular.slots, ["温度", 2.5, "<b>"]);
  assert.deepEqual(await page.locator(".vector .stored .tuple").allTextContents(), ["2.5", "<b>", "温度"]);
  assert.match(await page.locator("[part=caption]").innerText(), /^温度 arrives and A leaves/);
});

test("a queue removes its oldest, and doubles when it is full", async (t) => {
  const page = await openFigures(session, t, buildTag('mode="queue" window-width="2" values="-,A,B,-,C,D,-"'));
  const getStateAtStep = async (step) => {
    await page.evaluate((step) => figure.seek(step), step);
    await waitForFigures(page);
    return { ...(await getState(page)), caption: await page.locator("[part=caption]").innerText() };
  };
  const doubledState = await getStateAtStep(6);
  const slots = ["B", "C", "D", null];
  assert.deepEqual(doubledState.circular, { width: 4, head: 3, length: 3, slots, cost: { writes: 4, moves: 2 } });
  assert.deepEqual(doubledState.vector.cost, { writes: 4, moves: 3 });
  assert.match(doubledState.caption, /from 2 to 4 slots/);
  const wrappedState = await getStateAtStep(5);
  assert.deepEqual(
    [wrappedState.circular.width, wrappedState.circular.slots, wrappedState.vector.slots],
    [2, ["C", "B"], ["B", "C"]],
  );
  assert.match((await getStateAtStep(1)).caption, /nothing to remove/);
  const stateAfterRemoval = await getStateAtStep(7);
  assert.deepEqual(
    [stateAfterRemoval.circular.slots, stateAfterRemoval.circular.cost.moves],
    [[null, "C", "D", null], 2],
  );
  assert.deepEqual([stateAfterRemoval.vector.slots, stateAfterRemoval.vector.cost.moves], [["C", "D", null, null], 5]);
  const frames = await page.evaluate(() =>
    [0, 1, 4, 6, 7].flatMap((step) => [0, 0.3, 0.6, 0.95].map((progress) => figure.toSVG(step, { progress }))),
  );
  for (const frame of frames) assert.doesNotMatch(frame, /NaN|undefined/);

  await page.evaluate(() => figure.setAttribute("values", "1,".repeat(4097)));
  await waitForFigures(page);
  assert.equal(await page.evaluate(() => figure.error.code), "queue-length");
});

test("no label overlaps another or overflows the SVG, at any width", async (t) => {
  const panelSets = ["stream vector ring pointers counters chart", "stream contest"];
  const tags = panelSets.flatMap((panels) =>
    [
      [6, 20],
      [4096, 4095],
      [4096, 100_000],
    ].map(([width, step]) => buildTag(`panels="${panels}" count="${step}" window-width="${width}" step="${step}"`)),
  );
  const page = await openFigures(session, t, tags.join(""), { viewport: { width: 360, height: 740 } });
  for (const lang of ["en", "zh"]) {
    await page.evaluate((lang) => document.documentElement.setAttribute("lang", lang), lang);
    await waitForFigures(page);
    assert.deepEqual(await findLabelCollisions(page), []);
  }
});

test("the figure is accessible", async (t) => {
  await assertAccessible(await openFigures(session, t, createExampleTag('step="6"')));
});
