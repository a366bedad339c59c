// The file that a student hands in. It is a stored format; see docs/formats.md.

import type { Exercise } from "./exercise.js";
import type { Guess } from "./marking.js";

export const ANSWERS_FORMAT = "sliding-window-lab/answers";
export const ANSWERS_VERSION = 1;

export interface AnswersFile {
  format: typeof ANSWERS_FORMAT;
  version: typeof ANSWERS_VERSION;
  name: string;
  seed: string;
  exercise: Pick<Exercise, "id" | "heading">;
  /** The first answer to each question, or null if there was none. */
  answers: (Guess | null)[];
}

export function createAnswersFile(
  { id, heading }: Exercise,
  seed: string,
  name: string,
  answers: AnswersFile["answers"],
): AnswersFile {
  return { format: ANSWERS_FORMAT, version: ANSWERS_VERSION, name, seed, exercise: { id, heading }, answers };
}
