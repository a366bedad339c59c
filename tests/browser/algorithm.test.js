import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import { findLabelCollisions } from "../support/collisions.js";
import { assertAccessible, buildTag, openFigures, waitForFigures } from "../support/figures.js";
import { readElementExamples } from "../support/manual.js";

const ALGORITHMS = ["deque", "two-stacks", "two-heaps", "dgim"];

const session = useBrowser();
const createAlgorithmTag = (attributes) => buildTag(`figure="algorithm" ${attributes}`);
const openAlgorithm = (t, attributes, options) => openFigures(session, t, createAlgorithmTag(attributes), options);
const getCaption = (page) => page.locator("#figure [part=caption]").textContent();
const getTexts = async (page, selector) =>
  (await page.locator(selector).allTextContents()).map((text) => text.replace(/\s+/g, " ").trim());

/** Sets `attributes`, then returns the figure state at every step. */
function collectStates(page, attributes) {
  return page.evaluate(async (attributes) => {
    for (const [name, value] of Object.entries(attributes)) figure.setAttribute(name, value);
    await figure.ready;
    return Array.from({ length: figure.lastStep + 1 }, (_, step) => {
      figure.seek(step);
      return figure.state;
    });
  }, attributes);
}

const sumValues = (values) => values.reduce((total, value) => total + value, 0);

test("each result and the rescan's count agree with a rescan", async (t) => {
  const page = await openAlgorithm(t, "");
  const numbers = Array.from({ length: 40 }, (_, index) => ((index * 37) % 23) - 9);
  for (const name of ALGORITHMS) {
    const values = name === "dgim" ? numbers.map((value) => Number(value > -3)) : numbers;
    const [initialState, ...rest] = await collectStates(page, {
      algorithm: name,
      values: values.join(" "),
      "window-width": 6,
    });
    assert.deepEqual(initialState, { step: 0, result: null, operations: 0, rescanOperations: 0 });
    let readCount = 0;
    for (const { step, result, rescanOperations } of rest) {
      const windowValues = values.slice(Math.max(0, step - 6), step).sort((a, b) => a - b);
      const median = (windowValues[(windowValues.length - 1) >> 1] + windowValues[windowValues.length >> 1]) / 2;
      if (name === "dgim") assert.ok(Math.abs(result - sumValues(windowValues)) <= sumValues(windowValues) / 2);
      else
        assert.equal(
          result,
          { deque: windowValues.at(-1), "two-stacks": sumValues(windowValues), "two-heaps": median }[name],
        );
      readCount += windowValues.length;
      assert.equal(rescanOperations, readCount);
    }
    assert.ok(rest.at(-1).operations < readCount);
  }
});

test("the SVG, the pseudocode and the caption describe the same step", async (t) => {
  const page = await openAlgorithm(t, 'values="9 7 2 4 8" window-width="4" step="5"');
  assert.deepEqual(await getTexts(page, ".structure .entry"), ["8"]);
  assert.deepEqual(await getTexts(page, ".code .used"), [
    "pop the front ×1",
    "pop the back ×2",
    "push x at the back ×1",
    "max = the front",
  ]);
  assert.match(await getCaption(page), /^9 has left the window.* outlasts 4 and 7.* The maximum is 8\.$/);
  assert.deepEqual(await getTexts(page, ".operations text, .rescan text"), ["9", "operations", "14", "by rescanning"]);
  // A little after the second of its four operations.
  const midTransitionSvg = await page.evaluate(() =>
    figure.toSVG(5, { progress: 0.56, panels: ["structure", "counters"] }),
  );
  assert.deepEqual(midTransitionSvg.match(/(?<=>)\d+(?=<)/g), ["9", "7", "7", "10"]);

  await collectStates(page, { algorithm: "two-stacks", values: "1 2 3 4 5" });
  await waitForFigures(page);
  assert.deepEqual(await getTexts(page, ".structure .entry"), ["4 4", "7 3", "9 2", "5"]);
  assert.match(await getCaption(page), /3 values move, and 1 leaves/);
});

