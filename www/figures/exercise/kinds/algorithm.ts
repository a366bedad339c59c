// Questions on an algorithm's state after the next arrival. The answers come from its trace.

import { range, sum } from "d3-array";
import { isBit } from "../../algorithm/source.js";
import { type Action, ALGORITHMS, type Algorithm, AlgorithmTrace, type Arrival } from "../../algorithm/trace.js";
import { type ExerciseInput, getSeries } from "../input.js";
import { formatExactNumber } from "../labels.js";
import {
  createDiagnoser,
  dropRoundingError,
  findIndices,
  getFieldLabels,
  type PredictionQuestion,
} from "../question.js";
import { pickPreferred, pickRoundRobin, type RandomInt, shuffle } from "../random.js";
import { type FigureState, MAX_CHOICES, MAX_EXACT_LABEL_LENGTH, MAX_VISIBLE_TUPLES } from "../scenario.js";

/** Each algorithm's default window width, and a generator of values that match its story. */
const DEFAULTS: Record<Algorithm, { width: number; generateValues(randomInt: RandomInt, length: number): number[] }> = {
  deque: {
    width: 6,
    generateValues: (randomInt, length) => range(length).map((hour) => 26 - (hour % 7) + randomInt(-4, 3)),
  },
  "two-stacks": { width: 5, generateValues: (randomInt, length) => range(length).map(() => randomInt(1, 20)) },
  "two-heaps": { width: 7, generateValues: (randomInt, length) => shuffle(randomInt, range(20, 99)).slice(0, length) },
  dgim: { width: 12, generateValues: (randomInt, length) => range(length).map(() => Number(randomInt(0, 9) < 7)) },
};

/**
 * Calls `callback` with a trace over the exercise's values, and then disposes of it. `isCustom` is true if the lecturer
 * supplied the values.
 */
export function withTrace<Result>(
  randomInt: RandomInt,
  exerciseInput: ExerciseInput,
  round: number,
  choices: readonly Algorithm[],
  callback: (trace: AlgorithmTrace, isCustom: boolean) => Result | undefined,
): Result | undefined {
  const series = getSeries(exerciseInput);
  const customValues = series?.values;
  if (!series || customValues?.some((value) => typeof value !== "number")) return undefined;
  const candidates = (exerciseInput.algorithm ? [exerciseInput.algorithm] : choices).filter(
    (name) => name !== "dgim" || (customValues?.every(isBit) ?? true),
  );
  const algorithmName = pickRoundRobin(round, candidates);
  if (!algorithmName) return undefined;
  const defaults = DEFAULTS[algorithmName];
  const width = series.width ?? Math.max(2, Math.min(defaults.width, (customValues?.length ?? Infinity) - 2));
  const trace = new AlgorithmTrace(
    algorithmName,
    width,
    (customValues as number[] | undefined) ?? defaults.generateValues(randomInt, 3 * width + 4),
  );
  try {
    return callback(trace, !!customValues);
  } finally {
    trace.dispose();
  }
}

export function createFigureState(
  { algorithm: algorithmName, width, values }: AlgorithmTrace,
  step: number,
  arrivals = 1,
): FigureState & Pick<PredictionQuestion, "recap"> {
  const attributes = {
    algorithm: algorithmName,
    "window-width": String(width),
    values: values.slice(0, step + arrivals).join(" "),
  };
  const windowValues = values.slice(Math.max(0, step - width), step).map((value) => formatExactNumber(value));
  // DGIM's bits are narrow enough to be drawn at any width.
  const isFullyVisible =
    algorithmName === "dgim" ||
    (windowValues.length <= MAX_VISIBLE_TUPLES && windowValues.every(({ length }) => length <= MAX_EXACT_LABEL_LENGTH));
  const recap = isFullyVisible ? [] : windowValues;
  return { figure: "algorithm", attributes, panels: ["stream", "structure"], step, arrivals, recap };
}

type QuestionGenerator = (
  trace: AlgorithmTrace,
  step: number,
  arrival: Arrival,
) => Pick<PredictionQuestion, "fields" | "choices" | "answer" | "diagnose">;

const countOperations = ({ events }: Arrival, targetAction: Action) =>
  events.filter(({ action }) => action === targetAction).length;

