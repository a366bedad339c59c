import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { siteDirectory, useBrowser } from "../support/browser.js";
import { findLabelCollisions } from "../support/collisions.js";
import { waitForFigures } from "../support/figures.js";
import { openLesson, PAGES } from "../support/lesson.js";

const session = useBrowser();

const RELEASED_SECTIONS = {
  storing: "why vector circular rules cost swap",
  choosing: "rows time partitions updates sharing joins practice",
  computing: "aggregates results",
};

test("from file://, the first screen is compact, fully visible and animating, and opens where the models differ", async (t) => {
  const url = pathToFileURL(join(siteDirectory, "index.html")).href;
  const page = await openLesson(session, t, url, { reducedMotion: "no-preference" });
  const figure = page.locator("#models");
  const { step, vector } = await figure.evaluate((figure) => figure.state);
  assert.ok(vector.cost.moves > 0);
  await page.waitForFunction((step) => document.getElementById("models").state.step > step, step);
  await figure.getByRole("button", { name: "Pause" }).click();
  for (const [width, height] of [
    [1366, 650],
    [360, 740],
  ]) {
    await page.setViewportSize({ width, height });
    await page.waitForFunction(() => {
      const picture = document.getElementById("models").shadowRoot.querySelector(".picture");
      return picture.viewBox.baseVal.width === Math.min(1040, picture.clientWidth);
    });
    const boundingBox = await figure.boundingBox();
    assert.ok(boundingBox.y + boundingBox.height <= height, `it ends at ${boundingBox.y + boundingBox.height}`);
    assert.ok((await figure.locator("text, label").count()) <= 50);
    assert.ok((await figure.locator(":is(button, input, select, [role=slider]):visible").count()) <= 5);
  }
});

test("the prose and the links are there without scripts", async (t) => {
  const page = await session.open(t, "index.html", { javaScriptEnabled: false });
  for (const name of PAGES.slice(1)) {
    await page.goto(
      new URL(await page.locator(`main [href="${name}.html"]`).last().getAttribute("href"), session.url).href,
    );
    assert.equal(await page.locator("[data-text]:empty").count(), 0);
    assert.equal(await page.locator("section:nth-last-of-type(-n + 2) [figure=exercise]").count(), 1);
  }
});

test("a link to a section of the one-page lesson opens at that section, in its language", async (t) => {
  const page = await openLesson(session, t, "index.html");
  const links = await page.$$eval(".sections a", (elements) => elements.map(({ pathname, hash }) => pathname + hash));
  for (const [chapter, ids] of Object.entries(RELEASED_SECTIONS)) {
    for (const id of ids.split(" ")) {
      assert.deepEqual(
        links.filter((link) => link.endsWith(`#${id}`)),
        [`/${chapter}.html#${id}`],
      );
    }
  }
  await page.goto(`${session.url}index.html?lang=zh#joins`, { waitUntil: "commit" });
  await page.waitForURL(/choosing\.html\?lang=zh#joins$/);
  await page.locator('.contents [href="#joins"][aria-current]').waitFor();
  await page.waitForFunction(() => Math.abs(document.getElementById("joins").getBoundingClientRect().y) < 2);
  await page.getByRole("button", { name: "English" }).click();
  assert.equal(await page.title(), "Choosing what it holds");
  assert.match(await page.locator("a.next").getAttribute("href"), /computing\.html\?lang=en$/);
});

test("a reload restores the scroll position", async (t) => {
  const page = await openLesson(session, t, "choosing.html#rows");
  await page.waitForFunction(() => scrollY > 0);
  await page.locator("#sharing").evaluate((section) => section.scrollIntoView());
  await page.waitForFunction(() => history.state?.place === scrollY);
  await page.reload();
  await waitForFigures(page);
  await page.waitForFunction(() => Math.abs(document.getElementById("sharing").getBoundingClientRect().y) < 2);
});

test("Back keeps the language that was chosen on a later page", async (t) => {
  const page = await openLesson(session, t, "computing.html?lang=en");
  await page.locator("a.next").click();
  await page.waitForURL(/timing/);
  await page.getByRole("button", { name: "中文" }).click();
  await page.goBack();
  await page.getByRole("heading", { name: "在窗口上计算" }).waitFor();
  assert.match(page.url(), /computing\.html\?lang=zh$/);
});

test("on a phone held sideways, a whole picture and its Next button share the screen", async (t) => {
  const page = await openLesson(session, t, "computing.html", { viewport: { width: 740, height: 360 } });
  for (const name of ["stacks", "heaps", "fetch"]) {
    const picture = page.locator(`#${name}-figure [part=picture]`);
    await picture.evaluate((element) => element.scrollIntoView());
    await page.locator(`#${name}-figure .read`).waitFor();
    const pictureBox = await picture.boundingBox();
    const buttonBox = await page.locator(`#${name}-figure`).getByRole("button", { name: "Next step" }).boundingBox();
    assert.ok(pictureBox.y + pictureBox.height <= buttonBox.y && buttonBox.y + buttonBox.height <= 360, name);
  }
});

test("the race starts when it scrolls into view", async (t) => {
  const page = await openLesson(session, t, "storing.html");
  const race = page.locator("#race-figure");
  assert.deepEqual(await race.evaluate(({ state }) => state.results), []);
  await race.scrollIntoViewIfNeeded();
  await page.waitForFunction(() => document.getElementById("race-figure").state.results.length > 0);
  assert.equal(await race.getByText("logarithmic").count(), 4);
});

for (const [index, name] of PAGES.entries()) {
  for (const [colorScheme, lang, width] of [
    ["light", "en", 360],
    ["dark", "zh", 1280],
  ]) {
    test(`${name} is rendered, translated, free of overlaps and accessible: ${colorScheme}, ${lang}, ${width} px`, async (t) => {
      const page = await openLesson(session, t, `${name}.html?lang=${lang}`, {
        colorScheme,
        viewport: { width, height: 800 },
      });
      const figureErrors = await page.$$eval("sliding-window", (elements) =>
        elements.flatMap(({ id, error }) => (error ? `${id}: ${error}` : [])),
      );
      assert.deepEqual(figureErrors, []);
      const paragraphs = lang === "zh" ? await page.locator("main [data-text]:not(noscript *)").allTextContents() : [];
      for (const text of paragraphs) assert.match(text, /\p{sc=Han}/u);
      await waitForFigures(page);
      assert.deepEqual(await findLabelCollisions(page), []);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      // The pages share their styles, so each runs the slow axe check in one language only.
      if (lang !== ["en", "zh"][index % 2]) return;
      const { violations } = await new AxeBuilder({ page })
        .setLegacyMode()
        // Each figure's own tests cover what is drawn inside it.
        .exclude({ fromShadowDom: ["sliding-window", "svg"] })
        .options({ resultTypes: ["violations"] })
        .analyze();
      assert.deepEqual(
        violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        [],
      );
    });
  }
}
