import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine } from "sliding-window-lab";
import { createSubscribedQuery } from "../support/engine.js";

const buildCountQuery = (window) => `SELECT count(*) AS n FROM s [${window}]`;
const formatCounts = (reports) => reports.map(({ time, rows, timing }) => `${timing} ${time}: ${rows[0].n}`);

test("a window reports when the watermark reaches its end, and a session when it passes its end", () => {
  for (const [window, expected] of [
    ["TUMBLE 5", ["on-time 5: 1"]],
    ["PARTITION BY k SESSION 5", []],
  ]) {
    const { engine, reports } = createSubscribedQuery(buildCountQuery(window), { allowedLateness: 0 });
    engine.pushAll("s", { t: [0, 5], k: ["a", "b"] });
    assert.deepEqual(formatCounts(reports), expected);
  }
});

test("a dropped tuple's error names its window, and without onRefused the batch leaves no trace", () => {
  const { engine, query, reports } = createSubscribedQuery(buildCountQuery("TUMBLE 10"), { allowedLateness: 2 });
  assert.throws(() => engine.pushAll("s", { t: [1, 11, 2, 12, 3] }), {
    name: "LateTupleError",
    code: "late",
    details: { time: 3, clock: 12, start: 0, end: 10, windows: [[0, 10]], queries: [query.id], index: 4 },
  });
  assert.deepEqual([reports, engine.time, query.windows()[0].retained], [[], null, []]);
});

test("a tuple that one query drops goes to onRefused once, and the others take it", () => {
  const { engine, query, reports } = createSubscribedQuery(buildCountQuery("TUMBLE 10"), { emit: "changes" });
  const orderedIds = ["ROWS 5", "TUMBLE 10"].map((window) => engine.query(buildCountQuery(window)).id);
  engine.push("s", { t: 5 });
  assert.throws(() => engine.push("s", { t: 4 }), { code: "late" });
  const drops = [];
  engine.stream("s", { onRefused: ({ details }) => drops.push([details.queries, details.tuple]) });
  engine.pushAll("s", { t: [4, 10, 9] });
  assert.deepEqual(drops, [
    [orderedIds, 1],
    [[query.id, ...orderedIds], undefined],
  ]);
  assert.deepEqual(formatCounts(reports), ["early 10: 1", "early 10: 2", "early 20: 1", "on-time 10: 2"]);
});

test("a time that advanceTo has closed is late", () => {
  const engine = new Engine();
  engine.advanceTo(5);
  assert.throws(() => engine.push("s", { t: 5 }), { code: "late", message: /advanceTo/ });
});

test("events and views tell which windows a tuple is in", () => {
  const engine = new Engine();
  const query = engine.query(buildCountQuery("RANGE 4 SLIDE 2"), { closed: "left", allowedLateness: 2 });
  const events = [];
  engine.observe(({ type, tuple, from, to, timing }) => {
    if (!type.endsWith("match"))
      events.push([type, tuple, from, to, timing].filter((part) => part !== undefined).join(" "));
  });
  engine.pushAll("s", { t: [1, 4, 0] });
  assert.deepEqual(events, [
    ...["arrive 0", "enter 0 -2 2", "enter 0 0 4", "arrive 1", "enter 1 2 6", "enter 1 4 8"],
    ...["report on-time", "expire 0 -2 2", "report on-time", "arrive 2", "enter 2 0 4", "report late"],
  ]);
  assert.deepEqual(query.windows()[0].retained, [
    { key: [], from: 0, to: 4, size: 2, tuples: [2, 0], state: "reported" },
    { key: [], from: 2, to: 6, size: 1, tuples: [1], state: "open" },
    { key: [], from: 4, to: 8, size: 1, tuples: [1], state: "open" },
  ]);
});

test("get reads any group of the window that reported last", () => {
  const text = "SELECT k, sum(x) AS total FROM s [TUMBLE 10] GROUP BY k";
  const { engine, query, reports } = createSubscribedQuery(text, { allowedLateness: 5 });
  engine.pushAll("s", { t: [1, 2, 11, 3], k: ["a", "b", "c", "a"], x: [1, 2, 4, 8] });
  assert.deepEqual(reports.at(-1).rows, [{ k: "a", total: 9 }]);
  for (const time of [12, 16]) {
    engine.advanceTo(time);
    assert.deepEqual(
      ["a", "b", "c"].map((key) => query.get(key)?.total),
      [9, 2, undefined],
    );
  }
});

test("a subscriber may dispose of the query while late tuples of its batch wait", () => {
  const { engine, query } = createSubscribedQuery(buildCountQuery("TUMBLE 10"), { allowedLateness: 100 });
  query.subscribe(() => query.dispose());
  engine.pushAll("s", { t: [1, 20, 2, 3, 30] });
  assert.deepEqual([engine.time, engine.stats().tuples], [30, 0]);
});

