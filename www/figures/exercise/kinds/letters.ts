// The default tuples of the `range`, `partition` and `periodic` kinds. Stored seeds depend on them, so they must not
// change.

import type { Closed } from "../../../lib/time.js";
import type { RandomInt } from "../random.js";
import { createStream, type FigureState, Scenario } from "../scenario.js";

/** A random subset of the timestamps from 1 to `last` that includes all of `requiredTimes`. */
export function sampleTimestamps(randomInt: RandomInt, maxTime: number, requiredTimes: number[]): number[] {
  return Array.from({ length: maxTime }, (_, index) => index + 1).filter(
    (t) => randomInt(0, 1) || requiredTimes.includes(t),
  );
}

/** Creates a scenario with a tuple for each timestamp in `t`, and the figure's state just before the last arrival. */
export function createLetteredScenario(
  randomInt: RandomInt,
  t: number[],
  { query, value, closed = "both", keys }: { query: string; value: string; closed?: Closed; keys?: string[] },
): { scenario: Scenario; step: number; figureState: FigureState } {
  const cells = {
    t,
    name: [..."ABCDEFGHIJKL".slice(0, t.length)],
    key: keys ?? t.map(() => "x"),
    value: t.map(() => randomInt(1, 9)),
  };
  const scenario = new Scenario({ streams: [createStream("s", cells, value)], queries: [{ text: query, closed }] });
  const rows = t.map((_, row) => Object.values(cells).map((column) => column[row]));
  const data = [Object.keys(cells), ...rows].join("\n");
  const step = t.length - 1;
  return {
    scenario,
    step,
    figureState: { ...scenario.createFigureState(step, ["stream"]), attributes: { query, data, value, closed } },
  };
}
