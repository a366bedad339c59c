import assert from "node:assert/strict";
import { CircularWindow, VectorWindow } from "sliding-window-lab";
import { assertDisposed, assertRejected, INVALID_VALUES } from "./invalid-values.js";

export function createWindowActor(random) {
  const width = random.int(1, 40);
  let window = new (random.pick([CircularWindow, VectorWindow]))(width);
  const history = [];
  const recordValue = (value = random.int(-9, 9)) => history[history.push(value) - 1];
  const pickInvalidValue = () => random.pick([...INVALID_VALUES, null, {}]);
  const checkContents = () =>
    assert.deepEqual([window.toArray(), window.cost.writes], [history.slice(-width), history.length]);
  const actions = [
    () => window.push(recordValue()),
    () => window.step(recordValue()),
    () => window.pushAll(Array.from({ length: random.int(0, 50) }, () => recordValue())),
    () => assert.equal(window.at(-1), history.at(-1)),
    () =>
      assertRejected(() =>
        window[random.pick(["push", "step", "pushAll", "at", "slotOf", "transition"])](pickInvalidValue()),
      ),
    () => assertRejected(() => window.pushAll([1, 2, pickInvalidValue()])),
    () => {
      const original = window;
      window = original.clone();
      original.push(99);
      original.dispose();
      assertDisposed(() => original[random.pick(["push", "step", "at", "slots", "clone", Symbol.iterator])](0));
    },
    checkContents,
  ];
  return {
    act: () => random.pick(actions)(),
    finish() {
      checkContents();
      window.dispose();
    },
  };
}
