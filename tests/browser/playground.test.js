import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { siteDirectory, useBrowser } from "../support/browser.js";
import {
  createCsvFile,
  createPlaygroundOpener,
  downloadText,
  getButton,
  getFixturePath,
  getPlaygroundState,
  getStreamNames,
  seek,
  setQuery,
  typeQuery,
  uploadFile,
  waitForNotice,
  waitForQuery,
} from "../support/playground.js";

const session = useBrowser();
const openPlayground = createPlaygroundOpener(session);
/** Pairs of an example label and the name of one of its streams. */
const EXAMPLES = [
  ["Trades", "quotes"],
  ["Bursts", "requests"],
  ["Late data", "taps"],
  ["Sessions", "clicks"],
  ["Top three", "log"],
  ["A year", "weather"],
  ["Sensors", "sensors"],
];

test("each example runs all of its queries", async (t) => {
  const page = await openPlayground(t);
  for (const [name, stream] of EXAMPLES) {
    await getButton(page, name).click();
    await waitForQuery(page, stream);
    const { queries } = await getPlaygroundState(page);
    assert.equal(queries.length, await page.locator(".query").count());
    for (const { current } of queries) assert.ok(current.rows.length > 0, name);
  }
});

test("a column name stays on one line beside a long first value", async (t) => {
  const page = await openPlayground(t);
  await uploadFile(page, "log.csv", `status,path,${"n".repeat(80)}\n200,/${"segment/".repeat(20)},1\n404,/,2`);
  await waitForNotice(page, "Read 2 rows");
  const { nameHeight, typeHeight, overflow } = await page.locator(".columns").evaluate((table) => ({
    nameHeight: table.querySelector("code").offsetHeight,
    typeHeight: table.querySelector(".type").offsetHeight,
    overflow: table.offsetWidth - table.parentElement.offsetWidth,
  }));
  assert.ok(nameHeight < 1.5 * typeHeight && overflow <= 0, JSON.stringify({ nameHeight, typeHeight, overflow }));
});

test("from file://, a picked file is read, sorted and queried, and its results download", async (t) => {
  const page = await openPlayground(t, pathToFileURL(`${siteDirectory}/playground.html`).href);
  await page.locator("#file").setInputFiles(getFixturePath("tables/weather.csv"));
  await waitForNotice(page, "Read 6 rows. 2 rows were out of time order");
  assert.deepEqual(await page.locator(".columns .type").allTextContents(), [
    "text",
    "time",
    "number",
    "number",
    "text",
  ]);
  await setQuery(page, "SELECT location, max(high) AS top FROM weather [ROWS 1] GROUP BY location");
  const lines = (await downloadText(page, "Download the results of query 1 as CSV")).trim().split("\r\n");
  assert.equal(lines.length, 7);
  assert.deepEqual(lines.slice(0, 3), [
    "report_time,location,top",
    "2019-01-12T00:00:00.000Z,Bergen,6.1",
    "2019-01-12T00:00:00.000Z,São Paulo,31.7",
  ]);

  await page.getByLabel("Time column").selectOption("None: count arrivals");
  await page.locator(".stream .sorted").waitFor({ state: "detached" });
  await waitForQuery(page);
  await seek(page, 2);
  assert.deepEqual((await getPlaygroundState(page)).queries[0].current.rows, [{ location: "Bergen", top: -2.8 }]);
});

