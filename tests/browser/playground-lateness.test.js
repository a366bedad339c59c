import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import {
  createPlaygroundOpener,
  downloadText,
  getButton,
  getFixturePath,
  setQuery,
  typeQuery,
  uploadFile,
  waitForNotice,
  waitForQuery,
} from "../support/playground.js";

const openPlayground = createPlaygroundOpener(useBrowser());
const openFixture = (t, name) =>
  openPlayground(t, `playground.html#${readFileSync(getFixturePath(`playground/${name}.link`), "utf8").trim()}`);
const downloadLines = async (page, buttonName) => (await downloadText(page, buttonName)).trim().split("\r\n");
const downloadResults = (page, queryNumber = 1) =>
  downloadLines(page, `Download the results of query ${queryNumber} as CSV`);
const getLatenessValues = (page) =>
  page.evaluate(() =>
    document.querySelector("sliding-window").input.queries.map(({ allowedLateness }) => allowedLateness),
  );
const waitForVersion = (page, version) =>
  page.waitForFunction((version) => location.hash.startsWith(`#v${version}.`), version);

test("a link keeps each query's rule, and each query has its own results and dropped rows", async (t) => {
  const page = await openFixture(t, "v3-lateness");
  assert.deepEqual(await downloadResults(page, 2), ["report_time,n", "10,2", "20,2"]);
  await waitForNotice(page, "2 rows came late");
  assert.deepEqual(await downloadResults(page, 1), ["report_time,n", "10,1", "20,2"]);
  await waitForNotice(page, "3 rows came late");
  assert.deepEqual(await downloadLines(page, "Download dropped rows"), ["t", "3", "9", "7"]);
  assert.deepEqual(await downloadResults(page, 3), [
    "report_time,report_timing,n",
    "10,early,1",
    "10,early,2",
    "20,early,1",
    "10,on-time,2",
    "10,late,3",
    "20,early,2",
    "20,on-time,2",
  ]);
  await waitForNotice(page, "1 row came late");
  await getButton(page, "Show query 3 in Flink SQL").click();
  await page.locator("#flink").getByText("Set “Allowed lateness” to 0").waitFor();
});

test("a version 2 link keeps CQL's rule, and a query added to it starts with Flink's where it can", async (t) => {
  const page = await openFixture(t, "v2");
  assert.deepEqual(new Set(await getLatenessValues(page)), new Set([undefined]));
  const streamName = await page.locator("input.name").inputValue();
  await getButton(page, "Add query").click();
  const queryNumber = await page.locator(".card.query").count();
  await setQuery(page, `SELECT count(*) FROM ${streamName} [RANGE 60 SLIDE 30]`, queryNumber);
  await page.getByText("Flink’s rule needs “Edges included” set to “Old only”").last().waitFor();
  await waitForVersion(page, 2);
  await page.getByLabel("Edges included").last().selectOption("Old only: [τ−T, τ)");
  await waitForVersion(page, 3);
  await page.locator(`#lateness-${queryNumber}`).fill("45");
  await page.keyboard.press("Enter");
  // The value survives a form of the query that does not allow it.
  await setQuery(page, `SELECT count(*) FROM ${streamName} [ROWS 2]`, queryNumber);
  assert.equal((await getLatenessValues(page)).at(-1), undefined);
  await setQuery(page, `SELECT count(*) FROM ${streamName} [SESSION 30]`, queryNumber);
  await getButton(page, "Kept in this browser").waitFor();
  await page.reload();
  await waitForQuery(page, "SESSION 30");
  assert.equal((await getLatenessValues(page)).at(-1), 45);
  await page.getByLabel("Rows arrive").selectOption("Sorted by time");
  await waitForVersion(page, 2);
});

test("a query's count of late rows leaves out the streams that it does not read", async (t) => {
  const page = await openPlayground(t);
  await uploadFile(page, "a.csv", "t,v\n1,1\n2,1\n3,1");
  await waitForNotice(page, "Read 3 rows");
  await uploadFile(page, "b.csv", "t,v\n4,1\n9,2\n5,3\n6,4");
  await waitForNotice(page, "Read 4 rows");
  await page.getByLabel("Rows arrive").selectOption("In the file’s order");
  await getButton(page, "Download dropped rows").first().click();
  await waitForNotice(page, "This query drops no rows.");
  await getButton(page, "Remove query 1").click();
  assert.deepEqual(await downloadLines(page, "Download dropped rows"), ["t,v", "5,3", "6,4"]);
});

test("the figure's handle sets the allowed lateness of the queries that run by window, and keeps the others", async (t) => {
  const page = await openFixture(t, "v3-lateness");
  await typeQuery(page, "SELECT count(*) FROM", 1);
  await page.getByRole("slider", { name: "Allowed lateness behind the watermark" }).press("ArrowLeft");
  await page.waitForFunction(() => document.getElementById("lateness-2").value > 0);
  const values = await page
    .locator("[id^=lateness-]")
    .evaluateAll((inputs) => inputs.map(({ id, value }) => [id, value]));
  assert.deepEqual(values, [
    ["lateness-2", values[0][1]],
    ["lateness-3", values[0][1]],
  ]);
  assert.equal(await page.locator("#query-1").getAttribute("aria-invalid"), "true");
  assert.equal(await page.locator("#query-1").inputValue(), "SELECT count(*) FROM");
});
