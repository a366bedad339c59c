import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { siteDirectory } from "../../tests/support/browser.js";
import { waitForFigures } from "../../tests/support/figures.js";
import { measureFrameTime, openPage } from "./harness.js";

const getPageUrl = (name) => pathToFileURL(join(siteDirectory, `${name}.html`)).href;

const ANIMATED_FIGURES = [
  ["The first screen", "index", "models", 10],
  ["Two heaps, in chapter 3", "computing", "heaps-figure"],
  ["The watermark and its windows, in chapter 4", "timing", "closing-figure"],
];

/** What the browser itself takes for a frame. */
export async function* measureBaselineFrames() {
  const session = await openPage("data:text/html,<div id=figure></div>");
  await session.page.evaluate(() => {
    figure.attachShadow({ mode: "open" }).innerHTML = '<svg width="1000"><rect width="40" height="40"/></svg>';
    requestAnimationFrame(function moveSquare(now) {
      figure.shadowRoot.querySelector("rect").setAttribute("x", (now / 10) % 960);
      requestAnimationFrame(moveSquare);
    });
  });
  await session.throttleCpu();
  yield* measureFrameTime("For comparison, one moving square with none of our code, slowed", session);
}

export async function* measureLessonFrames() {
  for (const [name, file, id, mainThreadLimit] of ANIMATED_FIGURES) {
    const session = await openPage(getPageUrl(file));
    await session.page.evaluate((id) => {
      globalThis.figure = document.getElementById(id);
      figure.scrollIntoView();
      figure.toggleAttribute("loop", true);
      figure.play();
    }, id);
    await session.throttleCpu();
    yield* measureFrameTime(`${name}, slowed`, session, mainThreadLimit);
    await session.page.close();
  }
}

export async function* measureLessonLoad() {
  for (const name of ["index", "storing", "choosing", "computing", "timing"]) {
    const { page, throttleCpu } = await openPage("about:blank");
    await throttleCpu();
    await page.goto(getPageUrl(name));
    await waitForFigures(page);
    const [time, count] = await page.evaluate(() => [
      performance.now(),
      document.querySelectorAll("sliding-window").length,
    ]);
    yield [`\`${name}.html\`, slowed: until every figure is drawn`, time / 1000, "s", undefined, `${count} figures`];
    await page.close();
  }
}
