import assert from "node:assert/strict";
import { test } from "node:test";
import { LateTupleError, LimitError, Rolling, rolling } from "sliding-window-lab";

function assertThrowsError(call, type, message) {
  assert.throws(call, (error) => {
    assert.match(error.message, message);
    return error instanceof type;
  });
}

test("both drivers reject bad options by name, and quote the value", () => {
  const sum = { aggregate: "sum" };
  for (const [options, type, message] of [
    [undefined, TypeError, /options must be an object, got undefined/],
    [{ rows: 2 }, TypeError, /aggregate must be one of count, .* got undefined/],
    [{ rows: 2, aggregate: "avg" }, RangeError, /aggregate .* got "avg"/],
    [sum, TypeError, /either rows or range/],
    [{ ...sum, rows: 2, range: 3 }, TypeError, /rows: 2 and range: 3/],
    [{ ...sum, rows: 2, window: 2 }, TypeError, /unknown option "window"/],
    [{ ...sum, rows: "3" }, TypeError, /rows must be a number, got "3"/],
    [{ ...sum, rows: null }, TypeError, /rows .* got null/],
    ...[0, -1, 2.5, Number.NaN, Infinity, 2 ** 24 + 1, 2 ** 32 + 3].map((rows) => [
      { ...sum, rows },
      RangeError,
      new RegExp(`rows .* got ${rows}$`),
    ]),
    [{ ...sum, rows: 2, closed: "left" }, TypeError, /closed is only for .* got "left"/],
    [{ ...sum, range: 2, closed: "none" }, RangeError, /closed .* got "none"/],
    [{ ...sum, range: -1 }, RangeError, /range .* got -1/],
    [{ ...sum, range: "5" }, RangeError, /range .* got "5"/],
    [{ ...sum, range: true }, TypeError, /range .* got true/],
    [{ ...sum, rows: 2, minCount: 3 }, RangeError, /minCount .* 0 to 2, got 3/],
    [{ ...sum, range: 2, minCount: 1.5 }, RangeError, /minCount .* got 1.5/],
    [{ ...sum, rows: 2, p: 0.5 }, TypeError, /p is only for .* got 0.5/],
    [{ aggregate: "quantile", rows: 2 }, TypeError, /p must be a number, got undefined/],
    [{ aggregate: "quantile", rows: 2, p: 95 }, RangeError, /p must be from 0 to 1, got 95/],
    [{ aggregate: "quantile", rows: 2, p: Number.NaN }, RangeError, /p .* got NaN/],
  ]) {
    assertThrowsError(() => rolling([], options), type, message);
    assertThrowsError(() => new Rolling(options), type, message);
  }
  assertThrowsError(() => new Rolling({ ...sum, rows: 2, keys: [] }), TypeError, /unknown option "keys"/);
});

test("rolling rejects bad columns, and leaves out as it was", () => {
  const out = Float64Array.of(7, 7);
  for (const [values, options, type, message] of [
    ["12", {}, TypeError, /values must be an array or a typed array, got "12"/],
    [[1, "2"], {}, TypeError, /values\[1\] .* got "2"/],
    [BigInt64Array.of(1n, 2n), {}, TypeError, /values\[0\] .* got 1n/],
    [[1, 2], { times: undefined }, TypeError, /range needs times/],
    [[1, 2], { times: [1] }, RangeError, /times must be as long as values, 2, got 1/],
    [[1, 2], { times: [1, null] }, TypeError, /times\[1\] .* got null/],
    [[1, 2], { times: Float64Array.of(1, Number.NaN) }, RangeError, /times\[1\] .* got NaN/],
    [[1, 2], { times: [1, Infinity] }, RangeError, /times\[1\] .* got Infinity/],
    [[1, 2], { times: ["2024-02-30", "2024-03-01"] }, RangeError, /times\[0\] .* got "2024-02-30"/],
    [[1, 2], { times: [new Date(0), new Date(Number.NaN)] }, RangeError, /times\[1\] .* got an invalid Date/],
    [[1, 2], { times: [1n, 2] }, TypeError, /mix bigints .* 1n and, at 1, 2/],
    [[1, 2], { times: BigUint64Array.of(1n, 2n ** 63n) }, RangeError, /times\[1\] .* got 9223372036854775808n/],
    [[1, 2], { times: [1n, 2n], range: 0.5 }, RangeError, /range must be whole .* got 0.5/],
    [[1, 2], { keys: ["a"] }, RangeError, /keys must be as long as values, 2, got 1/],
    [[1, 2], { keys: ["a", {}] }, TypeError, /keys\[1\] must be a string or a number/],
    [[1, 2], { out: [0, 0] }, TypeError, /out must be a Float64Array, got an array/],
    [[1, 2], { out: new Float64Array(3) }, RangeError, /out must be as long as values, 2, got 3/],
  ]) {
    assertThrowsError(
      () => rolling(values, { aggregate: "sum", range: 5, times: [1, 2], out, ...options }),
      type,
      message,
    );
    assert.deepEqual([...out], [7, 7]);
  }
});

test("a rejected push changes nothing", () => {
  const sum = new Rolling({ aggregate: "sum", range: 5 });
  sum.push(1, 10);
  assertThrowsError(() => sum.push("2", 11), TypeError, /value .* got "2"/);
  assertThrowsError(() => sum.push(2), TypeError, /time .* got undefined/);
  assertThrowsError(() => sum.push(2, Number.NaN), RangeError, /time .* got NaN/);
  assertThrowsError(() => sum.push(2, 99n), TypeError, /99n after 10/);
  assertThrowsError(() => sum.push(2, 9), LateTupleError, /9 is before the last time, 10/);
  assert.equal(sum.push(2, 10), 3);

  const fractionalWindow = new Rolling({ aggregate: "sum", range: 0.5 });
  assertThrowsError(() => fractionalWindow.push(1, 1n), RangeError, /range must be whole/);
  assert.equal(fractionalWindow.push(2, 1), 2);
});

test("use after dispose is rejected", () => {
  for (const frameOptions of [{ rows: 1 }, { range: 1 }]) {
    const window = new Rolling({ aggregate: "max", ...frameOptions });
    window.push(1, 1);
    window.dispose();
    window.dispose();
    for (const operation of [() => window.push(1, 2), () => window.length]) {
      assertThrowsError(operation, TypeError, /disposed/);
    }
  }
});

test("an input too large for WebAssembly's memory is rejected, and the next call works", () => {
  const column = new Float64Array(60_000_000);
  assertThrowsError(
    () => rolling(column, { aggregate: "sum", range: 1, times: column, out: column }),
    LimitError,
    /memory/,
  );
  assert.deepEqual([...rolling([1, 2], { aggregate: "sum", rows: 2 })], [1, 3]);
});

test("empty keys of bigints are as good as any other empty list", () => {
  assert.equal(rolling([], { aggregate: "sum", rows: 2, keys: new BigInt64Array(0) }).length, 0);
});
