// Selects arrivals that include a late tuple, for the kinds `late` and `dropped`.

import { range } from "d3-array";
import { listSteps } from "../input.js";
import type { LocalizedString } from "../labels.js";
import { pickPreferred, type RandomInt } from "../random.js";
import type { Scenario } from "../scenario.js";

/** The indices of the elements of `tuples` that the query of `scenario` rejects as late. */
export function findLateOffsets(scenario: Scenario, tuples: number[]): number[] {
  return tuples.flatMap((tuple, offset) => (scenario.isLate(tuple) ? offset : []));
}

/**
 * Selects up to `count` consecutive tuples, and returns them with the question's figure, choices and answer. Without
 * `randomInt`, it selects the last such tuples.
 */
export function selectLateArrivals(scenarios: Scenario[], count: number, randomInt: RandomInt | undefined) {
  const candidates = listSteps(scenarios, ({ timeline }) => timeline.streams.length === 1)
    .map(({ scenario, step }) => {
      const tuples = range(step, Math.min(step + count, scenario.timeline.length));
      return { scenario, step, tuples, answer: findLateOffsets(scenario, tuples) };
    })
    .filter(({ step, answer }) => step > 0 && answer.length > 0);
  const isComplete = ({ tuples }: { tuples: number[] }) => tuples.length === count;
  const selection = randomInt ? pickPreferred(randomInt, candidates, isComplete) : candidates.findLast(isComplete);
  if (!selection) return undefined;
  const { scenario, step, tuples, answer } = selection;
  const newestTime = scenario.formatEventTime(scenario.timeline.getMaxTime(step));
  const notes: LocalizedString[] = [...scenario.describeTimeUnit(), (messages) => messages.newestTime(newestTime)];
  const choices = tuples.map((tuple) => scenario.describe(tuple));
  const question = { ...scenario.createFigureState(step, ["arrival"], tuples.length), notes, choices, answer };
  return { scenario, tuples, question };
}
