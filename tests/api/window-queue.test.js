import assert from "node:assert/strict";
import { test } from "node:test";
import { CircularWindow, VectorWindow } from "sliding-window-lab";
import { createRandom } from "../support/random.js";

test("no reader can tell that pushes are queued", () => {
  for (let seed = 0; seed < 40; seed++) {
    const random = createRandom(seed);
    const width = random.pick([1, 2, 7, 100, 3000]);
    const window = new (seed % 2 ? CircularWindow : VectorWindow)(width);
    const pushedValues = [];
    const generateValue = () =>
      pushedValues[pushedValues.push(random.pick([pushedValues.length, random.next(), -0, Number.NaN])) - 1];
    for (let round = 0; round < 25; round++) {
      for (let count = random.pick([0, 1, 2, 15, 16, 17, 160, 161, 2500]); count > 0; count--)
        window.push(generateValue());
      random.pick([
        () => window.pushAll([generateValue(), generateValue()]),
        () => window.step(generateValue()),
        () => assert.throws(() => window.push("1"), TypeError),
        () => assert.equal(window.at(-1), pushedValues.at(-1)),
        () => assert.equal(window.cost.writes, pushedValues.length),
        () => assert.deepEqual(window.clone().toArray(), pushedValues.slice(-width)),
      ])();
    }
    assert.deepEqual(window.toArray(), pushedValues.slice(-width));
    window.push(1);
    window.dispose();
    assert.throws(() => window.push(1), /disposed/);
  }
});

for (const Window of [CircularWindow, VectorWindow]) {
  test(`${Window.name}: shift and clear agree with an array, at the model's cost`, () => {
    const random = createRandom(3);
    const [window, expectedValues] = [new Window(5), []];
    let moves = 0;
    const removeOldest = () => {
      if (Window === VectorWindow) moves += Math.max(expectedValues.length - 1, 0);
      return expectedValues.shift();
    };
    for (let value = 0; value < 2000; value++) {
      if (random.chance(0.6)) {
        if (expectedValues.length === 5) removeOldest();
        expectedValues.push(value % 7 === 0 ? Number.NaN : value);
        window.push(expectedValues.at(-1));
      } else if (random.chance(0.9)) {
        assert.equal(window.shift(), removeOldest());
      } else {
        expectedValues.length = 0;
        window.clear();
      }
      if (random.chance(0.5)) assert.deepEqual([window.toArray(), window.cost.moves], [expectedValues, moves]);
    }
  });
}

test("a queue doubles when it is full, and says what each step did", () => {
  const [ring, vector] = [new CircularWindow(2), new VectorWindow(2)];
  for (const queue of [ring, vector]) {
    assert.deepEqual(queue.dequeue(), []);
    queue.pushAll([7, 1]);
  }
  const evictEvent = { type: "evict", slot: 0, value: 7 };
  assert.deepEqual(ring.dequeue(), [evictEvent, { type: "advance", head: 0, length: 1 }]);
  assert.deepEqual(vector.dequeue(), [
    evictEvent,
    { type: "move", from: 1, to: 0, count: 1 },
    { type: "advance", head: 1, length: 1 },
  ]);
  for (const [queue, from, moves] of [
    [ring, 1, 2],
    [vector, 0, 3],
  ]) {
    queue.enqueue(4);
    assert.deepEqual(queue.enqueue(9), [
      { type: "grow", width: 4, from, count: 2 },
      { type: "write", slot: 2, value: 9 },
      { type: "advance", head: 3, length: 3 },
    ]);
    assert.deepEqual([queue.width, queue.clone().slots(), queue.cost], [4, [1, 4, 9, null], { writes: 4, moves }]);
  }
});
