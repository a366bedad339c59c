import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import { buildTag, waitForFigures } from "../support/figures.js";
import { copyExample, getBackgroundColor, getFigureState, openOffline, writeDeck } from "../support/hosts.js";

const session = useBrowser();
const createModelsTag = (attributes = "") => buildTag(`window-width="4" values="3,1,4,1,5,9,2" ${attributes}`);

const deckDirectory = copyExample("reveal");
cpSync(
  new URL("../../node_modules/reveal.js/dist", import.meta.url),
  join(deckDirectory, "node_modules/reveal.js/dist"),
  {
    recursive: true,
  },
);

async function openDeck(t, options) {
  const page = await openOffline(session, t, join(deckDirectory, "index.html"), options);
  await page.waitForFunction(() => Reveal.isReady());
  await page.evaluate(() => Reveal.configure({ transition: "none" }));
  return page;
}

/** Presses `key` `pressCount` times. Returns `slide:step` after each press, with `+` if a fragment is visible. */
async function pressAndTrace(page, key, pressCount) {
  const positions = [];
  while (positions.length < pressCount) {
    await page.keyboard.press(key);
    positions.push(
      await page.evaluate(() => {
        const slide = Reveal.getCurrentSlide();
        const step = slide.querySelector("sliding-window")?.state.step ?? "";
        return `${Reveal.getIndices().h}:${step}${slide.querySelector("p.visible") ? "+" : ""}`;
      }),
    );
  }
  return positions.join(" ");
}

async function openSlides(t, slides, { search = "", ...options } = {}) {
  const viewport = { width: 1280, height: 720 };
  const page = await session.open(t, writeDeck(slides) + search, { reducedMotion: "reduce", viewport, ...options });
  await page.waitForFunction(() => Reveal.isReady());
  return page;
}

test("a clicker steps through each figure and then moves on, both ways", async (t) => {
  const page = await openDeck(t);
  assert.equal(await pressAndTrace(page, "PageDown", 9), "1:4 1:5 1:6 1:7 1:7+ 2:6 2:7 2:8 3:");
  assert.equal(await pressAndTrace(page, "PageUp", 9), "2:8 2:7 2:6 1:7+ 1:7 1:6 1:5 1:4 0:");
});

test("after the figure's own button, a clicker that sends arrows goes on from there", async (t) => {
  const page = await openDeck(t);
  await pressAndTrace(page, "PageDown", 1);
  await page.getByRole("button", { name: "Next step" }).click();
  assert.equal(await pressAndTrace(page, "ArrowRight", 5), "1:6 1:7 1:7+ 2:6 2:7");
  assert.equal(await pressAndTrace(page, "ArrowLeft", 3), "2:6 1:7+ 1:7");
});

test("a figure is light on a white deck, whatever the lecturer's system", async (t) => {
  assert.equal(await getBackgroundColor(await openDeck(t, { colorScheme: "dark" })), "rgb(255, 255, 255)");
});

for (const viewport of [
  { width: 1920, height: 1080 },
  { width: 700, height: 500 },
]) {
  test(`a dragged edge stays under the pointer at ${viewport.width} px`, async (t) => {
    const page = await openDeck(t, { viewport });
    await page.evaluate(() => Reveal.slide(2));
    assert.ok(Math.abs((await page.evaluate(() => Reveal.getScale())) - 1) > 0.25);
    const getHandlePoint = async (locator) => {
      const { x, y, width } = await locator.boundingBox();
      return { x: x + width / 2, y: y + 4 };
    };
    const edgeHandle = page.getByRole("slider", { name: "Width of the window" });
    await edgeHandle.hover();
    const [edgePoint, timePoint] = [
      await getHandlePoint(edgeHandle),
      await getHandlePoint(page.getByRole("slider", { name: "Clock" })),
    ];
    await page.mouse.move(edgePoint.x, edgePoint.y);
    await page.mouse.down();
    await page.mouse.move(edgePoint.x + (3 / 5) * (timePoint.x - edgePoint.x), edgePoint.y, { steps: 4 });
    await page.mouse.up();
    const { queries } = await getFigureState(page.locator("[figure=query]"));
    assert.equal(queries[0].text, "SELECT max(value) FROM s [RANGE 2]");
    assert.equal(await pressAndTrace(page, "PageDown", 3), "2:7 2:8 3:");
  });
}

