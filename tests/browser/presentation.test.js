// Presentation features of every figure: `fit`, full screen, arrow keys and reverting edits.

import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import { buildTag, openFigures, waitForFigures } from "../support/figures.js";
import { openDialog, writeDeck } from "../support/hosts.js";

const session = useBrowser();
const MODELS_ATTRIBUTES = 'window-width="4" values="3,1,4,1,5,9" step="4"';
const SLIDE_OPTIONS = { viewport: { width: 1280, height: 720 }, reducedMotion: "reduce" };

/** Returns each text element of the first figure with its rendered font size in px. */
function getFontSizes(page) {
  return page
    .locator("[part=picture]")
    .first()
    .evaluate((picture) =>
      [...picture.querySelectorAll("text")].map((text) => ({
        text: text.textContent.trim(),
        size:
          Number.parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b),
      })),
    );
}

for (const [name, attributes, value] of [
  ["models", 'values="71,72,73,74,75,76,77,78" step="7" panels="stream vector ring pointers counters caption"', "75"],
  [
    "query",
    'figure="query" values="71,72,73,74,75,76,77,78" query="SELECT sum(value) FROM s [ROWS 3]" step="6" panels="query stream result caption"',
    "75",
  ],
]) {
  test(`${name}: under a heading on a slide, labels are 18 px and values 28 px, at every step`, async (t) => {
    const page = await session.open(
      t,
      writeDeck([`<h2>Heading</h2>${buildTag(`${attributes} controls="step"`)}`]),
      SLIDE_OPTIONS,
    );
    await page.waitForFunction(() => Reveal.isReady());
    for (const _ of [1, 2]) {
      await waitForFigures(page);
      const fontSizes = await getFontSizes(page);
      assert.ok(fontSizes.some(({ text }) => text === value));
      assert.deepEqual(
        fontSizes.filter(({ text, size }) => size < (text === value ? 28 : 18)),
        [],
      );
      await page.keyboard.press("ArrowRight");
    }
  });
}

test("fit fills a box of any shape with every panel, and is 16 by 9 where the page gives no height", async (t) => {
  const page = await openFigures(session, t, `<div id="box">${buildTag(`${MODELS_ATTRIBUTES} fit`)}</div>`);
  const getFigureSize = () => page.evaluate(() => [figure.offsetWidth, figure.offsetHeight]);
  assert.deepEqual(await getFigureSize(), [1264, 711]);
  const textCount = (await getFontSizes(page)).length;
  for (const [width, height] of [
    [900, 300],
    [400, 700],
    [1200, 600],
  ]) {
    await page.evaluate(
      ([width, height]) => box.setAttribute("style", `width:${width}px;height:${height}px`),
      [width, height],
    );
    assert.deepEqual(await getFigureSize(), [width, height]);
    await page.waitForFunction(() => {
      const frame = figure.shadowRoot.querySelector(".frame");
      const [picture, drawing] = [
        frame.querySelector(".picture").getBoundingClientRect(),
        frame.querySelector(".picture > g").getBoundingClientRect(),
      ];
      return (
        frame.scrollHeight <= frame.clientHeight &&
        drawing.width > 0.7 * picture.width &&
        drawing.bottom <= picture.bottom + 1
      );
    });
    assert.ok((await getFontSizes(page)).length > textCount / 2);
  }
});

for (const [description, script] of [
  ["on the screen", ""],
  [
    "over the window, where there is no full screen",
    '<script>Object.defineProperty(document, "fullscreenEnabled", { value: false })</script>',
  ],
]) {
  test(`the full-screen button shows the figure ${description}, and the page stays as it was`, async (t) => {
    const page = await openFigures(
      session,
      t,
      script + buildTag(`${MODELS_ATTRIBUTES} panels="vector" style="width: 500px"`),
    );
    const readSnapshot = () =>
      page.evaluate(() => {
        const { width, height } = figure.shadowRoot.querySelector(".frame").getBoundingClientRect();
        return {
          fillsViewport: width === innerWidth && height === innerHeight,
          layoutHeight: figure.offsetHeight,
          tag: figure.toHTML(),
        };
      });
    const initialSnapshot = await readSnapshot();
    await page.getByRole("button", { name: "Full screen" }).click();
    await page.waitForFunction((isNative) => (document.fullscreenElement === figure) === isNative, !script);
    assert.deepEqual(await readSnapshot(), { ...initialSnapshot, fillsViewport: true });
    await page.getByRole("button", { name: "Leave full screen" }).click();
    await page.waitForFunction(
      (height) => !document.fullscreenElement && figure.offsetHeight === height,
      initialSnapshot.layoutHeight,
    );
    assert.deepEqual(await readSnapshot(), initialSnapshot);
  });
}

test("a handle receives arrow keys after Tab, and not after a click", async (t) => {
  const page = await openFigures(session, t, buildTag('figure="query" step="6" panels="stream"'));
  const readSnapshot = () => page.evaluate(() => [figure.step, figure.state.queries[0].text.slice(-9)]);
  const edgeHandle = page.locator(".edge-grip");
  await edgeHandle.click({ position: { x: 12, y: 12 } });
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await readSnapshot(), [7, "[RANGE 5]"]);
  do await page.keyboard.press("Tab");
  while (!(await edgeHandle.evaluate((edgeHandle) => edgeHandle.matches(":focus"))));
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await readSnapshot(), [7, "[RANGE 4]"]);

  await page.getByRole("button", { name: "Put back" }).click();
  assert.deepEqual(await readSnapshot(), [6, "[RANGE 5]"]);
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await readSnapshot(), [7, "[RANGE 5]"]);
});

