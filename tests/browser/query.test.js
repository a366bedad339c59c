import assert from "node:assert/strict";
import { test } from "node:test";
import { AxeBuilder } from "@axe-core/playwright";
import { useBrowser } from "../support/browser.js";
import { readElementExamples } from "../support/manual.js";
import {
  assertEmbeddable,
  openFigure,
  ROWS,
  readRenderedFigure,
  readTexts,
  runReferenceQuery,
  setAttributes,
  toCsv,
} from "../support/query-figure.js";

const session = useBrowser();
const STEPS = ROWS.map((_, index) => index + 1);
const getCentreX = ({ left, right }) => (left + right) / 2;
const formatCells = (rows) => rows.map((row) => Object.values(row).map(String));

test("time and tuple windows are drawn as the engine holds them, at a steady height", async (t) => {
  const page = await openFigure(session, t, {});
  for (const [clause, closed] of [
    ["RANGE 3", "both"],
    ["RANGE 3", "right"],
    ["RANGE 3", "left"],
    ["NOW"],
    ["ROWS 3"],
  ]) {
    const query = `SELECT sum(value) AS total FROM s [${clause}]`;
    await setAttributes(page, { query, closed: closed ?? "both" });
    const { height } = await readRenderedFigure(page, 0);
    for (const step of STEPS) {
      const [rendered, expected] = [await readRenderedFigure(page, step), runReferenceQuery(query, step, { closed })];
      assert.deepEqual(rendered.held, expected.window.tuples, `${clause} ${closed} at ${step}`);
      assert.deepEqual(rendered.windowRows, formatCells(expected.window.tuples.map((tuple) => ROWS[tuple])));
      assert.deepEqual(rendered.figures, [String(expected.rows[0]?.total ?? "–")]);
      assert.deepEqual(rendered.state.queries[0].current.rows, expected.rows);
      assert.equal(rendered.points.length, expected.reports.filter(({ rows }) => rows[0]?.total != null).length);
      assert.equal(rendered.height, height);
      const [band] = rendered.bands;
      for (const tuple of rendered.held) {
        const x = getCentreX(rendered.tuples[tuple]);
        assert.ok(x > band.left - 1 && x < band.right + 1);
      }
      if (closed && step > 2)
        assert.deepEqual(
          band.ends,
          ["right", "left"].map((side) => (closed === side ? "open" : "closed")),
        );
    }
  }
});

test("a time window moves only when time advances, and an unbounded one holds everything", async (t) => {
  const page = await openFigure(session, t, {
    query: "SELECT count(*) FROM s [RANGE 4]; SELECT count(*) FROM s [RANGE UNBOUNDED]",
    "advance-to": "15 30",
  });
  assert.deepEqual((await readRenderedFigure(page, 8)).figures, ["2", "8"]);
  assert.deepEqual((await readRenderedFigure(page, 9)).figures, ["1", "8"]);
  const finalRendered = await readRenderedFigure(page, 99);
  assert.deepEqual(
    [finalRendered.state.step, finalRendered.state.time, finalRendered.figures, finalRendered.held.length],
    [10, 30, ["0", "8"], 8],
  );
});

test("a partitioned window has a lane for each key", async (t) => {
  const query = "SELECT key, sum(value) FROM s [PARTITION BY key ROWS 2] GROUP BY key";
  const rendered = await readRenderedFigure(await openFigure(session, t, { query, step: 6 }));
  assert.deepEqual(rendered.lanes, ["a", "b", "c"]);
  assert.deepEqual(rendered.held.toSorted(), runReferenceQuery(query, 6).window.tuples);
  assert.deepEqual(rendered.resultRows, formatCells(runReferenceQuery(query, 6).rows));
  for (const { tuple, top, bottom } of rendered.tuples) {
    const band = rendered.bands[rendered.lanes.indexOf(ROWS[tuple].key)];
    assert.ok(top > band.top && bottom < band.bottom);
  }
});

test("periodic update shows a tick for each report and the window that was reported", async (t) => {
  const page = await openFigure(session, t, {});
  for (const clause of ["RANGE 4 SLIDE 2", "TUMBLE 3", "ROWS 3 SLIDE 2"]) {
    const query = `SELECT * FROM s [${clause}]`;
    await setAttributes(page, { query });
    for (const step of STEPS) {
      const [rendered, expected] = [await readRenderedFigure(page, step), runReferenceQuery(query, step)];
      assert.equal(rendered.ticksMade, expected.reports.length);
      assert.deepEqual(formatCells(rendered.held.map((tuple) => ROWS[tuple])), formatCells(expected.rows));
    }
  }
});