test("whatever was clicked, the right arrow is one step, and then the next slide", async (t) => {
  const page = await openSlides(t, [
    createModelsTag('step="5" panels="vector" controls="scrub speed"'),
    buildTag('figure="query" step="6" last-step="8" panels="stream" controls="drag storage"'),
    buildTag('figure="race"'),
    "End",
  ]);
  const scrubber = page.getByRole("slider", { name: "Step", exact: true });
  for (const [slide, click, expected] of [
    [0, () => page.locator(".probe").first().click(), "0:6 0:7 1:6"],
    [
      0,
      async () => scrubber.click({ position: { x: (await scrubber.boundingBox()).width * 0.7, y: 15 } }),
      "0:6 0:7 1:6",
    ],
    [
      0,
      () =>
        page
          .getByLabel("Speed")
          .click()
          .then(() => page.keyboard.press("Enter")),
      "0:6 0:7 1:6",
    ],
    [1, () => page.locator(".tuple-grip").nth(3).click(), "1:7 1:8 2:0"],
    [1, () => page.getByRole("checkbox").first().click(), "1:7 1:8 2:0"],
    [2, () => page.locator("[figure=race] [aria-pressed=true]").first().click(), "3: 3: 3:"],
  ]) {
    await page.evaluate((slide) => Reveal.slide(slide, 0, -1), slide);
    await click();
    assert.equal(await pressAndTrace(page, "ArrowRight", 3), expected, String(click));
  }
  assert.deepEqual(
    await page.locator("sliding-window").evaluateAll((elements) => elements.filter(({ edited }) => edited)),
    [],
  );
});

test("a button that sends the focus to an empty field does not stop the clicker", async (t) => {
  const page = await openSlides(t, [createModelsTag('step="6"'), "End"]);
  await page.getByRole("button", { name: "Push" }).click();
  assert.equal(await pressAndTrace(page, "ArrowRight", 2), "0:7 1:");
});

test("Space is one step before and after a click, and Shift+Space is one step back", async (t) => {
  const page = await openSlides(t, [createModelsTag('step="3"'), "End"]);
  assert.equal(await pressAndTrace(page, "Space", 1), "0:4");
  await page.locator("[part=caption]").click();
  assert.equal(await pressAndTrace(page, "Space", 1), "0:5");
  await page.getByRole("button", { name: "Previous step" }).click();
  assert.equal(await pressAndTrace(page, "Space", 2), "0:5 0:6");
  assert.equal(await pressAndTrace(page, "Shift+Space", 1), "0:5");
  assert.equal(await page.locator("sliding-window").evaluate(({ playing }) => playing), false);
});

test("the right arrow leaves an empty answer box, and moves the caret in one that has text", async (t) => {
  const page = await openSlides(t, [buildTag('figure="exercise" kinds="write" count="1"'), "End"]);
  const answerBox = page.locator("sliding-window textarea");
  await answerBox.click();
  await page.keyboard.type("a b");
  assert.equal(await pressAndTrace(page, "ArrowRight", 1), "0:0");
  assert.equal(await answerBox.inputValue(), "a b");
  await answerBox.clear();
  assert.equal(await pressAndTrace(page, "ArrowRight", 1), "1:");
});

test("?print-pdf times the race, and each copy of its slide has the same results", async (t) => {
  const slide = `${buildTag('figure="race" autoplay')}<p class="fragment">The ring wins.</p>`;
  const page = await openSlides(t, ["First", "Second", slide], { search: "?print-pdf" });
  const handle = await page.waitForFunction(() => {
    const states = [...document.querySelectorAll(".pdf-page sliding-window")].map(({ state }) => state);
    return states.length === 2 && states.every((state) => state?.results.length === 10) && states;
  });
  const [first, second] = await handle.jsonValue();
  assert.deepEqual(first, second);
  assert.equal(first.running, false);
});

test("after Reset, the clicker takes every step from the first, in order among other fragments", async (t) => {
  const page = await openSlides(t, [
    `${createModelsTag('step="6" controls="reset"')}<p class="fragment">Remark</p>`,
    "End",
  ]);
  await page.getByRole("button", { name: "Reset" }).click();
  assert.equal(await pressAndTrace(page, "ArrowRight", 9), "0:1 0:2 0:3 0:4 0:5 0:6 0:7 0:7+ 1:");
});