test("pasted and dropped tables become streams, and Undo removes one", async (t) => {
  const page = await openPlayground(t);
  await page.getByText("Paste or type rows").click();
  await page.getByLabel("Rows of CSV, TSV or JSON").fill("t\tvalue\n1\t3\n2\t8");
  await getButton(page, "Add as a stream").click();
  await waitForNotice(page, "Read 2 rows");
  assert.deepEqual((await getPlaygroundState(page)).queries[0].current.rows, [{ mean: 5.5 }]);
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "t,x\n1,1\n2,1\n3,1");
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await waitForNotice(page, "Read 3 rows");
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["t,y\n4,1"], "my log.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await waitForNotice(page, "Read 1 row");
  assert.deepEqual(await getStreamNames(page), ["s", "s2", "my_log"]);
  assert.equal((await getPlaygroundState(page)).queries.length, 3);
  await getButton(page.locator(".toast"), "Undo").click();
  assert.deepEqual(await getStreamNames(page), ["s", "s2"]);
  await page.getByLabel("Time column").last().selectOption("None: count arrivals");
  await page.getByText("The streams share one clock").waitFor();
  await getButton(page, "Open s2 on its own").click();
  await waitForQuery(page, "FROM s2");
  assert.deepEqual(await getStreamNames(page), ["s2"]);
});

test("the user is asked for an encoding, a date order and a decimal mark", async (t) => {
  const page = await openPlayground(t);
  const temperatureInGbk = Buffer.from([0xce, 0xc2, 0xb6, 0xc8]);
  await uploadFile(
    page,
    "a.csv",
    Buffer.concat([Buffer.from("day;"), temperatureInGbk, Buffer.from("\n01/02/2024;1.234")]),
  );
  await waitForNotice(page, "not UTF-8");
  await page.locator("#alert").getByLabel("Encoding").selectOption("GBK, GB18030 (Simplified Chinese)");
  await waitForNotice(page, "Line 2: “01/02/2024” in column “day”");
  await getButton(page, "Day first: 31/12").click();
  await getButton(page, "Decimal comma: 1.234,5").click();
  await waitForNotice(page, "Read 1 row");
  const cells = await page.locator(".columns td").allTextContents();
  assert.deepEqual(cells, ["day", "time", "2024-02-01", "温度", "number", "1234"]);
  await page.getByText("Read it differently").click();
  await page.getByLabel("Dates", { exact: true }).selectOption("Month first: 12/31");
  await page.locator(".columns td", { hasText: "2024-01-02" }).waitFor();
});

test("a query error is marked at its position, and the figure keeps the last valid query", async (t) => {
  const page = await openPlayground(t);
  const original = (await getPlaygroundState(page)).queries.map(({ text }) => text);
  await page.getByLabel("Query 1", { exact: true }).fill("SELECT temp\nFROM sensors [RANG 5]");
  await getButton(page, "Line 2, column 15").click();
  assert.equal(await page.locator(".editor mark").textContent(), "RANG");
  assert.equal(await page.evaluate(() => document.activeElement.selectionStart), 26);
  await waitForQuery(page);
  assert.deepEqual(
    (await getPlaygroundState(page)).queries.map(({ text }) => text),
    original,
  );
  await getButton(page, "中文").click();
  await page.locator(".query .fault span", { hasText: /\p{Script=Han}.*RANG/u }).waitFor();
  await getButton(page, "English").click();
  await setQuery(page, "SELECT temp FROM sensors [ROWS 5]");
  assert.equal(await page.locator(".editor mark").count(), 0);
});

test("a link restores the data, the queries, the step and the language in a fresh page", async (t) => {
  const page = await openPlayground(t, "playground.html", { permissions: ["clipboard-read", "clipboard-write"] });
  await page.locator("#file").setInputFiles(getFixturePath("tables/meter.csv"));
  await waitForNotice(page, "Read 6 rows");
  await setQuery(page, "SELECT sum(value) FROM meter [RANGE 5 MINUTES]");
  await page.getByLabel("Edges included").selectOption({ index: 1 });
  await waitForQuery(page);
  await seek(page, 4);
  await getButton(page, "中文").click();
  await getButton(page, "复制链接").click();
  await waitForNotice(page, "链接已复制");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  const newPage = await openPlayground(t, link.replace("?lang=zh", ""));
  assert.deepEqual(await getPlaygroundState(newPage), await getPlaygroundState(page));
  assert.equal(await newPage.locator("h1").textContent(), "实验台");
});

