// Questions on which of the next tuples are late.

import { range } from "d3-array";
import { createScenarios, type ExerciseInput, hasData } from "../input.js";
import { createDiagnoser, type PredictionQuestion } from "../question.js";
import { type RandomInt, shuffle } from "../random.js";
import { createStream, Scenario } from "../scenario.js";
import { findLateOffsets, selectLateArrivals } from "./late-arrivals.js";

const ARRIVAL_COUNT = 4;

/** A phone's step counts. One timestamp jumps ahead, and the following ones are close to the new watermark. */
function createPhoneScenario(randomInt: RandomInt): Scenario {
  const [slack, maxTime] = [randomInt(2, 3), randomInt(7, 9)];
  const jumpTime = maxTime + randomInt(3, 4);
  const watermark = jumpTime - slack;
  // `watermark - 1` would have been on time before the jump.
  const outOfOrderTimes = shuffle(randomInt, [
    watermark,
    randomInt(0, 1) ? jumpTime - 1 : watermark - 3,
    watermark - 1,
  ]);
  const t = [1, 4, 3, maxTime - 2, maxTime, jumpTime, ...outOfOrderTimes];
  return new Scenario({
    streams: [createStream("phone", { t, steps: shuffle(randomInt, range(11, 60)).slice(0, t.length) })],
    queries: [{ text: "SELECT sum(steps) FROM phone [TUMBLE 5]" }],
    order: "arrival",
    slack,
  });
}

export function generateLateQuestion(
  randomInt: RandomInt,
  exerciseInput: ExerciseInput,
): PredictionQuestion | undefined {
  const isCustom = hasData(exerciseInput);
  const scenarios = isCustom
    ? createScenarios(
        exerciseInput,
        ({ buildQuery, formatDuration }) => [formatDuration && buildQuery("sum", `TUMBLE ${formatDuration(4)}`)],
        "arrival",
      )
    : [createPhoneScenario(randomInt)];
  const selection = selectLateArrivals(scenarios, ARRIVAL_COUNT, isCustom ? randomInt : undefined);
  if (!selection) return undefined;
  const { scenario, tuples, question } = selection;
  const { input, timeline } = scenario;
  const { step, answer } = question;
  const minAcceptedTime = Math.min(
    ...tuples.filter((tuple) => !timeline.isLate(tuple)).map((tuple) => timeline.getTime(tuple)),
  );
  return {
    ...question,
    story: isCustom ? undefined : "phone",
    prompt: (messages) => messages.late(scenario.formatLength(input.slack), tuples.length),
    diagnose: (guess) =>
      createDiagnoser({ lateNoSlack: findLateOffsets(new Scenario({ ...input, slack: 0 }), tuples) }, () => {
        const extraChoices = guess.filter((offset) => !answer.includes(offset));
        if (extraChoices.length === 0) return "lateMissed";
        return extraChoices.every((offset) => timeline.getTime(step + offset) === minAcceptedTime)
          ? "lateEdge"
          : "lateInTime";
      })(guess),
  };
}