test("shared windows are several brackets over one stored stream, under either model", async (t) => {
  const query = "SELECT sum(value) FROM s [ROWS 2]; SELECT sum(value) FROM s [ROWS 4]";
  const page = await openFigure(session, t, { query, step: 7 });
  await page.getByLabel("Show storage").check();
  for (const model of ["vector", "circular"]) {
    await page.getByRole("button", { name: model }).click();
    const rendered = await readRenderedFigure(page);
    const { engine } = runReferenceQuery(query.split(";")[1], 7, { model });
    const [{ head, length, slots }] = engine.storages();
    assert.deepEqual([rendered.bands.length, rendered.tuples.length, rendered.figures], [2, ROWS.length, ["11", "22"]]);
    assert.deepEqual(rendered.storages, [
      {
        pointers: `head ${head} · length ${length} · width 4`,
        slots: slots.map((tuple, slot) => [slot, ROWS[tuple].value]),
      },
    ]);
    assert.equal(rendered.cost, `7 writes · ${model === "vector" ? 9 : 0} moves`);
  }
});

test("a join links exactly the tuples that match", async (t) => {
  const page = await openFigure(session, t, {
    query: "SELECT a.t, b.t FROM a [RANGE 4], b [RANGE 4] WHERE a.k = b.k",
    data: "[a]\nt,k\n1,x\n3,y\n8,x\n[b]\nt,k\n2,x\n5,y\n9,x\n10,x",
  });
  const times = [1, 2, 3, 5, 8, 9, 10];
  const linkCounts = [];
  for (let step = 1; step <= times.length; step++) {
    const rendered = await readRenderedFigure(page, step);
    const getTupleX = (time) => getCentreX(rendered.tuples.find(({ tuple }) => times[tuple] === time));
    const { rows } = rendered.state.queries[0].current;
    assert.deepEqual(rendered.lanes, ["a", "b"]);
    linkCounts.push(rendered.links.length);
    for (const row of rows) {
      assert.ok(
        rendered.links.some(
          (link) => Math.abs(getCentreX(link) - (getTupleX(row["a.t"]) + getTupleX(row["b.t"])) / 2) < 1,
        ),
      );
    }
  }
  assert.deepEqual(linkCounts, [0, 1, 1, 2, 0, 1, 2]);
});

test("WHERE strikes tuples out, and histograms and frequencies are bars", async (t) => {
  const query = "SELECT histogram(value, 2, 8, 3.0) AS h, frequency(key) AS f FROM s [ROWS 7] WHERE value <> 7";
  const rendered = await readRenderedFigure(await openFigure(session, t, { query, step: 8 }));
  const [{ h, f }] = runReferenceQuery(query, 8).rows;
  assert.deepEqual(rendered.filtered, [1]);
  assert.deepEqual(
    rendered.bars.map(({ count }) => count),
    [h.below, ...h.counts, h.above, ...["a", "b", "c"].map((key) => f.get(key))],
  );
  assert.deepEqual(
    rendered.bars.map(({ name }) => name),
    ["", "2", "4", "6", "8", "a", "b", "c"],
  );
  for (const { count, height } of rendered.bars)
    assert.ok(Math.abs(height - (count * rendered.bars[5].height) / 3) < 2);
});

test("reports are pushed at every step, and the result is fetched on request", async (t) => {
  const page = await openFigure(session, t, {
    query: "SELECT ISTREAM value FROM s [ROWS 2]; SELECT DSTREAM value FROM s [ROWS 2]",
    panels: "result reports",
    controls: "fetch",
  });
  const rendered = await readRenderedFigure(page, 3);
  assert.deepEqual(
    rendered.reports.map(([, rows]) => rows),
    ["+(3)", "+(7)", "+(4)", "no rows", "no rows", "−(3)"],
  );
  assert.deepEqual(rendered.resultRows, []);
  await page.getByRole("button", { name: "Fetch the result" }).click();
  assert.deepEqual((await readRenderedFigure(page, 5)).resultRows.flat(), ["7", "4", "7", "4"]);
  assert.deepEqual((await readRenderedFigure(page, 2)).resultRows, []);
  assert.deepEqual((await readRenderedFigure(page, 5)).resultRows, []);
  assert.match(await page.evaluate(() => figure.toSVG()), /not yet/);
  assert.match((await readTexts(page, "[part=caption]"))[0], /Q1 reports value = 2\. Q2 reports value = 4\.$/);
});