test("a drag in the figure updates the query editor and the URL", async (t) => {
  const page = await openPlayground(t);
  const original = await getPlaygroundState(page);
  await page.locator(".tuple-grip[tabindex='0']").press("ArrowLeft");
  await page.locator(".grip[tabindex='0']:not(.tuple-grip)").first().press("ArrowLeft");
  const editedState = await getPlaygroundState(page);
  assert.notDeepEqual(editedState.queries[0].current, original.queries[0].current);
  const boxes = await page.locator(".editor textarea").evaluateAll((elements) => elements.map(({ value }) => value));
  assert.notDeepEqual(
    boxes,
    original.queries.map(({ text }) => text),
  );
  assert.deepEqual(
    boxes,
    editedState.queries.map(({ text }) => text),
  );
  await getButton(page, "Copy link").click();
  await waitForNotice(page, /link/i);
  assert.deepEqual(await getPlaygroundState(await openPlayground(t, page.url())), editedState);
});

test("a version 1 link and file open; a truncated or newer link shows an error", async (t) => {
  const link = readFileSync(getFixturePath("playground/v1.link"), "utf8").trim();
  const page = await openPlayground(t, `playground.html#${link}`);
  const linkState = await getPlaygroundState(page);
  assert.deepEqual([linkState.step, linkState.model], [5, "vector"]);
  assert.deepEqual(
    linkState.queries.map(({ current }) => current.rows),
    [[{ total: -2.5 }], [{ n: 1 }]],
  );

  const otherPage = await session.open(t, `playground.html#${link.slice(0, -20)}`);
  await waitForNotice(otherPage, "cut off");
  await otherPage.evaluate(() => location.assign("#v4.AAAA"));
  await waitForNotice(otherPage, "newer release");
  await otherPage.locator("#file").setInputFiles(getFixturePath("playground/v1.json"));
  await waitForNotice(otherPage, "已打开");
  assert.deepEqual(await getPlaygroundState(otherPage), linkState);
});

test("data too big for a link is saved as a file and opened again", async (t) => {
  const page = await openPlayground(t);
  await uploadFile(page, "big.csv", `t,v\n${Array.from({ length: 20_000 }, (_, t) => `${t},${t % 97}`).join("\n")}`);
  await waitForNotice(page, "Read 20,000 rows");
  await page.locator("#lead", { hasText: "too big for a link" }).waitFor();
  assert.equal(new URL(page.url()).hash, "");
  await seek(page, 12_345);
  const savedFile = await downloadText(page, "Save file");
  const newPage = await openPlayground(t);
  await uploadFile(newPage, "playground.json", savedFile);
  await waitForNotice(newPage, "Opened the saved playground");
  assert.equal((await getPlaygroundState(newPage)).step, 12_345);
  assert.deepEqual(
    (await getPlaygroundState(newPage)).queries[0].current,
    (await getPlaygroundState(page)).queries[0].current,
  );
});

