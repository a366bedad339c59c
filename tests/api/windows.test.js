import assert from "node:assert/strict";
import { test } from "node:test";
import { CircularWindow, memoryUsage, VectorWindow } from "sliding-window-lab";
import { createRandom } from "../support/random.js";

const getState = (window) => ({ head: window.head, length: window.length, slots: window.slots(), cost: window.cost });

test("a ring overwrites one slot, and a vector shifts", () => {
  const [ring, vector] = [new CircularWindow(3), new VectorWindow(3)];
  for (const window of [ring, vector]) {
    window.push(7);
    assert.deepEqual(window.slots(), [7, null, null]);
    window.pushAll([1, 4, 9]);
    assert.deepEqual(
      [window.toArray(), [...window], window.at(-1), window.at(3)],
      [[1, 4, 9], [1, 4, 9], 9, undefined],
    );
  }
  assert.deepEqual(getState(ring), { head: 1, length: 3, slots: [9, 1, 4], cost: { writes: 4, moves: 0 } });
  assert.deepEqual(getState(vector), { head: 2, length: 3, slots: [1, 4, 9], cost: { writes: 4, moves: 2 } });
  assert.deepEqual(ring.step(5), [
    { type: "evict", slot: 1, value: 1 },
    { type: "write", slot: 1, value: 5 },
    { type: "advance", head: 2, length: 3 },
  ]);
  assert.deepEqual(vector.step(5), [
    { type: "evict", slot: 0, value: 1 },
    { type: "move", from: 1, to: 0, count: 2 },
    { type: "write", slot: 2, value: 5 },
    { type: "advance", head: 2, length: 3 },
  ]);
});

for (const [name, Window] of Object.entries({ CircularWindow, VectorWindow })) {
  test(`${name} matches a list and the formulas, however it is fed and read`, () => {
    const random = createRandom(1);
    for (const w of [1, 2, 3, 16, 255, 256, 257, 1000]) {
      const [window, pushedValues] = [new Window(w), []];
      for (let round = 0; round < 60; round++) {
        const values = Array.from({ length: random.pick([0, 1, 2, 255, 256, 257, 700, 9000]) }, () =>
          random.int(-99, 99),
        );
        const pushMode = random.int(0, 3);
        if (pushMode === 0) window.pushAll(random.pick([Array, Float64Array, Int8Array]).from(values));
        else for (const value of values) pushMode === 1 && values.length < 3 ? window.step(value) : window.push(value);
        pushedValues.push(...values);
        if (random.chance(0.4)) continue;
        const n = pushedValues.length;
        const [head, moves] =
          Window === CircularWindow ? [n % w, 0] : [Math.min(n, w - 1), Math.max(0, n - w) * (w - 1)];
        const checks = [
          () => assert.equal(window.head, head),
          () => assert.equal(window.length, Math.min(n, w)),
          () => assert.deepEqual(window.cost, { writes: n, moves }),
          () => assert.equal(window.at(-1), pushedValues.at(-1)),
          () => assert.deepEqual(window.toArray(), pushedValues.slice(-w)),
          () => assert.deepEqual([...window.clone()], pushedValues.slice(-w)),
        ];
        random.pick(checks)();
        for (const check of checks) check();
      }
    }
  });

  test(`${name} rejects bad input, and is unchanged by it`, () => {
    for (const [width, formattedValue] of [
      ["3", '"3"'],
      [3n, "3n"],
      [null, "null"],
      [undefined, "undefined"],
    ]) {
      assert.throws(() => new Window(width), {
        name: "TypeError",
        message: `width must be a number, got ${formattedValue}`,
      });
    }
    for (const width of [0, -1, 2.5, 2 ** 24 + 1, 2 ** 32 + 3, Number.NaN, Infinity]) {
      const message = `width must be a whole number from 1 to 16777216, got ${width}`;
      assert.throws(() => new Window(width), { name: "RangeError", message });
    }
    assert.equal(new Window(2 ** 24).width, 2 ** 24);

    const window = new Window(2);
    window.pushAll([1, Number.NaN, -Infinity]);
    const initialState = getState(window);
    for (const value of ["3", null, undefined, 1n, {}, true]) {
      assert.throws(() => window.push(value), TypeError);
      assert.throws(() => window.step(value), TypeError);
      assert.throws(() => window.pushAll([1, value]), /values\[1\] must be a number/);
      assert.throws(() => window.pushAll(value), TypeError);
      assert.throws(() => window.at(value), TypeError);
    }
    assert.throws(() => window.pushAll(new BigInt64Array(1)), TypeError);
    window.pushAll(new BigInt64Array(0));
    assert.throws(() => window.at(0.5), RangeError);
    assert.deepEqual(getState(window), initialState);
  });

  test(`${name} frees its memory on dispose, and then rejects calls`, () => {
    const { live } = memoryUsage();
    const window = new Window(100_000);
    window.pushAll(new Float64Array(100_000));
    assert.ok(memoryUsage().live >= live + 800_000);
    window[Symbol.dispose]();
    window.dispose();
    assert.ok(memoryUsage().live < live + 100_000);
    for (const call of [() => window.push(1), () => window.length, () => window.toArray(), () => window.pushAll([])]) {
      assert.throws(call, /disposed/);
    }
  });
}

test("at and length see queued values, also after wasm memory has grown", () => {
  for (const Window of [CircularWindow, VectorWindow]) {
    for (const width of [1, 7, 1500]) {
      using window = new Window(width);
      for (let value = 0; value < 3000; value++) {
        window.push(value);
        if (value === 2000) new CircularWindow(2 ** 20).pushAll(new Float64Array(2 ** 20));
        const length = Math.min(value + 1, width);
        const index = value % length;
        assert.deepEqual([window.length, window.at(index), window.at(-1)], [length, value + 1 - length + index, value]);
      }
    }
  }
});
