// Actors share the one wasm instance. Each makes valid and invalid calls on its own objects, also from inside
// any engine's subscribers, and in the end compares what it saw with a naive model.

import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryUsage } from "sliding-window-lab";
import { createRandom } from "../support/random.js";
import { createEngineActor } from "./actors/engine.js";
import { createInvalidCaller } from "./actors/invalid-caller.js";
import { createRollingActor } from "./actors/rolling.js";
import { createWindowActor } from "./actors/window.js";

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 300);
const CALLS_PER_ROUND = 200;

/** Returns how many calls were made inside subscribers. */
function runRound(seed) {
  const random = createRandom(seed);
  let nestedCallCount = 0;
  const act = () => random.pick(actors).act();
  const onReport = () => {
    if (nestedCallCount >= CALLS_PER_ROUND || random.chance(0.5)) return;
    nestedCallCount++;
    act();
  };
  const actors = [createWindowActor, createRollingActor, createInvalidCaller, createEngineActor, createEngineActor].map(
    (createActor) => createActor(random, onReport),
  );
  for (let call = 0; call < CALLS_PER_ROUND; call++) act();
  for (const actor of actors) actor.finish();
  return nestedCallCount;
}

test("random calls, valid and invalid, leave every object right and no memory behind", () => {
  const { live } = memoryUsage();
  let nestedCallCount = 0;
  for (let seed = 0; seed < ROUNDS; seed++) {
    try {
      nestedCallCount += runRound(seed);
    } catch (cause) {
      throw new Error(`seed ${seed}: ${cause.stack}`, { cause });
    }
  }
  assert.ok(nestedCallCount > 10 * ROUNDS, `${nestedCallCount} calls from subscribers`);
  assert.ok(memoryUsage().live < live + 10_000, `${memoryUsage().live - live} bytes`);
});
