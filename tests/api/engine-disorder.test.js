import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine, LateTupleError } from "sliding-window-lab";
import { createSubscribedQuery, MODELS } from "../support/engine.js";

const createTuples = (...times) => times.map((t) => ({ t }));
const formatCounts = (reports) => reports.map(({ time, rows }) => `${time}: ${rows[0].n}`);
const buildCountQuery = (window) => `SELECT count(*) AS n FROM s [${window}]`;

test("a session is reported once, at its last time plus the gap", () => {
  const { engine, query, reports } = createSubscribedQuery(buildCountQuery("SESSION 2"), {}, { keepTuples: true });
  engine.pushAll("s", createTuples(1, 3, 6));
  assert.deepEqual([formatCounts(reports), query.current()], [["5: 2"], reports[0]]);
  const [{ kind, width, size, sessions, reported }] = query.windows();
  assert.deepEqual(
    { kind, width, size, sessions, reported },
    {
      ...{ kind: "session", width: 2, size: 1 },
      sessions: [{ key: [], from: 6, to: 8, size: 1, tuples: [2] }],
      reported: { key: [], from: 1, to: 5, size: 2, tuples: [0, 1] },
    },
  );
  engine.end();
  assert.deepEqual(formatCounts(reports), ["5: 2", "8: 1"]);
});

test("a session's gap is exact for decimals, and advanceTo closes it", () => {
  const { engine, reports } = createSubscribedQuery(buildCountQuery("SESSION 0.1"));
  engine.pushAll("s", createTuples(0.7, 0.8));
  engine.advanceTo(0.9);
  assert.deepEqual(formatCounts(reports), ["0.9: 2"]);
});

test("closed sessions are freed, on both models", () => {
  for (const model of MODELS) {
    const { engine, reports } = createSubscribedQuery(
      buildCountQuery("PARTITION BY k SESSION 3"),
      {},
      { model, keepTuples: true },
    );
    const t = Float64Array.from({ length: 10_000 }, (_, index) => index);
    engine.pushAll("s", { t, k: t.map((time) => time >> 1) });
    const { tuples, storages } = engine.stats();
    assert.deepEqual([reports.length, tuples, storages], [4998, 4, 2]);
  }
});

test("an observer receives events for buffered tuples, and a session from its first tuple to its report", () => {
  const engine = new Engine();
  engine.stream("s", { slack: 1 });
  engine.query(buildCountQuery("SESSION 2"));
  const events = [];
  engine.observe(({ type, tuple, tuples }) => events.push(`${type} ${tuple ?? tuples ?? ""}`.trim()));
  engine.pushAll("s", createTuples(2, 1));
  engine.end();
  assert.deepEqual(events, [
    ...["hold 0", "arrive 1", "enter 1", "arrive 0", "enter 0", "match 1", "match 0", "report"],
    ...["expire 1", "unmatch 1", "expire 0", "unmatch 0"],
  ]);
});

test("end emits pending reports, and rejects later tuples", () => {
  for (const [window, expected] of [
    ["TUMBLE 10", ["10: 1", "20: 1"]],
    ["RANGE 15 SLIDE 10", ["10: 2", "20: 2"]],
    ["RANGE UNBOUNDED SLIDE 10", ["10: 2"]],
    ["ROWS 5 SLIDE 5", []],
    ["RANGE 3", ["5: 1", "10: 1"]],
  ]) {
    const { engine, reports } = createSubscribedQuery(buildCountQuery(window));
    engine.stream("s", { slack: 5 });
    engine.pushAll("s", createTuples(10, 5));
    engine.end();
    engine.end();
    engine.advanceTo(100);
    assert.deepEqual([formatCounts(reports), engine.time], [expected, 10], window);
    assert.throws(() => engine.push("s", { t: 200 }), { name: "RangeError", code: "ended" });
  }
});

test("end from a subscriber waits for the batch", () => {
  const { engine, query, reports } = createSubscribedQuery(buildCountQuery("TUMBLE 10"));
  query.subscribe(() => engine.end());
  engine.pushAll("s", createTuples(1, 11, 21, 22));
  assert.deepEqual(formatCounts(reports), ["10: 1", "20: 1", "30: 2"]);
});