test("each worst-case input has its stated cost", async (t) => {
  const page = await openAlgorithm(t, 'generator="worst" window-width="16"');
  const getStepCosts = async (algorithm) =>
    (await collectStates(page, { algorithm })).map(
      ({ operations }, step, all) => operations - all[step - 1]?.operations,
    );
  assert.equal((await getStepCosts("deque"))[17], 17);
  assert.ok((await getStepCosts("two-heaps")).slice(17).every((cost) => cost >= 6));
  const sumStates = await collectStates(page, { algorithm: "two-stacks" });
  assert.ok(sumStates[17].result >= 1e17);
  assert.equal(sumStates[18].result, sumValues(Array.from({ length: 16 }, (_, index) => 1 + (((index + 2) * 7) % 9))));
  // The window has eight 1 bits: the last of a bucket of 8, and buckets of 4, 2 and 1.
  assert.equal((await collectStates(page, { algorithm: "dgim" }))[23].result, 11);
});

test("the user types values, selects the worst-case input, and reverts all edits", async (t) => {
  const page = await openAlgorithm(t, 'algorithm="dgim" controls="all" step="9"');
  const initialHtml = await page.evaluate(() => figure.toHTML());
  const textbox = page.getByRole("textbox");
  await textbox.fill("1 2");
  await textbox.press("Enter");
  assert.match(await page.getByRole("alert").textContent(), /0 or 1, got 2/);
  await page.evaluate(() => document.documentElement.setAttribute("lang", "zh"));
  await page.getByText("必须是 0 或 1").waitFor();
  await page.evaluate(() => document.documentElement.setAttribute("lang", "en"));
  await textbox.fill("1011 01");
  await textbox.press("Enter");
  assert.deepEqual(await page.evaluate(() => [figure.values, figure.playing]), ["1,0,1,1,0,1", false]);
  await page.getByLabel("Algorithm").selectOption("two-heaps");
  await page.getByRole("button", { name: "Worst input" }).click();
  await page.getByText("Rising values").waitFor();
  assert.equal(await page.evaluate(() => figure.playing), true);
  await page.getByRole("button", { name: "Put back" }).click();
  assert.equal(await page.evaluate(() => figure.toHTML()), initialHtml);
  await assertAccessible(page);
});

test("invalid attributes are rejected by name", async (t) => {
  const invalidAttributes = ['algorithm="heap"', 'window-width="0"', 'values="1 x"', 'algorithm="dgim" values="10,11"'];
  const page = await openFigures(session, t, invalidAttributes.map(createAlgorithmTag).join(""));
  assert.deepEqual(await page.$$eval("sliding-window", (all) => all.map(({ error }) => error.code)), [
    "bad-attribute",
    "bad-attribute",
    "list-numbers",
    "not-a-bit",
  ]);
});

test("no labels overlap, at any width of window or page", async (t) => {
  const cases = [
    'step="19"',
    'generator="worst" step="23"',
    'window-width="4096" step="12289"',
    'window-width="1" step="3"',
  ];
  const tags = ALGORITHMS.flatMap((name) =>
    cases.map((rest, index) => createAlgorithmTag(`algorithm="${name}" ${rest} lang="${index % 2 ? "zh" : "en"}"`)),
  );
  for (const width of [360, 760]) {
    const page = await openFigures(session, t, tags.join(""), { viewport: { width, height: 800 } });
    assert.deepEqual(await findLabelCollisions(page), []);
  }
});

test("on a slide, labels are 18 px and values 28 px", async (t) => {
  const tags = ALGORITHMS.map((name) =>
    createAlgorithmTag(`algorithm="${name}" step="19" fit controls="none" style="height:600px"`),
  );
  const page = await openFigures(session, t, tags.join(""));
  const getMinFontSize = (selector) =>
    page.$$eval(selector, (all) =>
      Math.min(...all.map((text) => text.getAttribute("font-size") * text.getScreenCTM().a)),
    );
  assert.ok((await getMinFontSize("svg text")) >= 18);
  assert.ok((await getMinFontSize(".entry text[font-weight]")) >= 28);
});

test("the examples in the manual work", async (t) => {
  const page = await openFigures(session, t, readElementExamples("## The algorithm figure", "## The code figure"));
  assert.deepEqual(await page.$$eval("sliding-window", (all) => all.map(({ state }) => state.result)), [24, 11]);
});
