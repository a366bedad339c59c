// Inputs that would give a wrong result silently if they were not errors.

import assert from "node:assert/strict";
import { test } from "node:test";
import { CircularWindow, Engine, Rolling, rolling, VectorWindow } from "sliding-window-lab";
import { createSubscribedQuery, queryRows } from "../support/engine.js";

const unitError = { name: "RangeError", code: "time-unit-needed", message: /timeUnit/ };

test("the unit of times is never guessed", () => {
  const sum = (times, range, timeUnit) => [...rolling([1, 2, 4], { aggregate: "sum", range, times, timeUnit })];
  for (const [times, range, timeUnit] of [
    [[0n, 36_000n, 72_000n].map((offset) => 1_700_000_000_000n + offset), "1m", "ms"],
    [[0, 50_000, 100_000].map((offset) => 946_684_800 + offset), "1d", "s"],
    [[0, 0.6, 1.2], "1s", "s"],
  ]) {
    assert.throws(() => sum(times, range), unitError);
    assert.deepEqual(sum(times, range, timeUnit), [1, 3, 6]);
  }
  assert.deepEqual(sum([1e11, 1e11 + 600, 1e11 + 1200], "1s"), [1, 3, 6]);
  assert.deepEqual(
    sum(
      [0n, 600_000_000n, 1_200_000_000n].map((offset) => 10n ** 17n + offset),
      "1s",
    ),
    [1, 3, 6],
  );

  assert.throws(() => queryRows("SELECT count(*) FROM s [RANGE 1 SECOND]", { t: [0, 0.6, 1.2] }), unitError);
  const engine = new Engine();
  engine.stream("s", { slack: "2s" });
  engine.query("SELECT count(*) FROM s [RANGE 5]");
  assert.throws(() => engine.push("s", { t: 10 }), unitError);
});

test("comparing with a constant of another type is an error that shows the right form", () => {
  const filter = (condition, x) => queryRows(`SELECT count(*) AS n FROM s WHERE ${condition}`, [{ x }])[0].n;
  const date = new Date("2014-06-01");
  for (const [condition, value, message] of [
    ["x = TRUE", "true", /'text'/],
    ["x = 700000000000000011", "700000000000000011", /'text'/],
    ["'1' <> x", 1, /1\.5/],
    ["x NOT IN (1, 2)", "1", /'text'/],
    ["x = 1", true, /TRUE/],
    ["CASE x WHEN 'a' THEN TRUE ELSE FALSE END", 1, /1\.5/],
    ["x > 2013-01-01", date, /'2013-01-01'/],
    ["x BETWEEN 2013 AND 2015", date, /'2013-01-01'/],
    ["x = 'June'", date, /'2013-01-01'/],
  ]) {
    assert.throws(() => filter(condition, value), { name: "TypeError", code: "cannot-compare", message }, condition);
    assert.equal(filter(condition, null), 0, condition);
  }
  assert.equal(filter("x > '2013-01-01' AND x > 100000000000", date), 1);
  assert.equal(filter("x IN ('a', NULL)", "a"), 1);
  assert.deepEqual(queryRows("SELECT a = b AS isEqual FROM s", [{ a: 1, b: "1" }]), [{ isEqual: false }]);
  assert.throws(() => new Engine().query("SELECT count(*) FROM s HAVING count(*) = '0'"), { code: "not-comparable" });
});

test("a window's bound is compared with a constant as a time is", () => {
  const countRows = (condition, times) => {
    const { engine, reports } = createSubscribedQuery(`SELECT count(*) FROM s [TUMBLE 86400000] HAVING ${condition}`);
    engine.pushAll("s", { t: times });
    engine.end();
    return reports.flatMap(({ rows }) => rows).length;
  };
  const dates = [new Date("2012-06-01"), new Date("2014-06-01")];
  for (const condition of ["window_start > 2013-01-01", "2015 > window_end", "window_end BETWEEN 2013 AND 2015"])
    assert.throws(() => countRows(condition, dates), { code: "cannot-compare", message: /'2013-01-01'/ }, condition);
  assert.equal(countRows("window_start > '2013-01-01'", dates), 1);
  assert.equal(countRows("window_end - window_start = 86400000 AND count(*) > 0", dates), 2);
  assert.equal(countRows("window_start > 2015", [0, 86_400_000]), 1);
});

test("a push of several values is an error, and changes nothing", () => {
  for (const Window of [CircularWindow, VectorWindow]) {
    const window = new Window(3);
    assert.throws(() => window.push(4, 5, 6), { name: "TypeError", message: /pushAll/ });
    assert.throws(() => window.push(4, 5), { name: "TypeError", message: /pushAll/ });
    assert.throws(() => window.step(4, 5), { code: "extra-argument" });
    assert.throws(() => window.pushAll([4], [5]), { code: "extra-argument" });
    assert.throws(() => window.pushAll(Promise.resolve([4])), { code: "unread-input", message: /await values/ });
    [1, 2].forEach(window.push, window);
    assert.deepEqual(window.toArray(), [1, 2]);
  }
  const sum = new Rolling({ rows: 3, aggregate: "sum" });
  assert.throws(() => sum.push(4, 5, 6), { name: "TypeError", code: "extra-argument" });
  assert.equal(sum.length, 0);
});