test("Cancel leaves the page as it was, and a file over 100 MB is rejected", async (t) => {
  const page = await openPlayground(t);
  const dropRows = (rowCount) =>
    page.evaluate(async (rowCount) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(Array(rowCount / 1e5).fill(new Blob(["1,2\n".repeat(1e5)])), "rows.csv"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, rowCount);
  await dropRows(25e6);
  await page.locator("progress").waitFor();
  await getButton(page, "Cancel").click();
  await page.locator(".toast").waitFor({ state: "detached" });
  assert.equal(await page.locator("input.name").inputValue(), "sensors");
  await dropRows(25.1e6);
  await waitForNotice(page, "over the limit of 100 MB");
});

test("markup in a header, a key or a query stays text", async (t) => {
  const page = await openPlayground(t);
  const markup = "<img src=x onerror=alert(1)>";
  await uploadFile(page, "m.csv", `t,${markup}\n1,<marquee>a</marquee>\n2,<marquee>b</marquee>`);
  await waitForNotice(page, "Read 2 rows");
  await setQuery(page, `SELECT "${markup}" FROM m [PARTITION BY "${markup}" ROWS 1]`);
  assert.equal(await page.locator(".columns code").last().textContent(), `"${markup}"`);
  assert.match(await page.locator("[part=picture]").textContent(), /<marquee>/);
  assert.equal(await page.locator("img, marquee").count(), 0);
});

test("no axe violations and no sideways scroll, in either language and theme, wide and narrow", async (t) => {
  const page = await openPlayground(t);
  await page.locator("#file").setInputFiles(getFixturePath("tables/weather.csv"));
  await waitForNotice(page, "Read 6 rows");
  await typeQuery(page, "SELECT FROM");
  await page.locator(".editor mark").waitFor();
  await uploadFile(page, "d.csv", "day\n01/02/2024");
  await page.locator(".toast.problem").waitFor();
  await page
    .locator("details")
    .evaluateAll((elements) => elements.map((details) => details.toggleAttribute("open", true)));
  for (const [languageButton, colorScheme, width] of [
    [null, "light", 1280],
    [null, "dark", 360],
    ["中文", "light", 360],
    [null, "dark", 1280],
  ]) {
    if (languageButton) await getButton(page, languageButton).click();
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await page.waitForFunction(() => {
      const picture = document.querySelector("sliding-window").shadowRoot.querySelector(".picture");
      return Math.abs(picture.viewBox.baseVal.width - picture.clientWidth) < 1;
    });
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
    assert.deepEqual(
      (await axe.analyze()).violations.map(
        ({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target).join(" | ")}`,
      ),
      [],
    );
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }
});

test("a query runs as soon as the user blurs its editor, so a change in the figure cannot revert it", async (t) => {
  const page = await openPlayground(t);
  // With fake timers paused, the input debounce never fires.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  const query = "SELECT min(temp) FROM sensors [ROWS 2]";
  await page.getByLabel("Query 1", { exact: true }).fill(query);
  await page.locator("button[value=vector]").click();
  const { model, queries } = await getPlaygroundState(page);
  assert.deepEqual([model, queries[0].text, await page.locator("#query-1").inputValue()], ["vector", query, query]);
});

test("a length whose unit does not match the stream's time type is explained", async (t) => {
  const page = await openPlayground(t);
  await setQuery(page, "SELECT avg(temp) FROM sensors [RANGE 7]");
  await page.getByText("a length with no unit is in milliseconds").waitFor();
  await page.getByText("RANGE 7 ms").waitFor();
  const buffer = Buffer.from("value\n1\n2\n4");
  await page.locator("#file").setInputFiles({ name: "clock.csv", mimeType: "text/csv", buffer });
  await waitForNotice(page, "Read 3 rows");
  await typeQuery(page, "SELECT avg(value) FROM clock [RANGE 5 MINUTES]");
  await page.getByText('stream "clock" has no time column').waitFor();
});

test("invalid cells and totals each get a button, and the skipped lines are listed", async (t) => {
  const page = await openPlayground(t);
  await uploadFile(page, "rain.csv", "Rain in March\nt,mm\n1,2\n2,err\n3,4\n4,<1\n5,6\nTotal,12");
  await waitForNotice(page, "Line 8: “Total,12” looks like a row of totals");
  await getButton(page, "Skip this line").click();
  await waitForNotice(
    page,
    "Line 4: “err” in column “mm” is not a number like the others. The column has 2 such cells.",
  );
  await getButton(page, "中文").click();
  await waitForNotice(page, "第 4 行：“mm”列中的“err”");
  await getButton(page, "English").click();
  await getButton(page, "Treat them as missing").click();
  await waitForNotice(page, "Read 5 rows, and skipped 2 lines");
  await page.getByText("2 lines skipped").click();
  assert.deepEqual(await page.locator(".skipped code").allTextContents(), ["Rain in March", "Total,12"]);
  await setQuery(page, "SELECT sum(mm) AS mm, count(*) AS n FROM rain [RANGE UNBOUNDED]");
  assert.deepEqual((await getPlaygroundState(page)).queries[0].current.rows, [{ mm: 12, n: 5 }]);
  await uploadFile(page, "gap.csv", "day,v\n2024-01-01,1\n,2");
  await waitForNotice(page, "Line 3: This row has no time in column “day”.");
});

test("an ambiguous file does not block other imports, and its prompt stays", async (t) => {
  const page = await openPlayground(t);
  await page
    .locator("#file")
    .setInputFiles([createCsvFile("a.csv", "day,v\n01/02/2024,1"), createCsvFile("b.csv", "day,w\n2024-01-13,2")]);
  await waitForNotice(page, "Read 1 row");
  await getButton(page, "Day first: 31/12").click();
  await waitForQuery(page, "avg(v)");
  assert.deepEqual(await getStreamNames(page), ["b", "a"]);
});

test("reading a table differently keeps its time column, and renaming it keeps its query", async (t) => {
  const page = await openPlayground(t);
  await uploadFile(page, "a.csv", "t,other,v\n1,9,1.5\n2,8,2.5");
  await waitForNotice(page, "Read 2 rows");
  await page.getByLabel("Time column").selectOption("other");
  await page.locator(".stream .sorted").waitFor();
  await page.getByText("Read it differently").click();
  await page.getByLabel("First row").selectOption("Names the columns");
  await waitForNotice(page, "Read 2 rows. 1 row was out of time order");
  assert.equal(await page.getByLabel("Time column").inputValue(), "other");
  await setQuery(page, "SELECT sum(a.v) AS a FROM a [ROWS 2]");
  await page.getByLabel("Name of the stream").fill("my rows");
  await page.keyboard.press("Enter");
  await waitForQuery(page, 'SELECT sum("my rows".v) AS a FROM "my rows" [ROWS 2]');
  assert.deepEqual((await getPlaygroundState(page)).queries[0].current.rows, [{ a: 4 }]);
});

test("a double click adds one stream and removes one query", async (t) => {
  const page = await openPlayground(t);
  await getButton(page, "Remove query 1").dblclick();
  assert.equal(await page.locator(".query").count(), 1);
  await page.getByText("Paste or type rows").click();
  await page.getByLabel("Rows of CSV, TSV or JSON").fill("t,v\n1,3\n2,8");
  await getButton(page, "Add as a stream").dblclick();
  await waitForNotice(page, "Read 2 rows");
  // Imports run sequentially, so a duplicate would finish before this import.
  await uploadFile(page, "last.csv", "t,v\n1,1");
  await waitForNotice(page, "Read 1 row");
  assert.deepEqual(await getStreamNames(page), ["s", "last"]);
});

test("the first table replaces a dragged example; a drag in the user's data is announced and can be reverted", async (t) => {
  const page = await openPlayground(t);
  const moveTuple = async () => {
    await page.keyboard.press("Tab");
    await page.locator(".tuple-grip[tabindex='0']").press("ArrowLeft");
  };
  await moveTuple();
  await page.getByText("Changed by dragging").waitFor();
  await uploadFile(page, "a.csv", "t,v\n1,3\n5,8\n9,1");
  await waitForNotice(page, "Read 3 rows");
  assert.deepEqual(await getStreamNames(page), ["a"]);
  const original = await getPlaygroundState(page);
  await moveTuple();
  await waitForNotice(page, "Dragging has changed a time in your data");
  assert.notEqual((await getPlaygroundState(page)).time, original.time);
  await getButton(page, "Put the rows back").click();
  await page.getByText("Read it differently").waitFor();
  assert.deepEqual(await getPlaygroundState(page), original);
});

test("an edit in the figure changes the right query when an earlier one is blank, and Undo reverts it", async (t) => {
  const page = await openPlayground(t);
  const getQueryTexts = () => page.locator(".editor textarea").evaluateAll((boxes) => boxes.map(({ value }) => value));
  await page.locator("#query-1").fill("");
  await page.locator("#query-1").blur();
  const originalTexts = await getQueryTexts();
  const originalState = await getPlaygroundState(page);
  assert.equal(originalState.queries[0].text, originalTexts[1]);

  await page.locator(".edge-grip").first().press("ArrowUp");
  const editedText = (await getPlaygroundState(page)).queries[0].text;
  assert.notEqual(editedText, originalTexts[1]);
  assert.deepEqual(await getQueryTexts(), originalTexts.with(1, editedText));
  await page.locator(".tuple-grip[tabindex='0']").first().press("ArrowLeft");
  await page.getByText("Changed by dragging").waitFor();

  await page.locator("#undo").click();
  await page.getByText("Changed by dragging").waitFor({ state: "detached" });
  await page.locator("#undo").click();
  assert.deepEqual([await getQueryTexts(), await getPlaygroundState(page)], [originalTexts, originalState]);
});

test("a length with a unit over plain numbers asks what they count, and the link stores the answer", async (t) => {
  const page = await openPlayground(t);
  await uploadFile(page, "a.csv", "time,v\n0,1\n60,2\n120,4");
  await waitForNotice(page, "Read 3 rows");
  await typeQuery(page, "SELECT sum(v) AS total FROM a [RANGE 1 MINUTE]");
  await page.getByText("plain numbers: 0, 60, 120 … To measure 1 MINUTE, what do they count?").waitFor();
  await getButton(page, "Seconds").click();
  await waitForQuery(page, "1 MINUTE");
  assert.deepEqual((await getPlaygroundState(page)).queries[0].current.rows, [{ total: 6 }]);
  await page.waitForFunction(() => location.hash.startsWith("#v2."));
  await getButton(page, "Copy link").click();
  await waitForNotice(page, /link/i);
  assert.deepEqual(await getPlaygroundState(await openPlayground(t, page.url())), await getPlaygroundState(page));
});

test("rows in the file's order are late, until there is slack; the CSV has the last window", async (t) => {
  const page = await openPlayground(t);
  await uploadFile(page, "a.csv", "t,v\n1,1\n5,1\n3,1\n12,1");
  await waitForNotice(page, "Read 4 rows");
  await setQuery(page, "SELECT count(*) AS n FROM a [TUMBLE 10]");
  const downloadResults = async () =>
    (await downloadText(page, "Download the results of query 1 as CSV")).trim().split("\r\n").slice(1);
  assert.deepEqual(await downloadResults(), ["10,3", "20,1"]);
  await page.getByLabel("Rows arrive").selectOption("In the file’s order");
  assert.deepEqual(await downloadResults(), ["10,3", "20,1"]);
  await page.getByLabel("Lateness", { exact: true }).selectOption("By tuple (CQL)");
  assert.deepEqual(await downloadResults(), ["10,2", "20,1"]);
  await page.locator("#slack").fill("2");
  await page.keyboard.press("Enter");
  assert.deepEqual(await downloadResults(), ["10,3", "20,1"]);
});

test("after a press on an example the arrows step the figure, but not from a query's box", async (t) => {
  const page = await openPlayground(t);
  await getButton(page, "Trades").click();
  await waitForQuery(page, "quotes");
  const { step } = await getPlaygroundState(page);
  for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
  await page.locator("#query-1").press("ArrowRight");
  assert.equal((await getPlaygroundState(page)).step, step + 1);
  await getButton(page, "Next step").press("ArrowRight");
  assert.equal((await getPlaygroundState(page)).step, step + 2);
});

test("on a phone the player stays on screen with the results", async (t) => {
  const page = await openPlayground(t, "playground.html", { viewport: { width: 360, height: 640 } });
  await page.locator("[part=caption]").evaluate((caption) => caption.scrollIntoView({ block: "end" }));
  const player = await page.locator("[part=player]").boundingBox();
  assert.ok(player.y >= 0 && player.y + player.height < 160);
});

test("on a small laptop the player, the storage model and the result are in view, and none covers another", async (t) => {
  const page = await openPlayground(t, "playground.html", { viewport: { width: 1366, height: 650 } });
  const assertInView = async (name) => {
    const [controls, picture, result] = await Promise.all(
      ["[part=controls]", "[part=picture]", ".result :is(.figure, .row)"].map((selector) =>
        page.locator(selector).first().boundingBox(),
      ),
    );
    assert.ok(controls.y >= 0 && controls.y + controls.height <= picture.y, name);
    assert.ok(result.y + result.height <= 650, `${name}: ${result.y + result.height}`);
    assert.ok(await page.locator("[part=controls] button[value=vector]").isVisible(), name);
  };
  for (const [name, stream] of EXAMPLES) {
    await getButton(page, name).click();
    await waitForQuery(page, stream);
    await assertInView(name);
  }
  await uploadFile(page, "long.csv", `t,v\n${Array.from({ length: 500 }, (_, t) => `${t},${t * 1e6}`).join("\n")}`);
  await waitForNotice(page, "Read 500 rows");
  await setQuery(page, "SELECT count(*) AS n FROM long [TUMBLE 20]");
  await page.locator(".overview[aria-busy=false]").waitFor();
  await assertInView("a long stream with a periodic query");
});

test("pasted Flink SQL converts with its watermark, or the error names the construct", async (t) => {
  const page = await openPlayground(t);
  await getButton(page, "Late data").click();
  const createSql = (kind) => `CREATE TABLE taps (time TIMESTAMP(3), WATERMARK FOR time AS time - INTERVAL '3' SECOND);
    SELECT COUNT(*) n FROM TABLE(${kind}(TABLE taps, DESCRIPTOR(time), INTERVAL '2' SECOND, INTERVAL '4' SECOND)) GROUP BY window_start, window_end`;
  await typeQuery(page, createSql("CUMULATE"));
  await getButton(page, "Convert from Flink SQL").click();
  await page.locator("#query-1-fault").getByText("there is no CUMULATE").waitFor();
  await typeQuery(page, createSql("HOP"));
  await getButton(page, "Convert from Flink SQL").click();
  await waitForQuery(page, "FROM taps [RANGE 4 SECONDS SLIDE 2 SECONDS]");
  const { queries, slack } = await page.evaluate(() => document.querySelector("sliding-window").input);
  assert.deepEqual([queries[0].closed, queries[0].allowedLateness, slack], ["left", 0, 2999]);
});

test("a query is shown in Flink SQL, or the page says what to change, in either language", async (t) => {
  const page = await openPlayground(t, "playground.html", { permissions: ["clipboard-read", "clipboard-write"] });
  await getButton(page, "Late data").click();
  await getButton(page, "Show query 1 in Flink SQL").click();
  await getButton(page, "Copy the SQL").click();
  await page.getByText("Copied.").waitFor();
  assert.match(
    await page.evaluate(() => navigator.clipboard.readText()),
    /CREATE TABLE.*WATERMARK.*'2\.001' SECOND.*TUMBLE\(/s,
  );
  assert.match(await page.locator("#flink pre").textContent(), /`time` STRING,\n {2}`fare` DOUBLE,.*'taps\.csv'/s);
  assert.match(
    await downloadText(page, "Download taps.csv"),
    /^\d{4}-\d\d-\d\d \d\d:\d\d:01\.000,2\n.*:03\.000,3\n.*:02\.000,2\n/,
  );
  await page.keyboard.press("Escape");
  await getButton(page, "Trades").click();
  await getButton(page, "中文").click();
  await getButton(page, "用 Flink SQL 显示查询 1").click();
  assert.match(await page.locator("#flink p").textContent(), /\p{Script=Han}/u);
  assert.equal(await page.locator("#flink pre").count(), 0);
});
