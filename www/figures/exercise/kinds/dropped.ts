// Questions on which of the next tuples are dropped when lateness is judged by window.

import { range } from "d3-array";
import { createScenarios, type ExerciseInput, hasData } from "../input.js";
import { createDiagnoser, type PredictionQuestion } from "../question.js";
import { type RandomInt, shuffle } from "../random.js";
import { createStream, Scenario } from "../scenario.js";
import { findLateOffsets, selectLateArrivals } from "./late-arrivals.js";

const ARRIVAL_COUNT = 5;

/**
 * A bus's fares. The window [0, 5) has reported and is retained. It takes one more tuple, expires when a timestamp
 * jumps ahead, and then misses one. Another tuple is behind the watermark in the open window [5, 10).
 */
function createFaresScenario(randomInt: RandomInt): Scenario {
  const [slack, allowedLateness] = [randomInt(1, 2), randomInt(2, 3)];
  const maxTime = 6 + slack;
  const jumpTime = 5 + allowedLateness + slack + randomInt(0, 1);
  const [firstTime, retainedTime, expiredTime, otherTime] = shuffle(randomInt, range(1, 5));
  const arrivalTimes = [retainedTime, jumpTime, expiredTime];
  for (const time of [5, randomInt(0, 2) ? otherTime : jumpTime - 1])
    arrivalTimes.splice(randomInt(0, arrivalTimes.length), 0, time);
  const t = [firstTime, 6, maxTime, ...arrivalTimes] as number[];
  return new Scenario({
    streams: [createStream("bus", { t, fare: shuffle(randomInt, range(11, 60)).slice(0, t.length) })],
    queries: [{ text: "SELECT sum(fare) FROM bus [TUMBLE 5]", allowedLateness }],
    order: "arrival",
    slack,
  });
}

/** Whether every time is in a window that excludes its end. A session's end would depend on tuples that are not shown. */
function isSupported(scenario: Scenario): boolean {
  const { window, description, query } = scenario;
  const closed = window.kind === "range" ? query.closed : window.closed;
  const overlapCount = scenario.getWindowLength("width") / scenario.getWindowLength("slide");
  return description.windows.length === 1 && description.output === "rstream" && closed === "left" && overlapCount >= 1;
}

export function generateDroppedQuestion(
  randomInt: RandomInt,
  exerciseInput: ExerciseInput,
): PredictionQuestion | undefined {
  const isCustom = hasData(exerciseInput);
  const scenarios = isCustom
    ? createScenarios(
        exerciseInput,
        ({ buildQuery, formatDuration }) => [formatDuration && buildQuery("sum", `TUMBLE ${formatDuration(4)}`)],
        "arrival",
        true,
      ).filter(isSupported)
    : [createFaresScenario(randomInt)];
  const selection = selectLateArrivals(scenarios, ARRIVAL_COUNT, isCustom ? randomInt : undefined);
  if (!selection) return undefined;
  const { scenario, tuples, question } = selection;
  const { input, query, windowText } = scenario;
  const [slack, allowedLateness] = [scenario.formatLength(input.slack), scenario.formatLength(query.allowedLateness)];
  const listKnownMistakes = () => ({
    droppedByTuple: findLateOffsets(scenario.withLateness(undefined), tuples),
    droppedNoLateness: findLateOffsets(scenario.withLateness(0), tuples),
    droppedNoSlack: findLateOffsets(new Scenario({ ...input, slack: 0 }), tuples),
  });
  return {
    ...question,
    story: isCustom ? undefined : "bus",
    // The figure of the default data shows its times and windows exactly.
    notes: isCustom
      ? [...question.notes, ...scenario.describeSchedule(question.step - 1), (messages) => messages.edges.left]
      : [],
    prompt: (messages) => messages.dropped(windowText, slack, allowedLateness, tuples.length),
    diagnose: (guess) =>
      createDiagnoser(listKnownMistakes(), () =>
        guess.every((offset) => question.answer.includes(offset)) ? "droppedMissed" : "droppedRetained",
      )(guess),
  };
}
