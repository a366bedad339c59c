// The arrival, windows, overview and formula panels.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine } from "sliding-window-lab";
import { useBrowser } from "../support/browser.js";
import {
  assertEmbeddable,
  getCenter,
  openFigure,
  readRenderedFigure,
  readTexts,
  setAttributes,
  toCsv,
} from "../support/query-figure.js";

const session = useBrowser();
const CLICKS = [1, 3, 2, 6, 5, 8, 4, 9, 12, 10, 7, 14].map((t, index) => ({ t, page: "ABCDEFGHIJKL"[index] }));
const SALES = "t,cups\n1,3\n2,1\n4,2\n5,4\n9,2\n10,5\n11,1\n13,3\n17,2\n18,4\n20,1";
const TOTAL_QUERY = "SELECT sum(cups) AS total FROM s";
const ARRIVAL_ATTRIBUTES = { data: toCsv(CLICKS), order: "arrival", slack: 2, panels: "arrival windows caption" };

/** Classifies the first `step` clicks as late, buffered or counted, using a reference engine. */
function classifyTuples(slack, step) {
  const engine = new Engine();
  engine.stream("s", { slack });
  const query = engine.query("SELECT page FROM s [RANGE 100]");
  const late = [];
  for (const click of CLICKS.slice(0, step)) {
    try {
      engine.push("s", click);
    } catch {
      late.push(click.page);
    }
  }
  const counted = query.current().rows.map(({ page }) => page);
  const buffered = CLICKS.slice(0, step).flatMap(({ page }) => ([...late, ...counted].includes(page) ? [] : page));
  return { late, buffered, counted, watermark: engine.time };
}

test("each tuple is drawn as late, buffered or counted, matching the engine", async (t) => {
  const page = await openFigure(session, t, {
    ...ARRIVAL_ATTRIBUTES,
    query: "SELECT page FROM s [RANGE 100]",
    panels: "arrival window",
  });
  for (const slack of [0, 2, 5]) {
    await setAttributes(page, { slack });
    for (const step of [1, 4, 7, 9, 11, 12]) {
      const [{ state, windowRows }, { late, buffered, counted, watermark }] = [
        await readRenderedFigure(page, step),
        classifyTuples(slack, step),
      ];
      assert.deepEqual(await readTexts(page, ".tuple.late"), late);
      assert.deepEqual(await readTexts(page, ".tuple.held-back"), buffered);
      assert.deepEqual(await readTexts(page, ".tuple.held"), counted.toSorted());
      assert.deepEqual([state.refused, state.time], [late.length, watermark]);
      assert.deepEqual(
        state.queries[0].windows[0].tuples.map((tuple) => CLICKS[tuple].page),
        counted,
      );
      assert.equal(windowRows.at(-1)?.[1], counted.at(-1));
      assert.deepEqual(
        (await readTexts(page, ".tally")).slice(0, 3).map((text) => Number.parseInt(text, 10)),
        [counted.length, buffered.length, late.length],
      );
    }
  }
});

test("dragging the watermark back trades late tuples for a longer wait", async (t) => {
  const page = await openFigure(session, t, {
    ...ARRIVAL_ATTRIBUTES,
    query: "SELECT count(*) FROM s [TUMBLE 5]",
    step: 12,
    controls: "drag slack",
  });
  // The nine that are counted waited 1, 2, 1, 2, 1, 3, 1, 3 and 0 arrivals.
  assert.deepEqual(
    [await readTexts(page, ".arrival .late"), await readTexts(page, ".tally.wait")],
    [["G", "K"], ["1.6 mean wait, in arrivals"]],
  );
  const { tuples } = await readRenderedFigure(page);
  const pixelsPerTimeUnit = (getCenter(tuples[1])[0] - getCenter(tuples[0])[0]) / 2;
  const [x, y] = getCenter(await page.getByRole("slider", { name: "Slack of the watermark" }).first().boundingBox());
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 3 * pixelsPerTimeUnit, y, { steps: 3 });
  await page.mouse.up();
  assert.deepEqual([await readTexts(page, ".arrival .late"), (await readRenderedFigure(page)).state.time], [[], 9]);
  assert.ok(Number.parseFloat((await readTexts(page, ".tally.wait"))[0]) > 2);
  await assertEmbeddable(page);
  await page.locator(".slider input").fill("0");
  assert.equal((await readRenderedFigure(page)).state.refused, classifyTuples(0, 12).late.length);
  await readRenderedFigure(page, 11);
  assert.match((await readTexts(page, "[part=caption]"))[0], /“K”, from time 7, is late: the watermark has reached 12/);
  await assertEmbeddable(page);
});

