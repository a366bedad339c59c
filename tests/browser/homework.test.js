import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import { assertAccessible, buildTag, openFigures, waitForFigures } from "../support/figures.js";
import { createCourse, readAnswersFixture } from "../support/homework.js";
import { openDialog, openOffline, writeDeck } from "../support/hosts.js";
import {
  createPlaygroundOpener,
  downloadText,
  getButton,
  setQuery,
  uploadFile,
  waitForNotice,
} from "../support/playground.js";

const session = useBrowser();

async function getState(page, ...names) {
  const state = await page.evaluate(() => document.querySelector("sliding-window").state);
  return names.map((name) => state[name]);
}

async function reload(page) {
  await page.reload();
  await waitForFigures(page);
}

test("a paper is answered across a reload, saved, printed and marked", async (t) => {
  const course = createCourse(t, { "quiz.html": readAnswersFixture("quiz.html"), "class.csv": "id\ns1024" });
  assert.equal(course.runCli("homework quiz.html --roster class.csv --output papers").status, 0);
  const page = await openOffline(session, t, join(course.directory, "papers/s1024.html"));
  const expectedFile = JSON.parse(readAnswersFixture("v1.json"));
  const [query, choices, numbers] = expectedFile.answers;
  await page.getByRole("heading", { name: "Week 3" }).waitFor();
  await page.getByRole("textbox").fill(query);
  await getButton(page, "Check").click();
  await getButton(page, "Next question").click();
  for (const choice of choices) await page.getByRole("checkbox").nth(choice).check();

  await reload(page);
  assert.deepEqual(await getState(page, "step", "score"), [1, 1]);
  await getButton(page, "Check").click();
  await getButton(page, "Show me").click();
  await getButton(page, "Next question").click();
  for (const [index, value] of numbers.entries()) await page.getByRole("spinbutton").nth(index).fill(String(value));
  await getButton(page, "Check").click();
  await page.getByRole("button", { name: "Question 2" }).click();
  await page.getByText("Your first answer").waitFor();
  assert.equal(await page.getByRole("button", { name: /Embed|key|New questions/ }).count(), 0);

  await getButton(page, "Save answers").click();
  await page.locator("input:focus:invalid").fill(expectedFile.name);
  const savedText = await downloadText(page, "Save answers");
  assert.deepEqual(JSON.parse(savedText), expectedFile);
  writeFileSync(join(course.directory, "saved.json"), savedText);
  assert.match(course.runCli("mark quiz.html saved.json").stdout, /\nStudent A,s1024,2,3,1,0,1\n$/);

  await page.evaluate(() => Object.assign(window, { print: () => document.body.classList.add("printing") }));
  await getButton(page, "Print result").click();
  await page.waitForSelector(".printing");
  const sheetText = await page.locator("html > sliding-window [part=frame]").textContent();
  assert.match(sheetText, /Week 3.*Hand in by Friday.*seed s1024.*Name: Student A · 2 of 3 right/s);
  assert.doesNotMatch(sheetText, /Answer:/);
});

test("a stored attempt of the released format is resumed", async (t) => {
  const page = await openFigures(session, t, readAnswersFixture("quiz.html"));
  await page.evaluate(
    (entries) => Object.assign(localStorage, JSON.parse(entries)),
    readAnswersFixture("browser-storage-1.json"),
  );
  await reload(page);
  assert.deepEqual(await getState(page, "step", "score", "answered"), [2, 2, 3]);
  assert.equal(await page.getByLabel("Your name").inputValue(), "Student A");
});

test("Enter never erases an unsaved result, and the next set survives a reload too", async (t) => {
  const page = await openFigures(session, t, buildTag('figure="exercise" seed="7" kinds="pointers" panels="none"'));
  await page.evaluate(() => figure.addEventListener("score", ({ detail }) => Object.assign(window, { detail })));
  for (const field of await page.getByRole("spinbutton").all()) await field.fill("5");
  for (const nextFocus of ["New questions", "Keep them", "New questions", "Keep them"]) {
    await page.keyboard.press("Enter");
    await page.locator("button:focus", { hasText: nextFocus }).waitFor();
  }
  assert.deepEqual(await page.evaluate(() => [detail.answer, figure.state.score]), [[5, 5], 1]);
  await assertAccessible(page);
  await getButton(page, "清除").click();
  await page.getByRole("spinbutton").first().fill("99");
  await page.getByRole("spinbutton").last().fill("98");
  await page.keyboard.press("Enter");
  await reload(page);
  assert.deepEqual(await getState(page, "seed", "answer", "correct"), [8, [99, 98], false]);
  assert.ok(
    (await page.locator("[part=caption]").boundingBox()).width > 100,
    "the hint is shown without the caption panel",
  );
});

test("on a slide, an arrow key in an empty answer box moves on, and a box fits its answer", async (t) => {
  const tag = buildTag(
    'figure="exercise" kinds="trace" count="2" values="1012.4 1020 1020.1 1017.2 1011.3 1019.9" query="SELECT sum(value) FROM s [ROWS 3]"',
  );
  const page = await session.open(t, writeDeck([tag]), { reducedMotion: "reduce" });
  await page.waitForFunction(() => Reveal.isReady());
  const field = page.getByRole("spinbutton").first();
  await field.click();
  await page.keyboard.type("3052.45");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await getState(page, "step"), [0]);
  assert.ok(await field.evaluate((input) => input.scrollWidth <= input.clientWidth));
  await field.clear();
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await getState(page, "step"), [1]);
});

test("the playground's Embed dialog turns a large table and its query into an exercise", async (t) => {
  const page = await createPlaygroundOpener(session)(t);
  await uploadFile(
    page,
    "load.csv",
    `t,watts\n${Array.from({ length: 3000 }, (_, t) => [t, (t * 7) % 23]).join("\n")}`,
  );
  await waitForNotice(page, /Read 3,?000 rows/);
  await setQuery(page, "SELECT sum(watts) FROM load [TUMBLE 4]");
  const dialog = await openDialog(page, "Tag");
  await dialog.getByLabel("As an exercise").check();
  await dialog.getByLabel("Heading").fill('Week "3" <b>');
  await dialog.getByLabel("Instructions").fill("Line 1\nLine 2");
  await dialog.getByLabel("The next three results").uncheck();
  const snippet = await dialog.getByRole("textbox", { name: "Code to paste" }).inputValue();
  assert.ok(snippet.length < 2000, "only the rows that questions use are included");
  const exercisePage = await openFigures(session, t, snippet);
  await exercisePage.getByRole("heading", { name: 'Week "3" <b>' }).waitFor();
  assert.equal(await exercisePage.locator("[part=instructions]").innerText(), "Line 1\nLine 2");
  assert.deepEqual(await getState(exercisePage, "kind", "total"), ["periodic", 4]);
  await dialog.getByLabel("As an exercise").uncheck();
  await dialog.getByRole("group", { name: "Panels" }).waitFor();
});
