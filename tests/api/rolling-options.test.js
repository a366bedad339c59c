import assert from "node:assert/strict";
import { test } from "node:test";
import { LateTupleError, Rolling, rolling } from "sliding-window-lab";
import { createRandom } from "../support/random.js";

const sumOptions = { aggregate: "sum" };
const computeSums = (values, options) => [...rolling(values, { ...sumOptions, ...options })];

test("rows of objects give what their columns give, by name or by function", () => {
  const random = createRandom(4);
  const rows = Array.from({ length: 500 }, () => ({
    date: new Date(random.int(0, 300) * 1000),
    symbol: random.pick(["a", "b", "1", 1, "__proto__", undefined]),
    close: random.pick([null, random.next(), random.next()]),
  }));
  const [values, times, keys] = ["close", "date", "symbol"].map((name) => rows.map((row) => row[name]));
  for (const frameOptions of [{ rows: 5 }, { range: "20s" }]) {
    const expected = computeSums(values, { ...frameOptions, times, keys });
    assert.deepEqual(computeSums(rows, { ...frameOptions, value: "close", times: "date", keys: "symbol" }), expected);
    assert.deepEqual(
      computeSums(rows, { ...frameOptions, value: (row) => row.close, times: (_, index) => times[index], keys }),
      expected,
    );
  }
  assert.deepEqual(computeSums([[1], [2]], { rows: 2, value: ([first]) => first }), [1, 3]);
  assert.deepEqual(computeSums([{}, { x: 2 }], { rows: 2, value: "x" }), [Number.NaN, 2]);
  assert.deepEqual(computeSums([], { range: 2, value: "x", times: "t", keys: "k" }), []);
});

test("text keys keep their own windows however often they repeat", () => {
  const random = createRandom(5);
  const names = ["1", 1, "", null, "__proto__", "constructor", "4294967295", "-0", 0];
  // New keys go on arriving after the first have begun to repeat.
  const keys = Array.from({ length: 20_000 }, (_, row) =>
    random.chance(0.01) ? `new ${row >> 8}` : random.pick(names),
  );
  const countsByKey = new Map();
  const expected = keys.map((key) => countsByKey.set(key, (countsByKey.get(key) ?? 0) + 1).get(key));
  assert.deepEqual(computeSums(new Uint8Array(keys.length).fill(1), { rows: keys.length, keys }), expected);
});

test("a list of aggregates gives each one's own results, and leaves the values alone", () => {
  const aggregate = ["stddev", "count", "quantile", "median", "last", "count"];
  const numbers = Array.from({ length: 9000 }, (_, row) => (row % 11 ? (row * 7919) % 101 : Number.NaN));
  const times = numbers.map((_, row) => (row * 31) % 997);
  for (const values of [numbers, Float64Array.from(numbers)]) {
    for (const window of [
      { rows: 9, center: true },
      { rows: 9, times },
      { range: 3, times, minCount: 30 },
    ]) {
      const results = rolling(values, { ...window, aggregate, p: 0.9, ddof: 0 });
      assert.deepEqual(Object.keys(results), aggregate.slice(0, -1));
      for (const name of aggregate) {
        const aggregateOptions = { stddev: { ddof: 0 }, quantile: { p: 0.9 } }[name];
        assert.deepEqual([...results[name]], [...rolling(values, { ...window, aggregate: name, ...aggregateOptions })]);
      }
      assert.deepEqual([...values], numbers);
    }
  }
});

test("a centred window may be written over its values, and may be wider than them", () => {
  const values = Float64Array.from({ length: 10_000 }, (_, row) => row % 13);
  const expected = computeSums(values, { rows: 101, center: true });
  assert.deepEqual(computeSums(values, { rows: 101, center: true, out: values }), expected);
  assert.deepEqual(computeSums([1, 2, 4], { rows: 2 ** 24, center: true }), [7, 7, 7]);
  const wideResults = rolling(new Uint8Array(300_000).fill(1), { ...sumOptions, rows: 290_001, center: true });
  assert.deepEqual([wideResults[0], wideResults[150_000], wideResults.at(-1)], [145_001, 290_001, 145_001]);
});

test("ISO times 60 ns apart are three times, in any year", () => {
  for (const day of ["0000-01-01", "1969-12-31", "2024-03-01", "9999-12-31"]) {
    const times = ["000", "060", "120"].map((digits) => `${day}T23:59:59.999999${digits}Z`);
    assert.deepEqual(computeSums([1, 2, 4], { range: 0, times }), [1, 2, 4]);
    assert.deepEqual(computeSums([4, 2, 1], { range: "60ns", times: times.toReversed() }), [6, 3, 1]);
    const window = new Rolling({ ...sumOptions, range: "60ns" });
    assert.deepEqual(
      times.map((time, row) => window.push(2 ** row, time)),
      [1, 3, 6],
    );
    assert.throws(() => window.push(1, times[1]), LateTupleError);
  }
});

