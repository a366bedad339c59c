// The other browser tests run in Chromium. This one needs puppeteer, a dependency of tests/hosts, to drive Firefox.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { siteDirectory } from "../support/browser.js";
import { SOLUTIONS } from "../support/code-solutions.js";
import { buildTag, waitForFigures, writePage } from "../support/figures.js";
import { findBrowser } from "../support/find-browser.js";

let browser;
before(async () => {
  browser = await puppeteer.launch({ browser: "firefox", executablePath: findBrowser("firefox") });
});
after(() => browser.close());

const getSiteUrl = (file) => pathToFileURL(join(siteDirectory, file)).href;

async function openPage(t, url) {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.setViewport({ width: 1280, height: 900 });
  await page.goto(url);
  await page.waitForSelector("sliding-window", { visible: true });
  await waitForFigures(page);
  return page;
}

async function clickButton(page, name) {
  const button = await page.evaluateHandle(
    (name) =>
      [...figure.shadowRoot.querySelectorAll("button")].find(
        (candidate) => (candidate.ariaLabel ?? candidate.textContent.trim()) === name,
      ),
    name,
  );
  await button.click();
}

test("the models figure follows a click and a key, and its SVG is a picture", async (t) => {
  const page = await openPage(t, writePage(buildTag('window-width="4" values="3,1,4,1,5,9" step="4"')));
  await clickButton(page, "Next step");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await page.evaluate(() => figure.state), {
    step: 6,
    vector: { head: 3, length: 4, slots: [4, 1, 5, 9], cost: { writes: 6, moves: 6 } },
    circular: { head: 2, length: 4, slots: [5, 9, 4, 1], cost: { writes: 6, moves: 0 } },
  });
  const width = await page.evaluate(async () => {
    const image = Object.assign(new Image(), {
      src: `data:image/svg+xml,${encodeURIComponent(figure.toSVG(6, { width: 640 }))}`,
    });
    await image.decode();
    return image.naturalWidth;
  });
  assert.ok(width >= 640);
});

test("the query figure reads a table and plays to its result", async (t) => {
  const data = "t,value\n2024-03-01 12:00,8\n2024-03-01 12:04,3\n2024-03-01 12:06,5";
  const query = "SELECT max(value) AS peak FROM s [RANGE 5 MINUTES]";
  const page = await openPage(t, writePage(buildTag(`figure="query" data="${data}" query="${query}" speed="20"`)));
  await clickButton(page, "Play");
  await page.waitForFunction(() => figure.state.step === 3);
  assert.deepEqual(await page.evaluate(() => figure.state.queries[0].current.rows), [{ peak: 5 }]);
});

test("the race measures in a Worker", async (t) => {
  const page = await openPage(t, writePage(buildTag('figure="race"')));
  await clickButton(page, "Start");
  await page.waitForFunction(() => figure.state.results.length >= 2, { timeout: 120_000 });
  for (const { width, vector, circular } of await page.evaluate(() => figure.state.results)) {
    assert.deepEqual([vector.moves, circular.moves], [vector.arrivals * (width - 1), 0]);
    assert.ok(vector.median > 0 && circular.median > 0);
  }
});

test("an exercise marks a typed answer", async (t) => {
  const page = await openPage(t, writePage(buildTag('figure="exercise" kinds="slot" seed="7"')));
  const slot = await page.evaluate(() => {
    const { question } = figure.state;
    return Number(question.step) % Number(question["window-width"]);
  });
  await page.type("sliding-window >>> .answer input", `${slot}\n`);
  await page.waitForFunction(() => figure.state.answered === 1);
  assert.equal(await page.evaluate(() => figure.state.score), 1);
});

for (const file of ["index.html", "playground.html"]) {
  test(`${file} draws every figure, with no sideways scroll`, async (t) => {
    const page = await openPage(t, getSiteUrl(file));
    const errors = await page.$$eval("sliding-window", (figures) =>
      figures
        .filter(({ state, shadowRoot }) => !state || !(shadowRoot.querySelector("[part=picture]").getBBox().width > 0))
        .map((figure) => figure.error?.message ?? figure.outerHTML),
    );
    assert.deepEqual(errors, []);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });
}

test("the code figure passes right code, and gives the line of a syntax error", async (t) => {
  const page = await openPage(t, writePage(buildTag('figure="code"')));
  // The syntax error is expected, so it must not count as an error of the page.
  for (const event of ["pageerror", "console"]) page.removeAllListeners(event);
  const runCode = (code) =>
    page.evaluate(async (code) => {
      await figure.ready;
      figure.code = code;
      await figure.run();
      return figure.state;
    }, code);
  assert.equal((await runCode(SOLUTIONS["ring-push"])).passed, true);
  const { failure } = await runCode("function push(s) {\n  s.head = ;\n}");
  assert.match(failure.message, /^SyntaxError/);
  assert.equal(failure.line, 2);
});
