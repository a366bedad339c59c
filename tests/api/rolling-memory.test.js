import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryUsage, Rolling, rolling } from "sliding-window-lab";

/** Repeats `call` until it throws an out-of-memory LimitError, and returns the number of successful calls. */
function repeatUntilOutOfMemory(call) {
  let count = 0;
  assert.throws(
    () => {
      for (; ; count++) call(count);
    },
    { name: "LimitError", message: /memory/ },
  );
  return count;
}

test("with its memory full, Rolling rejects a push and loses nothing", () => {
  const median = new Rolling({ range: 1e9, aggregate: "median" });
  const fillers = [];
  for (const rows of [2 ** 22, 2 ** 16, 2 ** 10]) {
    repeatUntilOutOfMemory(() => {
      const filler = new Rolling({ rows, aggregate: "variance" });
      fillers.push(filler);
      for (let row = 0; row < rows; row++) filler.push(1);
    });
  }
  assert.ok(memoryUsage().live > 2 ** 31 - 2 ** 16);
  const pushedCount = repeatUntilOutOfMemory(() => median.push(5, 1));
  assert.throws(() => rolling(new Float64Array(100_000), { rows: 50_000, aggregate: "median" }), {
    code: "too-many-values",
  });
  assert.equal(median.length, pushedCount);
  for (const filler of fillers) filler.dispose();
  assert.deepEqual([median.push(5, 2), median.length], [5, pushedCount + 1]);
});