test("dragging the allowed lateness turns a dropped tuple into a correction", async (t) => {
  const page = await openFigure(session, t, {
    ...ARRIVAL_ATTRIBUTES,
    query: "SELECT count(*) FROM s [TUMBLE 5]",
    "allowed-lateness": 0,
    step: 11,
    controls: "drag lateness",
  });
  assert.deepEqual(await readTexts(page, ".expired-window"), ["[0, 5) has expired", "[5, 10) has expired"]);
  assert.deepEqual(await readTexts(page, ".span.expired .value"), ["3", "4"]);
  const { tuples } = await readRenderedFigure(page);
  const pixelsPerTimeUnit = (getCenter(tuples[1])[0] - getCenter(tuples[0])[0]) / 2;
  const handle = page.getByRole("slider", { name: "Allowed lateness behind the watermark" });
  const [x, y] = getCenter(await handle.boundingBox());
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 2 * pixelsPerTimeUnit, y, { steps: 2 });
  await page.mouse.up();
  assert.deepEqual(
    [
      await readTexts(page, ".pane.replaced"),
      await readTexts(page, ".late-result"),
      await readTexts(page, ".span.retained"),
    ],
    [["3", "4"], ["4", "5"], ["45"]],
  );
  await assertEmbeddable(page);
  // After a drag the arrow keys step the figure, until the keyboard focuses a handle.
  for (const key of ["Tab", "Shift+Tab", "ArrowRight"]) await page.keyboard.press(key);
  assert.equal((await readRenderedFigure(page)).state.refused, 1);
  assert.match(await page.evaluate(() => figure.toHTML()), /allowed-lateness="1"/);
});

test("one control turns tumbling windows into hopping ones, which share slices", async (t) => {
  const attributes = { data: SALES, query: `${TOTAL_QUERY} [TUMBLE 6]`, panels: "windows", controls: "kind", step: 8 };
  const page = await openFigure(session, t, attributes);
  const { height } = await readRenderedFigure(page);
  assert.deepEqual(
    [await readTexts(page, ".span.reported .value"), await readTexts(page, ".span.open.lit")],
    [["10", "8"], [""]],
  );
  await page.getByRole("button", { name: "Hopping" }).click();
  assert.equal((await readRenderedFigure(page)).state.queries[0].text, `${TOTAL_QUERY} [RANGE 6 SLIDE 2]`);
  assert.deepEqual(await readTexts(page, ".span.reported .value"), ["3", "4", "10", "7", "8", "8"]);
  assert.equal((await readTexts(page, ".span.open.lit")).length, 3);
  await page.locator(".tuple").nth(2).hover();
  assert.deepEqual(await readTexts(page, ".span.lit"), ["10", "7", "8"]);
  await page.locator(".span.reported").nth(2).hover();
  assert.deepEqual(
    [await readTexts(page, ".slice.lit"), await readTexts(page, ".tuple.held")],
    [
      ["3", "1", "6"],
      ["3", "1", "2", "4"],
    ],
  );
  await assertEmbeddable(page);
  await page.getByRole("button", { name: "Tumbling" }).click();
  assert.deepEqual(
    [(await readRenderedFigure(page)).height, await page.evaluate(() => figure.edited)],
    [height, false],
  );
});