test("window_start and window_end are times, under both rules", () => {
  const toDate = (second) => new Date(1.7e12 + 1000 * second);
  for (const options of [{}, { allowedLateness: "1s" }]) {
    for (const [window, bounds] of [
      ["TUMBLE 10 SECONDS", [0, 10]],
      ["SESSION 5 SECONDS", [1, 8]],
    ]) {
      const [start, end] = bounds.map(toDate);
      for (const rest of [
        "",
        "GROUP BY window_start, window_end HAVING window_end > '2023-01-01' ORDER BY window_start",
      ]) {
        const select = "window_start, window_end AS e, max(t) - window_start AS age";
        const { engine, reports } = createSubscribedQuery(`SELECT ${select} FROM s [${window}] ${rest}`, options);
        engine.pushAll("s", { t: [1, 3].map(toDate) });
        engine.end();
        assert.deepEqual(reports[0].rows, [{ window_start: start, e: end, age: toDate(3) - start }]);
      }
      const text = `SELECT window_end, s.window_end AS field FROM s [${window}]`;
      const { engine, query } = createSubscribedQuery(text, options);
      engine.pushAll("s", { t: [toDate(3)], window_end: ["mine"] });
      engine.end();
      assert.deepEqual(query.current().rows, [{ window_end: end, field: "mine" }]);
    }
  }
});

test("each report of a hopping window has its own bounds, also for an unchanged group", () => {
  for (const select of ["RSTREAM window_start AS w, count(*) AS x", "ISTREAM window_start AS w, x"]) {
    const { engine, reports } = createSubscribedQuery(`SELECT ${select} FROM s [RANGE 4 SLIDE 2]`, { closed: "left" });
    engine.push("s", { t: 3n, x: 1 });
    engine.end();
    assert.deepEqual(
      reports.flatMap(({ rows }) => rows),
      [0n, 2n].map((w) => ({ w, x: 1 })),
    );
  }
});

test("an aggregate's argument may read the bounds, under both rules", () => {
  for (const options of [{}, { allowedLateness: 0 }, { emit: "changes" }]) {
    for (const [window, expected] of [
      ["RANGE 4 SLIDE 2", ["a 3 2", "a 4 4", "b 2 4", "a 1 6", "b 0 6"]],
      ["SESSION 3", ["a 2 6", "b 1 6"]],
    ]) {
      const text = `SELECT k, sum(t - window_start), max(window_end) FROM s [${window}] WHERE k <> 'c' GROUP BY k`;
      const closed = window.startsWith("RANGE") ? "left" : undefined;
      const { engine, reports } = createSubscribedQuery(`${text} ORDER BY k`, { ...options, closed });
      engine.pushAll("s", { t: [1, 2, 2, 3], k: ["a", "b", "c", "a"] });
      engine.end();
      const rows = reports.filter(({ timing }) => timing !== "early").flatMap((report) => report.rows);
      assert.deepEqual(
        rows.map((row) => Object.values(row).join(" ")),
        expected,
      );
    }
  }
});

test("reportEmpty reports every window from the first tuple on, under both rules", () => {
  for (const options of [{}, { allowedLateness: 0 }]) {
    const { engine, query, reports } = createSubscribedQuery(buildCountQuery("TUMBLE 1 DAY"), {
      ...options,
      reportEmpty: true,
    });
    const unsubscribedQuery = engine.query(query.text, { ...options, reportEmpty: true });
    engine.pushAll("s", { t: ["2024-03-01", "2024-03-05"] });
    const clone = engine.clone();
    engine.end();
    assert.deepEqual(
      reports.map(({ rows }) => rows[0].n),
      [1, 0, 0, 0, 1],
    );
    assert.deepEqual(unsubscribedQuery.current(), query.current());
    clone.advanceTo("9000-01-01");
    assert.deepEqual(clone.queries[0].current(), { time: new Date("9000-01-01"), rows: [{ n: 0 }] });
  }
});

test("a query that cannot take an option or a bound is rejected with the fix", () => {
  const engine = new Engine();
  engine.advanceTo(0);
  for (const [text, options, code] of [
    [buildCountQuery("RANGE 5"), { allowedLateness: 0 }, "lateness-needs-window"],
    [buildCountQuery("ROWS 4 SLIDE 2"), { emit: "changes" }, "lateness-needs-window"],
    ["SELECT * FROM a [TUMBLE 5], b [TUMBLE 5]", { allowedLateness: 0 }, "lateness-needs-window"],
    [buildCountQuery("RANGE 4 SLIDE 2"), { allowedLateness: 0 }, "lateness-needs-closed-left"],
    ["SELECT ISTREAM x FROM s [TUMBLE 5]", { allowedLateness: 0 }, "lateness-needs-rstream"],
    [buildCountQuery("RANGE 1000000 SLIDE 1"), { closed: "left", allowedLateness: 0 }, "too-many-overlaps"],
    [buildCountQuery("TUMBLE 5"), { allowedLateness: -1 }, "duration-range"],
    [buildCountQuery("TUMBLE 5"), { emit: "early" }, "unknown-emit"],
    [buildCountQuery("SESSION 5"), { reportEmpty: true }, "report-empty-needs-slide"],
    ["SELECT window_start FROM s [RANGE 5]", {}, "no-window-bounds"],
    ["SELECT x FROM s [TUMBLE 5] WHERE t > window_start", {}, "window-bound-too-early"],
  ]) {
    assert.throws(() => engine.query(text, options), { code }, text);
  }
  assert.deepEqual(engine.queries, []);
});
