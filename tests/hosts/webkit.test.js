// Safari's engine. Every page is opened from file://, as a lecturer's download is.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { siteDirectory } from "../support/browser.js";
import { buildTag, writePage } from "../support/figures.js";
import { CHAPTERS, writeDeck } from "../support/hosts.js";
import { useWebKit } from "../support/webkit.js";

const page = useWebKit();
const MODELS_ATTRIBUTES = 'window-width="4" values="3,1,4,1,5,9" step="4"';
const getState = () => page.evaluate(() => find("sliding-window").error?.message ?? find("sliding-window").state);
const openSite = (name) => page.open(pathToFileURL(join(siteDirectory, name)).href);

test("the models figure is drawn in colour, and steps by button and by key", async () => {
  await page.open(writePage(buildTag(MODELS_ATTRIBUTES)));
  assert.equal(await page.evaluate(() => getComputedStyle(find(".picture")).fill), "rgb(28, 33, 48)");
  await page.click("[aria-label='Next step']");
  await page.waitFor(() => figure.step === 5);
  await page.press("ArrowRight");
  await page.waitFor(() => figure.step === 6);
  assert.deepEqual((await getState()).circular.slots, [5, 9, 4, 1]);
});

test("the race runs in its Worker", async () => {
  await page.open(writePage(buildTag('figure="race"')));
  await page.evaluate(() => figure.play());
  const result = await page.waitFor(() => figure.state.results[0]);
  assert.ok(result.vector.moves > 0 && result.circular.moves === 0);
});

for (const rows of [3, 30_000]) {
  test(`a query figure reads a table of ${rows} rows from its tag`, async () => {
    const data = ["t,value", ...Array.from({ length: rows }, (_, index) => `${index},${index}`)].join("\n");
    await page.open(
      writePage(buildTag(`figure="query" step="3" query="SELECT sum(value) AS total FROM s [ROWS 2]" data="${data}"`)),
    );
    const actualState = await getState();
    assert.deepEqual(actualState.queries?.[0].current.rows ?? actualState, [{ total: 3 }]);
  });
}

test("an exercise marks an answer", async () => {
  await page.open(writePage(buildTag('figure="exercise" kinds="slot"')));
  await page.click("input");
  for (const key of "99") await page.press(key);
  await page.click("button.primary");
  await page.waitFor(() => figure.state.answered === 1);
  assert.equal((await getState()).correct, false);
});

test("Embed opens, with a preview and the code", async () => {
  await page.open(writePage(buildTag(`${MODELS_ATTRIBUTES} panels="ring"`)));
  await page.click("[part=embed]");
  const snippet = await page.waitFor(() => {
    const dialog = figure.shadowRoot.querySelector(".embed-holder").shadowRoot;
    return dialog.querySelector("img").naturalWidth > 300 && dialog.querySelector("textarea").value;
  });
  assert.match(snippet, /values="3,1,4,1,5,9"/);
});

test("every figure of the site is drawn, and the playground runs its query and copies its link", async () => {
  for (const name of ["index.html", ...CHAPTERS, "playground.html"]) {
    await openSite(name);
    await page.waitFor(() => [...document.querySelectorAll("sliding-window")].every(({ state }) => state));
  }
  const rows = await page.waitFor(() => {
    const figure = find("sliding-window");
    figure.seek(figure.lastStep);
    return figure.state.queries[0].current.rows;
  });
  assert.ok(rows.length > 0);
  await page.click("main button.primary");
  await page.waitFor(() => /copied/i.test(document.body.textContent));
});

test("in a scaled deck, pointing and dragging hit, no text is selected, and the arrows go on", async () => {
  const query =
    'figure="query" query="SELECT max(value) FROM s [RANGE 5]" step="6" last-step="7" panels="query stream caption"';
  const slides = [
    buildTag(`${MODELS_ATTRIBUTES} last-step="5" panels="vector"`),
    `<h2>Query</h2>${buildTag(query)}`,
    "End",
  ];
  await page.open(writeDeck(slides, { width: 1920, height: 1080 }));
  await page.waitFor(() => Reveal.isReady() && Reveal.getScale() < 0.7);
  const lastSlotPoint = await page.evaluate(() => {
    const { x, y, width, height } = find(".probe").getBoundingClientRect();
    return { x: x + width * 0.9, y: y + height / 2 };
  });
  await page.hover(lastSlotPoint);
  await page.waitFor(() => find(".probe").getAttribute("aria-valuenow") === "3");
  await page.click(".probe");
  for (const _ of [1, 2]) await page.press("ArrowRight");
  await page.waitFor(() => Reveal.getIndices().h === 1);

  const [edgePoint, timePoint] = [await page.centreOf(".edge-grip"), await page.centreOf(".clock-grip")];
  const y = await page.evaluate(() => find(".edge-grip").getBoundingClientRect().y + 8);
  await page.drag({ x: edgePoint.x, y }, { x: edgePoint.x + (3 / 5) * (timePoint.x - edgePoint.x), y });
  await page.waitFor(() => find("sliding-window").state.queries[0].text.endsWith("[RANGE 2]"));
  assert.equal(await page.evaluate(() => String(getSelection())), "");
  for (const _ of [1, 2]) await page.press("ArrowRight");
  await page.waitFor(() => Reveal.getIndices().h === 2);
});
