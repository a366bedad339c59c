import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine, LateTupleError } from "sliding-window-lab";
import { createSubscribedQuery, queryRows } from "../support/engine.js";

const createTuples = (...times) => times.map((t) => ({ t }));
const getCounts = (reports) => reports.map(({ time, rows }) => [time, rows[0].n]);
const buildCountQuery = (window) => `SELECT count(*) AS n FROM s [${window}]`;

test("edges and ticks are exact for decimals and for bigints", () => {
  assert.deepEqual(queryRows(buildCountQuery("RANGE 0.1"), createTuples(0.3, 0.4)), [{ n: 2 }]);
  assert.deepEqual(queryRows(buildCountQuery("RANGE 0.1"), createTuples(0.7, 0.8), { closed: "right" }), [{ n: 1 }]);
  const decimalCase = createSubscribedQuery(buildCountQuery("TUMBLE 0.1"));
  decimalCase.engine.pushAll("s", createTuples(0.1, 0.2, 0.3, 0.3, 0.6));
  assert.deepEqual(getCounts(decimalCase.reports), [
    [0.2, 1],
    [0.3, 1],
    [0.4, 2],
    [0.5, 0],
  ]);

  const start = 1_700_000_000_000_000_001n;
  const { engine, reports } = createSubscribedQuery(buildCountQuery("RANGE 1 SECOND"));
  engine.pushAll("s", { t: BigInt64Array.of(start, start + 1_000_000_000n, start + 1_000_000_001n) });
  assert.deepEqual(getCounts(reports), [
    [start, 1],
    [start + 1_000_000_000n, 2],
    [start + 1_000_000_001n, 2],
  ]);
});

test("dates and ISO text come back as dates", () => {
  const { engine, reports } = createSubscribedQuery(buildCountQuery("RANGE 1 MINUTE SLIDE 1 MINUTE"), {
    origin: "2024-01-01T00:00:30",
  });
  engine.pushAll(
    "s",
    createTuples("2024-01-01T08:00:10+08:00", new Date("2024-01-01T00:00:20Z"), "2024-01-01T00:00:40"),
  );
  engine.advanceTo("2024-01-01T00:01:30Z");
  assert.deepEqual(getCounts(reports), [
    [new Date("2024-01-01T00:00:30Z"), 2],
    [new Date("2024-01-01T00:01:30Z"), 1],
  ]);
});

test("a stream may name its time field, count arrivals, or have no time", () => {
  const namedFieldCase = createSubscribedQuery(buildCountQuery("RANGE 5"));
  namedFieldCase.engine.stream("s", { time: "when" });
  namedFieldCase.engine.pushAll("s", { when: [-10, -5, 1] });
  assert.deepEqual(getCounts(namedFieldCase.reports), [
    [-10, 1],
    [-5, 2],
    [1, 1],
  ]);
  assert.throws(() => namedFieldCase.engine.push("s", { t: 2 }), /no time in its field "when"/);
  assert.throws(() => namedFieldCase.engine.stream("s", { time: "t" }), /cannot change/);

  const arrivalCountCase = createSubscribedQuery(buildCountQuery("RANGE 1"));
  arrivalCountCase.engine.stream("s", { time: null });
  arrivalCountCase.engine.pushAll("s", [{}, { t: "ignored" }, {}]);
  assert.deepEqual(getCounts(arrivalCountCase.reports), [
    [1, 1],
    [2, 2],
    [3, 2],
  ]);

  const untimedCase = createSubscribedQuery(buildCountQuery("ROWS 2"));
  untimedCase.engine.push("s", {});
  assert.deepEqual(getCounts(untimedCase.reports), [[null, 1]]);
});

test("a late tuple is rejected with both times, and changes nothing", () => {
  const { engine, reports } = createSubscribedQuery(buildCountQuery("RANGE 5"));
  engine.push("other", { t: 10 });
  assert.throws(() => engine.push("s", { t: 9 }), { name: "LateTupleError", message: /time 9 .* at 10/ });
  assert.throws(() => engine.pushAll("s", createTuples(11, 13, 12)), {
    name: "LateTupleError",
    message: /tuples\[2\].* 12 .* 13/,
  });
  engine.push("s", { t: 10 });
  engine.advanceTo(10);
  engine.advanceTo(3);
  assert.throws(() => engine.push("s", { t: 10 }), LateTupleError);
  assert.deepEqual([getCounts(reports), engine.time], [[[10, 1]], 10]);
});

test("the watermark trails the newest time by the largest slack", () => {
  const { engine, reports } = createSubscribedQuery(buildCountQuery("RANGE UNBOUNDED"), {}, { timeUnit: "ms" });
  engine.stream("other", { slack: "3ms" });
  engine.pushAll("s", createTuples(5, 3, 7));
  assert.deepEqual([getCounts(reports), engine.time, engine.stats().tuples], [[[3, 1]], 4, 2]);
  assert.throws(() => engine.push("s", { t: 3.5 }), LateTupleError);
  const laterQuery = engine.query(buildCountQuery("RANGE UNBOUNDED"));
  engine.push("s", { t: 4.5 });
  engine.advanceTo(7);
  assert.deepEqual(getCounts(reports), [
    [3, 1],
    [4.5, 2],
    [5, 3],
    [7, 4],
  ]);
  assert.deepEqual(laterQuery.current().rows, [{ n: 1 }]);
});

test("a long gap costs one report", () => {
  const { engine, reports } = createSubscribedQuery(buildCountQuery("TUMBLE 1"));
  engine.pushAll("s", createTuples(0, 1e15));
  engine.advanceTo(1e300);
  assert.deepEqual(getCounts(reports), [
    [1, 1],
    [2, 0],
    [1e15 + 1, 1],
    [1e15 + 2, 0],
  ]);
});

test("bigint times mix with no others, and need whole durations", () => {
  const engine = new Engine();
  const fractionalQuery = engine.query(buildCountQuery("RANGE 0.5"));
  assert.throws(() => engine.push("s", { t: 1n }), /RANGE must be whole/);
  fractionalQuery.dispose();
  assert.throws(() => engine.pushAll("s", createTuples(1, 2n)), /all be bigints, or none/);
  engine.push("s", { t: 1n });
  assert.throws(() => engine.advanceTo(2), /all be bigints, or none/);
  assert.throws(() => engine.query(buildCountQuery("TUMBLE 5"), { origin: 2 }), /origin/);
  assert.throws(() => engine.stream("r", { slack: 0.5 }), /slack must be whole/);
  assert.throws(() => engine.push("s", { t: 2n ** 63n }), RangeError);
});

test("ticks end where times do", () => {
  const { engine, reports } = createSubscribedQuery(buildCountQuery("TUMBLE 10"));
  engine.pushAll("s", createTuples(2n ** 63n - 15n, 2n ** 63n - 1n));
  engine.advanceTo(2n ** 63n - 1n);
  assert.deepEqual(getCounts(reports), [[2n ** 63n - 8n, 1]]);
});