test("an error in a typed query is marked at its position, and the picture stays", async (t) => {
  const page = await openFigure(session, t, {
    query: "SELECT sum(value) FROM s [RANGE 3]",
    controls: "edit closed",
    step: 6,
  });
  await page.getByRole("button", { name: "right" }).click();
  assert.deepEqual((await readRenderedFigure(page)).figures, ["8"]);
  await page.getByRole("textbox").fill("SELECT sum(value) FROM s [ROWS many]");
  assert.equal(await page.locator("mark").textContent(), "many");
  assert.deepEqual((await readRenderedFigure(page)).figures, ["8"]);
  await page.getByRole("textbox").fill("SELECT max(value) FROM s [ROWS 3]");
  assert.deepEqual((await readRenderedFigure(page)).figures, ["9"]);
  assert.equal(await page.locator("mark").count(), 0);
});

test("a histogram's axis is its query's, however the numbers are written", async (t) => {
  const page = await openFigure(session, t, { step: 8 });
  for (const bounds of ["0,10,5.0", "0, 1e1, 5", "0, -- low\n10, 5"]) {
    await setAttributes(page, { query: `SELECT histogram(value,${bounds}) FROM s [ROWS 4]` });
    assert.deepEqual(
      (await readRenderedFigure(page)).bars.map(({ name }) => name),
      ["", "0", "2", "4", "6", "8", "10"],
    );
  }
});

test("an error message is localized at every keystroke and after a language change", async (t) => {
  const page = await openFigure(session, t, { controls: "edit", lang: "zh", step: 3 });
  const partialQueries = [...Array(10).keys()].map((length) => `SELECT ${"avg(value)".slice(0, length)} FROM s`);
  for (const query of [
    ...partialQueries,
    "SELECT avg(key) FROM s",
    "SELECT * FROM x",
    "SELECT * FROM s [RANGE 2 ages]",
  ]) {
    await page.getByRole("textbox").fill(query);
    const message = await page.locator("#refusal .message").textContent();
    assert.match(message, /[\u4e00-\u9fff]/, query);
    assert.doesNotMatch(message.replaceAll(query, ""), /\b(the|is|has|no|must|expected|needs|got)\b/, query);
  }
  await setAttributes(page, { lang: "en" });
  assert.doesNotMatch(await page.locator("#refusal").textContent(), /[\u4e00-\u9fff]/);
  await setAttributes(page, { values: "1 2" });
  assert.match(await page.getByRole("alert").textContent(), /only one of/);
  await setAttributes(page, { lang: "zh" });
  assert.match(await page.getByRole("alert").textContent(), /只能给出一个/);
});

test("with types nothing is inferred, and a tag carries them", async (t) => {
  const data = '2020,room\n1,101\n2,"[laughs]"\n3,007';
  const page = await openFigure(session, t, {
    data,
    types: "number text",
    time: "2020",
    query: "SELECT room FROM s",
    step: 3,
  });
  assert.deepEqual((await readRenderedFigure(page)).resultRows.flat(), ["101", "[laughs]", "007"]);
  await page.locator('.tuple-grip[tabindex="0"]').press("ArrowRight");
  await assertEmbeddable(page);
});

test("a table that truncates rows expands, and every row can be reached", async (t) => {
  const values = Array.from({ length: 150 }, (_, index) => index);
  const attributes = { data: undefined, values: values.join(" "), query: "SELECT * FROM s [ROWS 130]", step: 150 };
  const page = await openFigure(session, t, { ...attributes, panels: "window result" });
  for (const cardSelector of [".result", ".window"]) {
    await page.locator(cardSelector).getByRole("button", { name: "125 more" }).press("Enter");
    const collectedRows = [];
    for (let left = 110; left > 0; left -= 20) {
      collectedRows.unshift(...(await readTexts(page, `${cardSelector} .row`)));
      await page
        .locator(cardSelector)
        .getByRole("button", { name: `… ${left} more` })
        .first()
        .click();
    }
    assert.deepEqual(
      [...(await readTexts(page, `${cardSelector} .row`)), ...collectedRows].map(Number),
      values.slice(20),
    );
    await page.getByRole("button", { name: "Close" }).click();
    assert.equal((await readTexts(page, `${cardSelector} .row`)).length, 5);
  }
});

