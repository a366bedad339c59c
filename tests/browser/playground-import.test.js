import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import {
  createPlaygroundOpener,
  downloadText,
  getButton,
  getPlaygroundState,
  setQuery,
  typeQuery,
  uploadFile,
  waitForNotice,
  waitForQuery,
} from "../support/playground.js";

const openPlayground = createPlaygroundOpener(useBrowser());

const pasteText = (page, text) =>
  page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);

test("pasted JSON Lines: one button skips the invalid lines, and a link keeps the microseconds", async (t) => {
  const page = await openPlayground(t);
  const formatLine = (ms) => JSON.stringify({ at: `2024-03-13T00:00:00.000${ms}00Z`, req: { ms } });
  await pasteText(page, [formatLine(1), "restarted", formatLine(9), '{"at":'].join("\n"));
  await waitForNotice(page, "Line 2: “restarted” is not a valid JSON object");
  await getButton(page, "Skip these 2 lines").click();
  await waitForNotice(page, "Read 2 rows, and skipped 2 lines");
  await setQuery(page, 'SELECT sum("req.ms") AS total FROM s [RANGE 100 MICROSECONDS]');
  await page.getByText("τ = 2024-03-13 00:00:00.000900").first().waitFor();
  assert.match(await downloadText(page, "Download the results of query 1 as CSV"), /00\.000100Z,1\r\n.*00\.000900Z,9/);
  await getButton(page, "Copy link").click();
  await waitForNotice(page, /link/i);
  assert.match(page.url(), /#v3\./);
  const otherPage = await openPlayground(t, page.url());
  assert.deepEqual((await getPlaygroundState(otherPage)).queries[0].current.rows, [{ total: 9 }]);
});

test("buttons choose one of several tables, and answer for a short row", async (t) => {
  const page = await openPlayground(t);
  await uploadFile(page, "report.csv", "Rain\nt,mm\n1,2\n2,3\n\nWind\nt,speed,gust\n1,4,5\n2,6\n3,7,8\n");
  await getButton(page, "Read the table at line 7").click();
  await waitForNotice(page, "Line 9: “2,6” has fewer cells");
  await getButton(page, "Read it anyway").click();
  await waitForNotice(page, "Read 3 rows");
  await waitForQuery(page, "speed");
});

test("a slack for dates does not carry over to plain numbers, whose header gives their unit", async (t) => {
  const page = await openPlayground(t);
  await uploadFile(page, "a.csv", "t,v\n2024-03-13,1");
  await waitForNotice(page, "Read 1 row");
  await page.getByLabel("Rows arrive").selectOption({ index: 1 });
  await page.locator("#slack").fill("1");
  // A save renders the page, which must not reset the field.
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await page.waitForURL(/#v2/);
  assert.equal(await page.locator("#slack").inputValue(), "1");
  await page.getByLabel("Unit of the slack").selectOption("60000");
  await getButton(page, "Remove stream a").click();
  await uploadFile(page, "b.csv", "Time (s),v\n1,1\n5,2");
  await waitForNotice(page, "Read 2 rows");
  assert.equal(await page.locator("#slack").inputValue(), "0");
  await setQuery(page, "SELECT sum(v) AS total FROM b [RANGE 2 SECONDS]");
  assert.deepEqual((await getPlaygroundState(page)).queries[0].current.rows, [{ total: 2 }]);
});

test("an empty result has column names, a type error is marked, and a message names the control", async (t) => {
  const page = await openPlayground(t);
  for (const select of ["*", "room, temp AS degrees"]) {
    await setQuery(page, `SELECT ${select} FROM sensors [ROWS 1]`);
    const [header] = (await downloadText(page, "Download the results of query 1 as CSV")).split("\n");
    await setQuery(page, `SELECT ${select} FROM sensors [ROWS 1] WHERE temp > 100`);
    assert.equal(await downloadText(page, "Download the results of query 1 as CSV"), `${header}\n`);
  }
  await typeQuery(page, "SELECT room,\navg(room) FROM sensors [ROWS 2] GROUP BY room");
  await getButton(page, "Line 2, column 5").waitFor();
  assert.deepEqual(await page.locator(".editor mark").allInnerTexts(), ["room"]);
  await setQuery(page, "SELECT sum(temp) FROM sensors [RANGE 2 MINUTES SLIDE 1 MINUTE]");
  await getButton(page, "Show query 1 in Flink SQL").click();
  await page.getByText("Set “Edges included” to “Old only”").waitFor();
});

test("a figure reads JSON from src, in the unit of its time column's name", async (t) => {
  const page = await openPlayground(t);
  const body = JSON.stringify([1, 5].map((time) => ({ "Time (s)": time, req: { ms: time } })));
  await page.route("**/log.json", (route) => route.fulfill({ body }));
  const rows = await page.evaluate(async () => {
    const query = 'SELECT sum("req.ms") AS total FROM s [RANGE 2 SECONDS]';
    const figure = document.createElement("sliding-window");
    for (const entry of Object.entries({ figure: "query", src: "log.json", step: 2, query }))
      figure.setAttribute(...entry);
    document.body.append(figure);
    await figure.ready;
    return figure.state.queries[0].current.rows;
  });
  assert.deepEqual(rows, [{ total: 5 }]);
});