test("a range with a unit needs timeUnit unless times are dates or Unix milliseconds or nanoseconds", () => {
  for (const [first, timeUnit, second] of [
    [0, "s", 1],
    [946_684_800, "s", 1],
    [1.7e9, "s", 1],
    [1.7e15, "us", 1e6],
    [1.7e18, "ns", 1e9],
  ]) {
    const [options, times] = [{ ...sumOptions, range: "5s" }, [first, first + 5 * second, first + 6 * second]];
    const expectedError = { name: "RangeError", code: "time-unit-needed", message: /timeUnit/ };
    assert.throws(() => rolling([1, 2, 4], { ...options, times }), expectedError);
    assert.deepEqual(computeSums([1, 2, 4], { ...options, times, timeUnit }), [1, 3, 6]);
    assert.deepEqual(computeSums([1, 2, 4], { range: 5 * second, times }), [1, 3, 6]);
    const window = new Rolling(options);
    assert.throws(() => window.push(1, first), expectedError);
    assert.throws(() => window.advanceTo(first), expectedError);
    assert.equal(window.push(2, 1.7e12), 2);
  }
  assert.deepEqual(computeSums([1, 2], { range: "5s", times: [new Date(1.7e9), new Date(1.7e9 + 5000)] }), [1, 3]);
});

test("advanceTo lets values expire, and leaves its time open", () => {
  const count = new Rolling({ range: 10, aggregate: "count" });
  assert.equal(count.value, 0);
  count.push(1, 0);
  count.push(1, 5);
  assert.deepEqual(
    [10, 11, 11].map((time) => count.advanceTo(time)),
    [2, 1, 1],
  );
  assert.deepEqual([count.push(1, 11), count.advanceTo(99), count.value, count.length], [2, 0, 0, 0]);
  // A timer may run behind the data's own times, as with the engine's advanceTo.
  assert.deepEqual([count.push(1, 99), count.advanceTo(5)], [1, 1]);
  assert.throws(() => count.advanceTo(5n), { code: "mixed-times" });
  assert.throws(() => count.push(1, 98), { name: "LateTupleError", code: "late-value", time: 98, clock: 99 });
  assert.throws(() => count.advanceTo(), TypeError);

  const leftClosedWindow = new Rolling({ ...sumOptions, range: 10, closed: "left" });
  assert.deepEqual(
    [leftClosedWindow.push(3, 1), leftClosedWindow.advanceTo(1), leftClosedWindow.advanceTo(2)],
    [Number.NaN, Number.NaN, 3],
  );

  const rows = new Rolling({ ...sumOptions, rows: 2 });
  assert.deepEqual([rows.value, rows.push(3), rows.advanceTo(1e6)], [Number.NaN, 3, 3]);
  rows.dispose();
  assert.throws(() => rows.value, { code: "disposed" });
  assert.throws(() => rows.advanceTo(1), { code: "disposed" });
});

test("each error has a code, and names what to change", () => {
  const rows = [
    { x: 1, t: 1 },
    { x: "2", t: "noon" },
  ];
  for (const [values, options, code, message] of [
    [rows, { value: "y" }, "no-such-field", /value is "y", but no row has that field; the first has x, t/],
    [rows, { value: () => 1, keys: "k" }, "no-such-field", /keys is "k"/],
    [rows, { value: "x" }, "wrong-type", /values\[1\]\.x must be a number, null or undefined, got "2"/],
    [rows, { value: (row) => row.x }, "wrong-type", /value\(values\[1\]\) must be/],
    [rows, { value: () => 1, times: "t" }, "not-a-time", /values\[1\]\.t must be .* got "noon"/],
    [rows, { value: 0 }, "wrong-type", /value must be a field's name or a function, got 0/],
    [rows, {}, "wrong-type", /values\[0\] must be a number/],
    [[{ x: 1 }, null], { value: "x" }, "wrong-type", /values\[1\] must be an object, got null/],
    [[1], { times: "t" }, "wrong-type", /times must be an array/],
    [[1], { center: 1 }, "wrong-type", /center must be true or false/],
    [[1], { aggregate: [] }, "wrong-type", /aggregate must be one of/],
    [[1], { aggregate: ["sum", "avg"] }, "unknown-aggregate", /got "avg"/],
    [[1], { aggregate: ["sum"], out: new Float64Array(1) }, "option-out-of-place", /out is only for/],
    [[1], { ddof: 0 }, "option-out-of-place", /ddof is only for/],
    [[1], { aggregate: "stddev", ddof: 2 }, "whole-number", /ddof .* 0 to 1, got 2/],
    [[1], { timeUnit: "sec" }, "unknown-time-unit", /got "sec"/],
    [[1, 2], { times: [1, new Date(0)], timeUnit: "s" }, "dates-with-time-unit", /timeUnit/],
  ]) {
    assert.throws(() => rolling(values, { ...sumOptions, rows: 2, ...options }), { code, message });
  }
});
