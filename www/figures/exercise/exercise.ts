// An exercise apart from its seed. The figure and the command line both read it from a tag's attributes.

import type { Settings } from "../../element/figure.js";
import { toCsv } from "../../table/write.js";
import { mapMaybePromise } from "../query/attributes.js";
import { DEFAULT_KINDS, generateQuestions, getDefaultKinds, KINDS, type QuestionKind } from "./generate.js";
import { type ExerciseInput, readExerciseInput } from "./input.js";
import { hashText, toNumericSeed } from "./seed.js";

const MAX_QUESTIONS = 30;

export interface Exercise {
  heading: string;
  instructions: string;
  kinds: QuestionKind[];
  count: number;
  input: ExerciseInput;
  /** A hash of the heading and of everything but the seed that determines the questions. */
  id: string;
}

/** Answers files store the result, so the hashed text must never change for an existing exercise. */
function computeId({
  heading,
  kinds,
  count,
  input: { algorithm, width, values, input },
}: Omit<Exercise, "id">): string {
  const queryInput = input && [
    input.streams.map(({ name, time, value, table }) => [name, time, value, toCsv(table)]),
    input.queries.map(({ text, closed = "both", origin = 0, allowedLateness }) => [
      text.replace(/\s+/g, " ").trim(),
      closed,
      origin,
      ...(allowedLateness ? [allowedLateness] : []),
    ]),
    input.timeUnit ?? "ms",
    input.slack ?? 0,
  ];
  const hash = hashText(JSON.stringify([heading, kinds, count, algorithm, width, values, queryInput]));
  return hash.toString(16).padStart(8, "0");
}

export function readExercise(settings: Pick<Settings, "attributes" | "signal">): Exercise | Promise<Exercise> {
  const { attributes } = settings;
  const requestedKinds = attributes.readNames("kinds", KINDS, KINDS.slice(DEFAULT_KINDS.length));
  if (requestedKinds?.size === 0) attributes.readChoice("kinds", KINDS);
  const count = attributes.readInteger("count", 1, MAX_QUESTIONS);
  return mapMaybePromise(readExerciseInput(settings), (input) => {
    const kinds = requestedKinds ? ([...requestedKinds] as QuestionKind[]) : getDefaultKinds(input);
    const exercise = {
      heading: attributes.readText("heading")?.replace(/\s+/g, " ").trim() ?? "",
      // Like HTML, ignore the indentation of a value that spans lines; unlike it, keep the line breaks.
      instructions: (attributes.readText("instructions") ?? "")
        .trim()
        .split("\n")
        .map((line) => line.trim())
        .join("\n"),
      kinds,
      count: count ?? kinds.length,
      input,
    };
    return { ...exercise, id: computeId(exercise) };
  });
}

export function createQuestions({ kinds, count, input }: Exercise, seed: string) {
  return generateQuestions(toNumericSeed(seed), kinds, count, input);
}