test("sessions grow, close a gap after their last tuple, and merge a tuple that is dragged near", async (t) => {
  const attributes = {
    data: SALES,
    query: `${TOTAL_QUERY} [TUMBLE 6]`,
    panels: "windows",
    controls: "kind drag",
    end: "",
  };
  const page = await openFigure(session, t, attributes);
  await page.getByRole("button", { name: "Session" }).click();
  const getOpenSessionWidth = async (step) => {
    await readRenderedFigure(page, step);
    return (await page.locator(".span.open path").first().boundingBox()).width;
  };
  assert.ok((await getOpenSessionWidth(4)) > 2.5 * (await getOpenSessionWidth(1)));
  await readRenderedFigure(page, 11);
  assert.deepEqual(
    [await readTexts(page, ".span.reported .value"), await readTexts(page, ".span.open .value")],
    [["10", "11"], [""]],
  );
  assert.deepEqual((await readRenderedFigure(page, 12)).state.queries[0].reports, [{ time: 22, rows: [{ total: 7 }] }]);
  const { tuples } = await readRenderedFigure(page);
  const [x, y] = getCenter(tuples[8]);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move((x + getCenter(tuples[7])[0]) / 2, y, { steps: 2 });
  await page.mouse.up();
  assert.deepEqual(await readTexts(page, ".span.reported .value"), ["10", "13", "5"]);
  await assertEmbeddable(page);
});

