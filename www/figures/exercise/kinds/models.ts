// Questions on the storage models. The answers come from running the models.

import { range } from "d3-array";
import { CircularWindow, type Model, VectorWindow } from "../../../lib/windows.js";
import type { Value } from "../../models/source.js";
import { type ExerciseInput, getSeries } from "../input.js";
import { createDiagnoser, getFieldLabels, type PredictionQuestion } from "../question.js";
import { pickRandom, type RandomInt } from "../random.js";

/** A question's window. `step` is the number of tuples that precede the one in question. */
interface QuestionSetup {
  model: Model;
  width: number;
  step: number;
  /** The lecturer's values. If undefined, distinct random values are generated. */
  values?: Value[] | undefined;
}

/**
 * Chooses the width and step of a question. `pickStep` proposes a step for a width, which is replaced if it is beyond
 * the lecturer's values. `getMinStep` gives the first valid step.
 */
function chooseSetup(
  randomInt: RandomInt,
  exerciseInput: ExerciseInput,
  model: Model,
  [minWidth, maxWidth]: [number, number],
  pickStep: (width: number) => number,
  getMinStep: (width: number) => number,
): QuestionSetup | undefined {
  const series = getSeries(exerciseInput);
  if (!series) return undefined;
  const { values } = series;
  const maxStep = values ? values.length - 1 : Infinity;
  const width = series.width ?? Math.max(2, Math.min(randomInt(minWidth, maxWidth), maxStep - 1));
  const minStep = getMinStep(width);
  if (minStep > maxStep) return undefined;
  const step = Math.max(minStep, pickStep(width));
  return { model, width, values, step: step <= maxStep ? step : pickRandom(randomInt, range(minStep, maxStep + 1)) };
}

/** Pushes `step` values into a model, and returns its state before and after one more push. */
function simulateArrival(
  randomInt: RandomInt,
  { model, width, step, values: customValues }: QuestionSetup,
  panels: string[],
) {
  const randomValues = new Set<number>();
  while (!customValues && randomValues.size <= step) randomValues.add(randomInt(10, 99));
  const values = customValues?.slice(0, step + 1) ?? [...randomValues];
  const window = model === "vector" ? new VectorWindow(width) : new CircularWindow(width);
  const getSnapshot = () => ({
    head: window.head,
    length: window.length,
    totalMoves: window.cost.moves,
    oldestSlot: window.slotOf(0) as number,
    newestSlot: window.slotOf(window.length - 1) as number,
  });
  window.pushAll(range(step));
  const before = getSnapshot();
  window.push(step);
  const after = getSnapshot();
  window.dispose();
  const figureState = {
    figure: "models" as const,
    attributes: { "window-width": String(width), values: values.join() },
    panels: ["stream", model === "vector" ? model : "array", ...panels],
    step,
  };
  return { figureState, values, value: values[step] as Value, before, after };
}

export function generatePointersQuestion(
  randomInt: RandomInt,
  exerciseInput: ExerciseInput,
): PredictionQuestion | undefined {
  const model = randomInt(0, 2) ? "circular" : "vector";
  // The four cases: filling, about to be full, just full, and about to wrap again.
  const pickStep = (width: number) => pickRandom(randomInt, [width - 2, width - 1, width, 2 * width - 1]);
  const setup = chooseSetup(randomInt, exerciseInput, model, [4, 6], pickStep, () => 1);
  if (!setup) return undefined;
  const { width } = setup;
  const { figureState, value, before, after } = simulateArrival(randomInt, setup, ["pointers"]);
  return {
    ...figureState,
    prompt: (messages) => messages.pointers(messages[model], width, value),
    fields: getFieldLabels("head", "length"),
    answer: [after.head, after.length],
    diagnose([head, length]) {
      if (head === after.head) {
        if (before.length === width) return "lengthFull";
        return length === after.head ? "lengthIsNotHead" : "lengthFilling";
      }
      if (model === "vector" && after.length === width) return "vectorHead";
      if (head === width) return "wrap";
      return head === after.newestSlot ? "headIsNotNewest" : head === after.oldestSlot ? "headIsNotOldest" : "head";
    },
  };
}

export function generateSlotQuestion(
  randomInt: RandomInt,
  exerciseInput: ExerciseInput,
): PredictionQuestion | undefined {
  // Avoid the first and last slots, where reasoning about a vector would also give the correct answer.
  const pickStep = (width: number) => width * randomInt(1, 2) + randomInt(1, Math.max(1, width - 2));
  const setup = chooseSetup(randomInt, exerciseInput, "circular", [5, 6], pickStep, (width) => width);
  if (!setup) return undefined;
  const { width, step } = setup;
  const { figureState, values, value, before, after } = simulateArrival(randomInt, setup, []);
  return {
    ...figureState,
    prompt: (messages) => messages.slot(width, step, value),
    fields: getFieldLabels("slot"),
    answer: [after.newestSlot],
    diagnose: createDiagnoser(
      { newestSlot: [before.newestSlot], firstSlot: [0], lastSlot: [width - 1] },
      ([guess = 0]) => (guess >= width && values.includes(guess) ? "valueIsNotSlot" : "slot"),
    ),
  };
}

export function generateMovesQuestion(
  randomInt: RandomInt,
  exerciseInput: ExerciseInput,
): PredictionQuestion | undefined {
  const model = randomInt(0, 3) ? "vector" : "circular";
  const pickStep = (width: number) => width + randomInt(model === "vector" ? -1 : 0, 3);
  const setup = chooseSetup(randomInt, exerciseInput, model, [4, 7], pickStep, () => 1);
  if (!setup) return undefined;
  const { figureState, value, before, after } = simulateArrival(randomInt, setup, ["counters"]);
  const moveCount = after.totalMoves - before.totalMoves;
  const noMovesHint = model === "circular" ? "ringMoves" : before.length < setup.width ? "room" : "writeIsNotMove";
  return {
    ...figureState,
    prompt: (messages) => messages.moves(messages[model], setup.width, value),
    fields: getFieldLabels("moves"),
    answer: [moveCount],
    diagnose: moveCount
      ? createDiagnoser({ writeIsNotMove: [moveCount + 1], totalMoves: [after.totalMoves] }, () => "shift")
      : () => noMovesHint,
  };
}