const QUESTION_GENERATORS: Record<Algorithm, QuestionGenerator> = {
  deque({ values, width }, step, { before, after }) {
    const tuples = [...before.map(({ tuple }) => tuple), step];
    const answer = findIndices(
      tuples,
      after.map(({ tuple }) => tuple),
    );
    return {
      choices: [
        ...before.map(({ amount }) => formatExactNumber(amount)),
        (messages) => messages.arriving(formatExactNumber(values.get(step) as number)),
      ],
      answer,
      diagnose(guess) {
        const extraChoice = guess.find((index) => !answer.includes(index));
        if (extraChoice === undefined) return guess.includes(before.length) ? "dequeKeeps" : "dequePush";
        const tuple = tuples[extraChoice] as number;
        return tuple <= step - width ? "dequeFront" : values.get(tuple) === values.get(step) ? "dequeTie" : "dequeBack";
      },
    };
  },
  "two-stacks"({ values, width }, step, arrival) {
    const magnitude = Math.max(...values.slice().map(Math.abs));
    const top = dropRoundingError(arrival.after.findLast(({ part }) => part === 0)?.amount ?? 0, magnitude);
    const total = dropRoundingError(arrival.after.at(-1)?.amount ?? 0, magnitude);
    return {
      fields: getFieldLabels("topSum", "backTotal"),
      answer: [top, total],
      diagnose: createDiagnoser({ stacksOldest: [top + (values.get(step - width) ?? 0), total] }, ([guess]) =>
        guess === top ? "stacksTotal" : countOperations(arrival, "flip") ? "stacksFlip" : "stacksPop",
      ),
    };
  },
  "two-heaps"(_, __, { before, after }) {
    const getRoots = (entries: Arrival["after"]) =>
      [0, 1].flatMap((side) => entries.find(({ part }) => part === side)?.amount ?? []);
    const answer = getRoots(after);
    return {
      fields: getFieldLabels("lowTop", "highTop").slice(0, answer.length),
      answer,
      diagnose: createDiagnoser(
        { heapsSides: [...answer].reverse(), heapsStale: getRoots(before) },
        () => "heapsHalves",
      ),
    };
  },
  dgim(trace, step, arrival) {
    const [buckets, estimate] = [arrival.after.length, trace.getResult(step + 1) as number];
    const knownMistakes = {
      dgimHalf: [buckets, sum(arrival.after, ({ amount }) => amount)],
      dgimExact: [buckets, sum(trace.getWindow(step + 1))],
    };
    const countHint = countOperations(arrival, "merge")
      ? "dgimMerge"
      : countOperations(arrival, "expire")
        ? "dgimDrop"
        : "dgimBit";
    return {
      fields: getFieldLabels("buckets", "estimate"),
      answer: [buckets, estimate],
      diagnose: createDiagnoser(knownMistakes, ([guess]) => (guess === buckets ? "dgimHalf" : countHint)),
    };
  },
};

/** Predicates for the arrivals that show each algorithm's characteristic operations. `isVariant` selects one of two. */
const PREFERRED_ARRIVALS: Record<Algorithm, (arrival: Arrival, isVariant: boolean) => unknown> = {
  deque: (arrival) => arrival.before.length >= 3 && arrival.after.length >= 2 && arrival.events.length >= 2,
  "two-stacks": (arrival, isVariant) => countOperations(arrival, isVariant ? "flip" : "expire"),
  "two-heaps": (arrival, isVariant) => countOperations(arrival, isVariant ? "exchange" : "replace"),
  dgim: (arrival, isVariant) => arrival.before.length >= 4 && countOperations(arrival, isVariant ? "expire" : "merge"),
};

export function generateAlgorithmQuestion(
  randomInt: RandomInt,
  exerciseInput: ExerciseInput,
  round: number,
): PredictionQuestion | undefined {
  return withTrace(randomInt, exerciseInput, round, ALGORITHMS, (trace, isCustom) => {
    const { algorithm: algorithmName, width, values } = trace;
    const isVariant = randomInt(0, 1) === 1;
    const steps = range(1, values.length)
      .map((step) => ({ step, arrival: trace.getArrival(step + 1) }))
      .filter(({ arrival }) => algorithmName !== "deque" || arrival.before.length < MAX_CHOICES);
    const selectedStep = pickPreferred(
      randomInt,
      steps,
      ({ step, arrival }) => step >= width && PREFERRED_ARRIVALS[algorithmName](arrival, isVariant),
    );
    if (!selectedStep) return undefined;
    const { step, arrival } = selectedStep;
    const value = formatExactNumber(values.get(step) as number);
    return {
      ...createFigureState(trace, step),
      ...QUESTION_GENERATORS[algorithmName](trace, step, arrival),
      story: isCustom ? undefined : algorithmName,
      prompt: (messages) => messages.algorithm[algorithmName](value),
    };
  });
}
