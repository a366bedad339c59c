import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine } from "sliding-window-lab";
import { createSubscribedQuery } from "../support/engine.js";

const TUPLES = [1, 2, 3].map((t) => ({ t, value: t }));
const SUM_QUERY = "SELECT sum(value) AS x FROM s [ROWS 2]";
const getSums = (reports) => reports.map(({ rows }) => rows[0].x);

const PUSH_VARIANTS = {
  push: (engine) => TUPLES.map((tuple) => engine.push("s", tuple)),
  pushAll: (engine) => engine.pushAll("s", TUPLES),
};

for (const [name, pushInput] of Object.entries(PUSH_VARIANTS)) {
  test(`${name}: a subscriber sees the engine as of its report`, () => {
    const { engine, query, reports } = createSubscribedQuery(SUM_QUERY);
    const polledReports = [];
    query.subscribe(() => polledReports.push(query.current()));
    pushInput(engine);
    assert.deepEqual([getSums(reports), polledReports], [[1, 3, 5], reports]);
  });

  test(`${name}: a subscriber may push, and every subscriber receives reports in order`, () => {
    const engine = new Engine();
    const received = [];
    const sumQuery = engine.query(SUM_QUERY);
    sumQuery.subscribe(({ time, rows }) => engine.pushAll("sums", [{ t: time, ...rows[0] }]));
    sumQuery.subscribe(({ rows }) => received.push(`sum ${rows[0].x}`));
    engine.query("SELECT sum(x) AS x FROM sums").subscribe(({ rows }) => received.push(`total ${rows[0].x}`));
    pushInput(engine);
    assert.deepEqual(received, ["sum 1", "total 1", "sum 3", "total 4", "sum 5", "total 9"]);
  });

  test(`${name}: a subscriber may subscribe, unsubscribe and dispose`, () => {
    const { engine, query, reports } = createSubscribedQuery(SUM_QUERY);
    const laterReports = [];
    const unsubscribe = query.subscribe(() => {
      unsubscribe();
      unsubscribeThird();
      query.subscribe((report) => {
        laterReports.push(report);
        query.dispose();
      });
    });
    const unsubscribeThird = query.subscribe(() => assert.fail("it was unsubscribed"));
    pushInput(engine);
    assert.deepEqual([getSums(reports), getSums(laterReports), engine.stats().tuples], [[1, 3], [3], 0]);
  });
}

test("a subscriber may dispose of the engine in the middle of a batch", () => {
  const { engine, query, reports } = createSubscribedQuery(SUM_QUERY);
  query.subscribe(() => engine.dispose());
  engine.pushAll("s", TUPLES);
  assert.deepEqual(getSums(reports), [1]);
  for (const call of [
    () => engine.push("s", {}),
    () => engine.stats(),
    () => query.current(),
    () => engine.query(SUM_QUERY),
  ]) {
    assert.throws(call, /disposed/);
  }
  query.dispose();
});

test("calls from inside a batch cannot make the rest of it late", () => {
  const { engine, query, reports } = createSubscribedQuery("SELECT sum(value) AS x FROM s [RANGE 10]");
  const unsubscribe = query.subscribe(() => {
    unsubscribe();
    engine.push("s", { t: 2.5, value: 100 });
    engine.advanceTo(12);
  });
  engine.pushAll("s", TUPLES);
  assert.deepEqual(
    reports.map(({ time, rows }) => [time, rows[0].x]),
    [
      [1, 1],
      [2, 3],
      [2.5, 103],
      [3, 106],
      [12, 105],
    ],
  );
});

test("a subscriber finds no more of a batch accepted than it takes to cause its report", () => {
  for (const [window, slack] of [
    ["ROWS 1", 50],
    ["TUMBLE 40", 0],
    ["SESSION 3", 0],
  ]) {
    const [batchWatermarks, singleWatermarks] = [true, false].map((isBatch) => {
      const engine = new Engine();
      const watermarks = [];
      engine.stream("r", { slack });
      engine.query(`SELECT count(*) FROM ${slack ? "s" : "r"} [${window}]`).subscribe(() => {
        assert.throws(
          () => engine.push("other", { t: -1000 }),
          ({ clock }) => watermarks.push(clock) > 0,
        );
      });
      engine.pushAll("r", { t: Array.from({ length: 100 }, () => 0) });
      engine.push("s", { t: 0 });
      const tuples = Array.from({ length: 100 }, (_, index) => ({ t: 10 + index + 5 * Math.floor(index / 20) }));
      if (isBatch) engine.pushAll("r", tuples);
      else for (const tuple of tuples) engine.push("r", tuple);
      return watermarks;
    });
    assert.deepEqual([batchWatermarks, singleWatermarks.length > 0], [singleWatermarks, true], window);
  }
});

test("a subscriber that throws or mutates its rows does not affect the others", () => {
  const engine = new Engine();
  const [query, reports] = [engine.query(SUM_QUERY), []];
  const subscriberError = new Error("mine");
  query.subscribe(({ rows }) => {
    rows[0].x = 0;
    throw subscriberError;
  });
  query.subscribe((report) => reports.push(report));
  assert.throws(() => engine.pushAll("s", TUPLES), subscriberError);
  assert.deepEqual(getSums(reports), [1, 3, 5]);
  query.subscribe(() => assert.fail("also mine"));
  assert.throws(
    () => engine.push("s", { t: 4, value: 4 }),
    (error) => error.errors.length === 2,
  );
  assert.deepEqual(getSums(reports), [1, 3, 5, 7]);
});

test("a getter that calls an engine disturbs no tuple", () => {
  const { engine, query } = createSubscribedQuery("SELECT a, b FROM s");
  const tuple = {
    a: 1,
    get b() {
      engine.push("s", { a: 3, b: 4 });
      return 2;
    },
  };
  engine.push("s", tuple);
  assert.deepEqual(query.current().rows, [
    { a: 3, b: 4 },
    { a: 1, b: 2 },
  ]);
});

test("an observer receives enter, expire, match and report events", () => {
  const engine = new Engine();
  const { id: query } = engine.query("SELECT value FROM s [ROWS 1] WHERE value > 1");
  engine.push("s", { t: 1, value: 2 });
  const events = [];
  const unsubscribe = engine.observe((event) => events.push(event));
  engine.push("s", { t: 2, value: 3 });
  unsubscribe();
  engine.push("s", { t: 3, value: 0 });
  assert.deepEqual(events, [
    { type: "arrive", tuple: 1, stream: "s", time: 2 },
    { type: "expire", query, window: 0, tuple: 0 },
    { type: "unmatch", query, tuples: [0] },
    { type: "enter", query, window: 0, tuple: 1 },
    { type: "match", query, tuples: [1] },
    { type: "report", query, time: 2, rows: [{ value: 3 }] },
  ]);
});