test("one button reverts every edit, but not what the page has set since", async (t) => {
  const page = await openFigures(session, t, buildTag(MODELS_ATTRIBUTES));
  const revertButton = page.getByRole("button", { name: "Put back" });
  const readSnapshot = () => page.evaluate(() => [figure.state, figure.toHTML()]);
  const initialSnapshot = await readSnapshot();
  const applyEdits = async () => {
    await page.getByRole("spinbutton", { name: "Width" }).fill("2");
    await page.getByLabel("Your numbers", { exact: true }).fill("7 8");
    await page.keyboard.press("Enter");
  };
  assert.equal(await revertButton.count(), 0);
  await applyEdits();
  await revertButton.click();
  assert.deepEqual(await readSnapshot(), initialSnapshot);
  assert.equal(await revertButton.count(), 0);

  await applyEdits();
  await page.evaluate(() => Object.assign(figure, { windowWidth: 3 }));
  await revertButton.click();
  assert.deepEqual(await page.evaluate(() => figure.state.vector.slots), [1, 4, 1]);
});

test("on a phone, the player is on screen with a tall figure, but does not cover one that is coming into view", async (t) => {
  const page = await openFigures(session, t, `<div style="height: 400px"></div>${buildTag(MODELS_ATTRIBUTES)}`, {
    viewport: { width: 360, height: 640 },
  });
  const { y, height } = await page.locator("[part=player]").boundingBox();
  assert.ok(y > 640 && height < 100, `${y} + ${height}`);
  await page.evaluate(() => figure.scrollIntoView());
  await page.waitForFunction(
    () => figure.shadowRoot.querySelector("[part=player]").getBoundingClientRect().bottom <= 640,
  );
});

test("the slide preset keeps the panels that fit, drops the controls and autoplay, and sets the font size of exports", async (t) => {
  const page = await openFigures(session, t, buildTag(`${MODELS_ATTRIBUTES} autoplay`));
  const dialog = await openDialog(page, "Tag");
  await dialog.getByLabel("Play by itself").check();
  const defaultSnippet = await dialog.getByRole("textbox").inputValue();
  await dialog.getByLabel("For a slide").check();
  const slideSnippet = await dialog.getByRole("textbox").inputValue();
  assert.doesNotMatch(slideSnippet, /autoplay/);
  assert.deepEqual(
    await dialog
      .getByRole("img")
      .evaluate(async (image) => image.decode().then(() => [image.naturalWidth, image.naturalHeight])),
    [1280, 620],
  );
  await dialog.getByLabel("For a slide").uncheck();
  assert.equal(await dialog.getByRole("textbox").inputValue(), defaultSnippet);

  const slidePage = await session.open(t, writeDeck([`<h2>Heading</h2>${slideSnippet}`]), SLIDE_OPTIONS);
  await slidePage.waitForFunction(() => Reveal.isReady());
  await waitForFigures(slidePage);
  const {
    vector,
    ring,
    caption,
    code: pseudocode,
  } = await slidePage.locator("sliding-window").evaluate(({ panels }) => panels);
  assert.deepEqual([vector, ring, caption, pseudocode], [true, true, true, false]);
  assert.equal((await slidePage.locator("[part=controls]").boundingBox()).height, 0);
  assert.deepEqual(
    (await getFontSizes(slidePage)).filter(({ size }) => size < 18),
    [],
  );
});

test("the slide preset keeps Fetch, truncates a long run, and lets a race start", async (t) => {
  const figures = [
    buildTag('figure="query" controls="step fetch"'),
    buildTag('count="6000" step="15"'),
    buildTag('figure="race"'),
  ];
  const page = await openFigures(session, t, figures.join(""));
  for (const [index, expected] of [/controls="fetch"/, /last-step="39"/, /autoplay/].entries()) {
    await page
      .locator("sliding-window")
      .nth(index)
      .evaluate((figure) => figure.embed());
    await page.getByLabel("For a slide").check();
    assert.match(await page.getByRole("dialog").getByRole("textbox").inputValue(), expected);
    await page.keyboard.press("Escape");
  }
});

test("the slide preset of a figure at its last step starts from 0, and the dialog chooses the range", async (t) => {
  const page = await openFigures(session, t, buildTag('values="3,1,4,1,5,9" step="6"'));
  const dialog = await openDialog(page, "Tag");
  await dialog.getByLabel("For a slide").check();
  const readRange = async () => (await dialog.getByRole("textbox").inputValue()).match(/\S*step="\d+"/g) ?? [];
  assert.deepEqual(await readRange(), []);
  for (const [label, value, expected] of [
    ["First step", "2", ['step="2"']],
    ["Last step", "4", ['step="2"', 'last-step="4"']],
    ["Last step", "", ['step="2"', 'last-step="4"']],
    ["First step", "99", ['step="6"']],
  ]) {
    await dialog.getByLabel(label).fill(value);
    await dialog.getByLabel(label).blur();
    assert.deepEqual(await readRange(), expected, `${label} ${value}`);
  }
});

test("Page Down and Page Up step a figure in full screen", async (t) => {
  const page = await openFigures(session, t, buildTag(MODELS_ATTRIBUTES));
  await page.locator("[part=full-screen]").click();
  for (const key of ["PageDown", "PageDown", "PageUp"]) await page.keyboard.press(key);
  assert.equal(await page.evaluate(() => figure.step), 5);
});