test("number times are milliseconds unless a tag says otherwise, and the last window is among the reports", async (t) => {
  const data = "t,cups\n1700000000,1\n1700000030,2\n1700000100,4";
  const page = await openFigure(session, t, { data, query: `${TOTAL_QUERY} [RANGE 1 MINUTE]`, step: 3 });
  assert.deepEqual((await readRenderedFigure(page)).figures, ["7"]);
  await setAttributes(page, { "time-unit": "s" });
  assert.deepEqual((await readRenderedFigure(page)).figures, ["4"]);
  const { totals, sql } = await page.evaluate(async (text) => {
    const createColumn = (name, values) => ({ name, type: "number", values: Float64Array.from(values) });
    const table = { length: 4, columns: [createColumn("t", [0, 70, 50, 5]), createColumn("cups", [1, 2, 4, 8])] };
    const input = {
      streams: [{ name: "s", time: "t", table }],
      queries: [{ text }],
      timeUnit: "s",
      order: "arrival",
      slack: 30,
    };
    const totals = [];
    for await (const { rows } of SlidingWindowLab.queryReports(input, 0)) totals.push(rows[0].total);
    figure.input = { ...input, end: true };
    return { totals, sql: await SlidingWindowLab.queryToFlink(input, 0) };
  }, `${TOTAL_QUERY} [TUMBLE 1 MINUTE]`);
  assert.deepEqual(totals, [5, 2]);
  assert.match(sql, /WATERMARK .* INTERVAL '30/);
  assert.equal((await readRenderedFigure(page, 5)).state.refused, 1);
  await assertEmbeddable(page);
});

test("the overview shows every spike of a long stream and its results, and a press on it seeks", async (t) => {
  const page = await openFigure(session, t, { panels: "overview", controls: "drag width" });
  await page.evaluate(() => {
    const length = 100_000;
    const values = Float64Array.from({ length }, (_, row) => (row === 75_001 ? 1000 : row % 7));
    const table = { length, columns: [{ name: "v", type: "number", values }] };
    figure.input = {
      streams: [{ name: "s", time: null, table }],
      queries: [{ text: "SELECT avg(v) FROM s [ROWS 2]" }],
    };
  });
  const getLineHeights = async () => {
    await page.evaluate(() => figure.ready);
    await page.locator('.overview[aria-busy="false"]').waitFor();
    return page
      .locator(".overview .data, .result-line")
      .evaluateAll((nodes) => nodes.map((node) => node.getBBox().height));
  };
  const [data, mean] = await getLineHeights();
  assert.ok(Math.abs(mean / data - 0.5) < 0.01, `${mean} of ${data}`);
  const { x, y, width } = await page.getByRole("slider", { name: "Place in the whole stream" }).boundingBox();
  await page.mouse.click(x + width * 0.75, y + 20);
  assert.ok(Math.abs((await readRenderedFigure(page)).state.step - 75_000) < 200);
  await page.locator(".slider input").fill("10");
  await page.waitForFunction(() => figure.state.queries[0].windows[0].width === 10);
  assert.ok(Math.abs((await getLineHeights())[1] / data - 0.1) < 0.01);
});

test("the formula has this step's numbers, and results to be compared share a chart", async (t) => {
  const query = "SELECT sum(value) AS moving FROM s [RANGE 3]; SELECT sum(value) AS tumbling FROM s [TUMBLE 3]";
  const page = await openFigure(session, t, { query, panels: "formula chart", step: 7 });
  assert.deepEqual(await readTexts(page, ".formula text"), [
    "R(τ) = { s | ⟨s, τ′⟩ ∈ S, max(τ − T, 0) ≤ τ′ ≤ τ }",
    "T = 3, S[τ − T : τ] = S[6 : 9]",
    ...["R(9) = {", "2", "6", "5", "}"],
  ]);
  assert.deepEqual(await readTexts(page, ".legend"), ["Q1 · moving Q2 · tumbling"]);
  assert.deepEqual((await readTexts(page, ".printed")).toSorted(), ["10", "13"]);
});

const JOIN_DATA = "[orders]\nt,item\n2,jam\n5,tea\n9,pie\n[paid]\nt,item\n7,tea\n8,jam\n10,pie";
const DENSE_LAYOUT_CASES = [
  { ...ARRIVAL_ATTRIBUTES, query: "SELECT count(*) FROM s [TUMBLE 5]", "allowed-lateness": 1 },
  { ...ARRIVAL_ATTRIBUTES, query: "SELECT count(*) FROM s [TUMBLE 5]" },
  { data: SALES, query: `${TOTAL_QUERY} [RANGE 6 SLIDE 2]`, closed: "left", panels: "overview windows chart formula" },
  {
    data: SALES,
    query: `${TOTAL_QUERY} [RANGE 4]; ${TOTAL_QUERY} [RANGE 4 SLIDE 3]; ${TOTAL_QUERY} [ROWS 2]`,
    panels: "all",
  },
  { data: SALES, query: `${TOTAL_QUERY} [SESSION 2]`, end: "", panels: "windows stream chart window" },
  { data: JOIN_DATA, query: "SELECT o.item FROM orders [RANGE 4] AS o, paid [RANGE 4] AS p WHERE o.item = p.item" },
  { values: "3 5 2 1e17 4 1 -123456.789 2", query: "SELECT sum(value), avg(value), min(value) FROM s [ROWS 3]" },
];

/** Returns the labels that overlap another, are crossed by a line, or have a truncated number, at any step. */
async function findLabelDefects() {
  const defects = [];
  for (let step = 0; step <= figure.lastStep; step++) {
    figure.seek(step);
    await figure.ready;
    const queryAll = (selector) => [...figure.shadowRoot.querySelectorAll(`.picture ${selector}`)];
    const labels = queryAll("text").filter((node) => node.textContent.trim());
    const getGlyphBounds = ({ left, right, top, height }) => ({
      left,
      right,
      top: top + height * 0.2,
      bottom: top + height * 0.8,
    });
    const boxes = labels.map((node) => getGlyphBounds(node.getBoundingClientRect()));
    const lines = queryAll("path").filter(
      (path) => getComputedStyle(path).stroke !== "none" && !path.closest(".tuple"),
    );
    const strokes = lines.map((path) => [path, path.getScreenCTM().inverse(), path.getBoundingClientRect()]);
    for (const [index, node] of labels.entries()) {
      const { left, right, top, bottom } = boxes[index];
      const name = `${node.textContent} at step ${step}`;
      if (/\d…/.test(node.textContent)) defects.push(`cut: ${name}`);
      if (
        boxes
          .slice(0, index)
          .some((box) => box.left < right && box.right > left && box.top < bottom && box.bottom > top)
      ) {
        defects.push(`overlaps: ${name}`);
      }
      // These labels have an opaque background that covers any line.
      if (node.closest(".tuple, .clock, .span, .slice, .pane, .lateness")) continue;
      const nearbyStrokes = strokes.filter(
        ([, , box]) => box.left < right + 4 && box.right > left - 4 && box.top < bottom && box.bottom > top,
      );
      for (let x = left; x < right && nearbyStrokes.length > 0; x += 1) {
        const point = new DOMPoint(x, (top + bottom) / 2);
        if (nearbyStrokes.some(([path, inverseMatrix]) => path.isPointInStroke(point.matrixTransform(inverseMatrix))))
          defects.push(`crossed: ${name}`);
      }
    }
  }
  return [...new Set(defects)];
}

test("on a phone no label overlaps another, is crossed by a line or loses digits", async (t) => {
  const page = await openFigure(session, t, {}, { viewport: { width: 360, height: 740 } });
  for (const attributes of DENSE_LAYOUT_CASES) {
    await page.evaluate(() =>
      figure.getAttributeNames().map((name) => name === "figure" || figure.removeAttribute(name)),
    );
    await setAttributes(page, attributes);
    assert.deepEqual(await page.evaluate(findLabelDefects), [], attributes.query);
  }
});

test("on a slide, labels are 18 px or more and values 28 px or more", async (t) => {
  const slideAttributes = { fit: "", style: "height: 620px", controls: "none", step: 7 };
  const page = await openFigure(session, t, slideAttributes, { viewport: { width: 1280, height: 720 } });
  for (const attributes of [
    {
      query: "SELECT key, avg(value) FROM s [PARTITION BY key ROWS 2] GROUP BY key",
      panels: "query stream result caption",
    },
    { data: SALES, query: `${TOTAL_QUERY} [RANGE 6 SLIDE 2]`, closed: "left", panels: "query windows caption" },
    { ...ARRIVAL_ATTRIBUTES, query: "SELECT count(*) FROM s [TUMBLE 5]", panels: "arrival caption" },
    { "allowed-lateness": 2, panels: "arrival caption" },
  ]) {
    await setAttributes(page, attributes);
    const getMinFontSize = (selector) =>
      page
        .locator(selector)
        .evaluateAll((nodes) =>
          Math.min(...nodes.map((node) => node.getAttribute("font-size") * node.getScreenCTM().a)),
        );
    assert.ok((await getMinFontSize(".picture text")) >= 18, attributes.panels);
    assert.ok((await getMinFontSize(".tuple text, .row text, .span.reported .value text")) >= 28, attributes.panels);
  }
});

test("a tuple that is off the arrival panel's axis is an arrowhead, not a tuple at a false time", async (t) => {
  const data = ["t,value", ...Array.from({ length: 300 }, (_, row) => `${row === 195 ? 3 : row},1`)].join("\n");
  const page = await openFigure(session, t, { data, order: "arrival", panels: "arrival", step: 200 });
  assert.equal(await page.locator(".off-axis").count(), 1);
});

test("Flink's table has the file's columns in order, and the reports count late rows", async (t) => {
  const page = await openFigure(session, t, {});
  const { sql, late } = await page.evaluate(async () => {
    const createColumn = (name, values) => ({ name, type: "number", values: Float64Array.from(values) });
    const table = {
      length: 3,
      columns: [createColumn("a", [0, 0, 0]), createColumn("t", [5, 1, 6]), createColumn("b", [1, 2, 4])],
    };
    const input = {
      streams: [{ name: "s", time: "t", table }],
      queries: [{ text: "SELECT sum(b) FROM s [TUMBLE 5]" }],
      order: "arrival",
    };
    let late;
    await Array.fromAsync(
      SlidingWindowLab.queryReports(input, 0, {
        onLate: (lateCount) => {
          late = lateCount;
        },
      }),
    );
    return { sql: await SlidingWindowLab.queryToFlink(input, 0), late };
  });
  assert.deepEqual([sql.match(/`\w`(?= DOUBLE)/g), late], [["`a`", "`t`", "`b`"], 1]);
});