test("a step that makes half a million reports still shows its result, without them", async (t) => {
  const attributes = { data: "t,value\n1,2\n500000,3", query: "SELECT sum(value) FROM s [RANGE UNBOUNDED SLIDE 1]" };
  const { state, figures } = await readRenderedFigure(await openFigure(session, t, attributes), 2);
  assert.deepEqual([state.queries[0].current.time, state.queries[0].reports, figures], [499_999, [], ["2"]]);
});

test("invalid input is rejected by name, and the figure recovers", async (t) => {
  const page = await openFigure(session, t, { step: 3 });
  const invalidAttributes = [
    ["query", "SELECT * FROM typo", /no stream "typo"/],
    ["query", "SELECT avg(vlaue) FROM s", /no column "vlaue"/],
    ["query", "SELECT avg(key) FROM s", /key/],
    ["time", "when", /no column .*"when"/],
    ["closed", "open", /closed must be .*"open"/],
    ["closed", "left right", /one for each/],
    ["model", "ring", /model must be .*"ring"/],
    ["advance-to", "5", /5.*13|13.*5/],
    ["values", "1 2", /only one of/],
    ["order", "random", /order must be .*"random"/],
    ["slack", "soon", /slack.*soon/],
    ["time-unit", "days", /time-unit must be .*"days"/],
    ["types", "number words number", /types must be .*"words"/],
    ["data", "[a]\nt,v\n1,2\n[b]\nt,v\n1,2\n2,3\n3,4,5", /line 8/],
  ];
  for (const [name, value, message] of invalidAttributes) {
    await setAttributes(page, { [name]: value });
    assert.match((await page.getByRole("alert").allTextContents()).join(), message);
    await page.evaluate((name) => figure.removeAttribute(name), name);
    assert.equal((await readRenderedFigure(page)).state.step, 3);
  }
  await setAttributes(page, { query: "SELECT * FROM s; SELECT * FROM s [ROWS x]" });
  assert.deepEqual(await page.evaluate(() => [figure.error.query, figure.error.position]), [1, 22]);
  await setAttributes(page, { query: "SELECT * FROM s; SELECT avg(key) FROM s" });
  assert.equal(await page.evaluate(() => figure.error.query), 1);
});

test("a file is fetched and sorted stably, and markup in it stays text", async (t) => {
  const markup = "<img src=x>";
  const page = await openFigure(session, t, { query: "SELECT * FROM s [ROWS 4]", data: undefined });
  const rows = [3, 1, 3, 2].map((time, index) => ({ t: time, [markup]: `<b>${index}</b>` }));
  await page.route("**/rows.csv", (route) => route.fulfill({ body: toCsv(rows) }));
  await setAttributes(page, { src: "rows.csv" });
  assert.deepEqual(
    (await readRenderedFigure(page, 4)).resultRows,
    formatCells([1, 3, 0, 2].map((index) => rows[index])),
  );
  assert.match(await page.locator(".sorted").textContent(), /2 rows/);
  assert.equal(await page.locator("img, b").count(), 0);
  assert.match(await page.evaluate(() => figure.toSVG()), /&lt;img src=x&gt;/);
});