test("steps that an edit adds get their clicks", async (t) => {
  const page = await openSlides(t, [createModelsTag('step="7"'), "End"]);
  await page.locator("sliding-window").evaluate((figure) => figure.setAttribute("values", "1 2 3 4 5 6 7 8 9"));
  assert.equal(await pressAndTrace(page, "PageDown", 3), "0:8 0:9 1:");
});

test("clicks still work after a phone is rotated and reveal.js leaves its scroll view", async (t) => {
  const page = await openSlides(t, [createModelsTag('step="5"'), "End"], { viewport: { width: 390, height: 844 } });
  await page.waitForFunction(() => Reveal.isScrollView());
  await page.setViewportSize({ width: 844, height: 390 });
  await page.waitForFunction(() => !Reveal.isScrollView());
  await page.getByRole("button", { name: "Next step" }).click();
  assert.equal(await pressAndTrace(page, "ArrowRight", 2), "0:7 1:");
});

test("?print-pdf gives a page for each step", async (t) => {
  const page = await openSlides(t, [`<h2>Ring</h2>${createModelsTag('step="4"')}`], { search: "?print-pdf" });
  await page.locator(".pdf-page").first().waitFor();
  await waitForFigures(page);
  const pages = await page.locator(".pdf-page sliding-window").evaluateAll((figures) =>
    figures.map((figure) => {
      const [figureBounds, pageBounds] = [figure, figure.closest(".pdf-page")].map((element) =>
        element.getBoundingClientRect(),
      );
      return [figure.state.step, figureBounds.height > 500 && figureBounds.bottom <= pageBounds.bottom];
    }),
  );
  assert.deepEqual(
    pages,
    [4, 5, 6, 7].map((step) => [step, true]),
  );
});

test("figures fill their slide and stay on it: alone, stacked and in a grid", async (t) => {
  const figurePair = createModelsTag() + buildTag('figure="query"');
  const grid = `<div style="display: grid; grid-template-columns: 1fr 1fr; gap: 20px">${figurePair}${figurePair}</div>`;
  const slides = [`${createModelsTag()}<p class="fragment">Remark</p>`, figurePair, grid].map(
    (body) => `<h2>Heading</h2>${body}`,
  );
  const page = await openSlides(t, slides);
  for (const index of slides.keys()) {
    await page.evaluate((index) => Reveal.slide(index), index);
    await waitForFigures(page);
    const { top, bottom, overflows } = await page.evaluate(() => {
      const slide = Reveal.getCurrentSlide();
      const frames = [...slide.querySelectorAll("sliding-window")].map((figure) =>
        figure.shadowRoot.querySelector(".frame"),
      );
      const { top, bottom } = slide.getBoundingClientRect();
      return { top, bottom, overflows: frames.some((frame) => frame.scrollHeight > frame.clientHeight) };
    });
    assert.ok(
      top >= 0 && bottom <= 720 && bottom - top > 670 && !overflows,
      JSON.stringify({ index, top, bottom, overflows }),
    );
  }
});

test("the clicker steps a figure on the full screen, and leaves that with the slide", async (t) => {
  const page = await openSlides(t, [createModelsTag('step="6"'), "End"]);
  await page.getByRole("button", { name: "Full screen" }).click();
  await page.waitForFunction(() => document.fullscreenElement);
  assert.equal(await pressAndTrace(page, "ArrowRight", 2), "0:7 1:");
  await page.waitForFunction(() => !document.fullscreenElement);
});

test("figures on vertical slides fit too, and a text field releases the arrow keys when its slide is left", async (t) => {
  const page = await openSlides(t, [
    "Start",
    `<section>${createModelsTag('step="7"')}</section><section><h2>Below</h2>${createModelsTag('step="6"')}</section>`,
    "End",
  ]);
  await page.evaluate(() => Reveal.slide(1, 0));
  await page.getByLabel("Your numbers", { exact: true }).first().click();
  await page.keyboard.type("8");
  assert.equal(await pressAndTrace(page, "ArrowRight", 1), "1:7");
  assert.equal(await pressAndTrace(page, "PageDown", 1), "1:6");
  const { y, height } = await page.locator("sliding-window").last().boundingBox();
  assert.ok(height > 550 && y + height <= 720, `${y} + ${height}`);
  assert.equal(await pressAndTrace(page, "ArrowRight", 2), "1:7 2:");
});
