import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import { assertAccessible, buildTag, openFigures, writePage } from "../support/figures.js";

const session = useBrowser();
const getState = (page) => page.evaluate(() => figure.state);
const clickButton = (page, name) => page.getByRole("button", { name, exact: true }).click();
const waitForResults = (page, resultCount) =>
  page.waitForFunction((resultCount) => figure.state.results.length >= resultCount, resultCount, { timeout: 120_000 });

async function waitForWorkersToClose(page) {
  await Promise.all(page.workers().map((worker) => worker.waitForEvent("close")));
}

test("from file://, the race measures every width in a Worker and draws what it measured", async (t) => {
  const page = await openFigures(session, t, buildTag('figure="race"'));
  assert.deepEqual(await getState(page), { step: 0, workload: "push", tuple: "small", running: false, results: [] });
  await Promise.all([page.waitForEvent("worker"), clickButton(page, "Start")]);
  await waitForResults(page, 10);
  await waitForWorkersToClose(page);
  const { results, running } = await getState(page);
  assert.equal(running, false);
  assert.deepEqual([results[0].width, results.at(-1).width], [4, 2 ** 20]);
  for (const { width, vector, circular } of results) {
    assert.equal(vector.moves, vector.arrivals * (width - 1));
    assert.equal(circular.moves, 0);
    for (const { fastest, median, slowest } of [vector, circular]) {
      assert.ok(fastest > 0 && fastest <= median && median <= slowest);
    }
  }
  // On a logarithmic axis, heights are linear in the logarithms of the times.
  const path = await page.locator(".time .vector .marks").getAttribute("d");
  const heights = [...path.matchAll(/ ([\d.]+)h/g)].map((match) => Number(match[1]));
  const logTimes = results.map(({ vector }) => Math.log(vector.median));
  const normalizeValues = (values) =>
    values.map((value) => ((value - values[0]) / (values[9] - values[0]) + 9).toFixed(4));
  assert.deepEqual(normalizeValues(heights), normalizeValues(logTimes));
  await page.getByText("How it is measured").click();
  assert.equal(await page.getByRole("row").count(), 11);
  await assertAccessible(page);
});

test("the race switches settings, stops, and pauses off screen", async (t) => {
  const page = await openFigures(session, t, `${buildTag('figure="race"')}<div style="height:300vh"></div>`);
  await clickButton(page, "Push, then scan");
  await clickButton(page, "64-byte tuples");
  // Clicking inside the `measure` listener stops the race before another width can finish.
  await page.evaluate(() =>
    figure.addEventListener("measure", () => figure.shadowRoot.querySelector(".run").click(), { once: true }),
  );
  await clickButton(page, "Start");
  await waitForResults(page, 1);
  await waitForWorkersToClose(page);
  const stoppedState = await getState(page);
  assert.deepEqual(
    [stoppedState.workload, stoppedState.tuple, stoppedState.running, stoppedState.results.length],
    ["scan", "large", false, 1],
  );

  await page.evaluate(() => figure.addEventListener("measure", () => scrollTo(0, 2000), { once: true }));
  await clickButton(page, "Resume");
  await waitForResults(page, 2);
  await waitForWorkersToClose(page);
  const offscreenState = await getState(page);
  assert.deepEqual(offscreenState.results[0], stoppedState.results[0]);
  assert.ok(offscreenState.running);
  await Promise.all([page.waitForEvent("worker"), page.evaluate(() => scrollTo(0, 0))]);
  await page.evaluate(() => figure.remove());
  await waitForWorkersToClose(page);
});

test("the race shows an error when a CSP forbids its Worker", async (t) => {
  const page = await session.browser.newPage();
  t.after(() => page.close());
  const cspMeta = `<meta http-equiv="Content-Security-Policy" content="worker-src 'none'">`;
  await page.goto(writePage(buildTag('figure="race" autoplay'), cspMeta));
  await page.getByText(/could not run.*worker-src/).waitFor();
  assert.equal((await getState(page)).running, false);
});