test("a large input reports progress, can be replaced while it loads, and is exact wherever it is scrubbed", async (t) => {
  const page = await openFigure(session, t, {});
  const actual = await page.evaluate(async () => {
    const length = 200_000;
    const createColumn = (name, getValue) => ({
      name,
      type: "number",
      values: Float64Array.from({ length }, (_, row) => getValue(row)),
    });
    const streams = [
      {
        name: "s",
        time: "t",
        table: { length, columns: [createColumn("t", (row) => row), createColumn("v", (row) => row + 1)] },
      },
    ];
    const getLiveBytes = () => SlidingWindowLab.memoryUsage().live;
    const initialBytes = getLiveBytes();
    const progress = [];
    figure.addEventListener("progress", ({ detail }) => progress.push(detail.done));
    figure.input = { streams, queries: [{ text: "SELECT count(*) FROM s [ROWS 5]" }] };
    await new Promise((resolve) => figure.addEventListener("progress", resolve, { once: true }));
    figure.input = { streams, queries: [{ text: "SELECT sum(v) AS total FROM s [ROWS 100]" }] };
    await figure.ready;
    const totals = [200_000, 100, 123_457, 123_456, 60_001].map((step) => {
      figure.seek(step);
      return [step, figure.state.queries[0].current.rows[0].total];
    });
    let reports = 0;
    for await (const { rows } of SlidingWindowLab.queryReports(figure.input, 0)) reports += rows.length;
    figure.remove();
    return { totals, progress, reports, before: initialBytes };
  });
  for (const [step, total] of actual.totals) assert.equal(total, 100 * step - 4950);
  assert.ok(actual.progress.length > 2 && actual.progress.at(-1) === 1);
  assert.equal(actual.reports, 200_000);
  await page.waitForFunction(
    (initialBytes) => SlidingWindowLab.memoryUsage().live < initialBytes + 200_000,
    actual.before,
  );
});

test("the examples in the manual run", async (t) => {
  const page = await openFigure(session, t, {});
  const examples = readElementExamples("## The query figure", "## The algorithm figure");
  const results = await page.evaluate(async (examples) => {
    document.querySelector("main").replaceChildren(document.createRange().createContextualFragment(examples));
    const figures = [...document.querySelectorAll("sliding-window")];
    await Promise.all(figures.map((figure) => figure.ready));
    figures.at(-1).seek(3);
    return figures.map((figure) => figure.state.queries[0].current.rows.map(Object.values));
  }, examples);
  assert.deepEqual(results, [[[8]], [], [[8]], [[2]], [[3]], [[1]]]);
});

for (const [colorScheme, lang, width] of [
  ["light", "en", 1280],
  ["dark", "zh", 360],
]) {
  test(`no axe violations and no sideways scroll: ${colorScheme}, ${lang}, ${width} px`, async (t) => {
    const query =
      "SELECT key, avg(value) FROM s [PARTITION BY key ROWS 2] GROUP BY key; SELECT frequency(key) FROM s [RANGE 4 SLIDE 2]";
    const panels = "query overview arrival windows stream formula chart window result reports storage caption";
    const controls = "play step drag storage model closed edit fetch width slack";
    const attributes = { query, lang, panels, controls, step: 6 };
    const page = await openFigure(session, t, attributes, { colorScheme, viewport: { width, height: 800 } });
    assert.deepEqual((await new AxeBuilder({ page }).analyze()).violations, []);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });
}

test("a table too narrow for every column keeps the time and those that the query reads", async (t) => {
  const data = "t,station,pressure,humidity,wind speed,rain\n1,Bergen,1013.25,88.5,12.25,4";
  const attributes = { data, query: "SELECT sum(rain) FROM s [ROWS 2]", panels: "window", step: 1 };
  const page = await openFigure(session, t, attributes, { viewport: { width: 360, height: 740 } });
  const cells = await page.locator(".window .row text").allTextContents();
  assert.ok(cells.length < 6);
  assert.deepEqual([...cells.slice(0, 2), cells.at(-1)], ["1", "Bergen", "4"]);
});

test("a year and a month, or digits, are a date only beside a length with a unit or a time of day", async (t) => {
  const page = await openFigure(session, t, { step: 3 });
  async function computeTotal(data, window) {
    await setAttributes(page, { data, query: `SELECT sum(v) AS total FROM s [RANGE ${window}]`, step: 3 });
    return page.evaluate(() => figure.state.queries[0].current.rows[0].total);
  }
  const yearMonthData = "year,month,v\n2020,12,1\n2021,1,2\n2022,1,4";
  const compactDateData = "trade_date,v\n20190102,1\n20190103,2\n20190203,4";
  assert.equal(await computeTotal(yearMonthData, "1"), 6);
  assert.equal(await computeTotal(yearMonthData, "400 DAYS"), 7);
  assert.equal(await computeTotal(yearMonthData, "1"), 6);
  assert.equal(await computeTotal(compactDateData, "1"), 6);
  assert.equal(await computeTotal(compactDateData, "7 DAYS"), 4);
  assert.equal(
    await computeTotal("trade_date,time,v\n20190102,09:30,1\n20190103,09:00,2\n20190103,09:01,4", "60000"),
    6,
  );
});