test("a subscriber may pass on the reports that end makes", () => {
  const { engine, query } = createSubscribedQuery(buildCountQuery("TUMBLE 10"));
  query.subscribe(({ rows }) => engine.push("counts", rows[0]));
  const total = engine.query("SELECT sum(n) AS n FROM counts");
  engine.pushAll("s", createTuples(1, 11, 12));
  engine.end();
  assert.deepEqual(total.get(), { n: 3 });
  assert.throws(() => engine.push("counts", { n: 1 }), { code: "ended" });
});

test("a late tuple's error has its time, the watermark and its index", () => {
  assert.throws(
    () => new Engine().pushAll("s", createTuples(new Date(5), new Date(3))),
    (error) => {
      assert.deepEqual([error.time, error.clock, error.index], [new Date(3), new Date(5), 1]);
      return error instanceof LateTupleError;
    },
  );
});

test("maxAhead keeps one wrong timestamp from making the others late", () => {
  const { engine, reports } = createSubscribedQuery(buildCountQuery("RANGE 1 HOUR"), {}, { timeUnit: "ms" });
  engine.stream("s", { maxAhead: "1m" });
  engine.advanceTo(0);
  assert.throws(() => engine.push("s", { t: 3_600_000 }), { name: "RangeError", code: "too-far-ahead" });
  assert.throws(() => engine.pushAll("s", { t: Float64Array.of(1, 2, 60_003) }), { code: "too-far-ahead" });
  engine.pushAll("s", createTuples(60_000, 120_000));
  engine.advanceTo(500_000);
  engine.push("s", { t: 560_000 });
  assert.deepEqual(formatCounts(reports), ["60000: 1", "120000: 2", "560000: 3"]);
});

test("onRefused takes each rejected tuple, and the rest are accepted", () => {
  const tuples = [
    { t: 5, x: 1 },
    { t: 2, x: 1 },
    { t: 6, x: {} },
    { t: 99, x: 1 },
    { t: 7, x: "text" },
    { t: 4, x: 2 },
  ];
  const pushVariants = [
    (engine) => engine.pushAll("s", tuples),
    (engine) => engine.pushAll("s", { t: Int32Array.from(tuples, ({ t }) => t), x: tuples.map(({ x }) => x) }),
    (engine) => tuples.map((tuple) => engine.push("s", tuple)),
  ];
  for (const pushInput of pushVariants) {
    const { engine, query } = createSubscribedQuery("SELECT sum(x) AS total FROM s");
    const rejections = [];
    const onRefused = ({ code, details }, tuple) => rejections.push([code, details.index, tuple]);
    engine.stream("s", { slack: 1, maxAhead: 10, onRefused });
    pushInput(engine);
    const codes = ["late", "wrong-type", "too-far-ahead", "needs-number"];
    const index = (position) => (pushInput === pushVariants[2] ? undefined : position);
    assert.deepEqual(
      rejections,
      codes.map((code, position) => [code, index(position + 1), tuples[position + 1]]),
    );
    const clone = engine.clone();
    clone.push("s", { t: 0 });
    assert.deepEqual([engine.stats().refused, engine.stats().held, clone.stats().refused], [4, 1, 5]);
    engine.end();
    assert.deepEqual(query.current().rows, [{ total: 3 }]);
  }
});

test("onRefused may push, and an exception from it does not abort the batch", () => {
  const { engine, reports } = createSubscribedQuery(buildCountQuery("ROWS 9"));
  const rejectedCountQuery = engine.query("SELECT count(*) AS n FROM strays");
  const callbackError = new Error("mine");
  engine.stream("s", {
    onRefused() {
      engine.push("strays", {});
      throw callbackError;
    },
  });
  assert.throws(() => engine.pushAll("s", createTuples(5, 1, 2, 6)), callbackError);
  assert.deepEqual([formatCounts(reports), rejectedCountQuery.current().rows], [["5: 1", "6: 2"], [{ n: 2 }]]);
});
