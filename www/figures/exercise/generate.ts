// Generates a question set from a seed.

import { createLocalizedError } from "../../i18n/errors.js";
import { type ExerciseInput, hasData } from "./input.js";
import { generateAlgorithmQuestion } from "./kinds/algorithm.js";
import { generateDroppedQuestion } from "./kinds/dropped.js";
import { generateJoinQuestion } from "./kinds/join.js";
import { generateLateQuestion } from "./kinds/late.js";
import { generateMovesQuestion, generatePointersQuestion, generateSlotQuestion } from "./kinds/models.js";
import { generatePeriodicQuestion } from "./kinds/periodic.js";
import { generateSessionQuestion } from "./kinds/session.js";
import { generateTraceQuestion } from "./kinds/trace.js";
import { generatePartitionQuestion, generateRangeQuestion } from "./kinds/windows.js";
import { generateWriteQuestion } from "./kinds/write.js";
import { formatLabel, type Label } from "./labels.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";
import type { Question } from "./question.js";
import { createRandomInt, type RandomInt } from "./random.js";

/**
 * Returns undefined if `exerciseInput` does not support the kind. `round` increases by one for each question of the
 * kind.
 */
type QuestionGenerator = (randomInt: RandomInt, exerciseInput: ExerciseInput, round: number) => Question | undefined;

const QUESTION_GENERATORS = {
  pointers: generatePointersQuestion,
  slot: generateSlotQuestion,
  moves: generateMovesQuestion,
  range: generateRangeQuestion,
  partition: generatePartitionQuestion,
  periodic: generatePeriodicQuestion,
  join: generateJoinQuestion,
  algorithm: generateAlgorithmQuestion,
  trace: generateTraceQuestion,
  write: generateWriteQuestion,
  late: generateLateQuestion,
  session: generateSessionQuestion,
  dropped: generateDroppedQuestion,
} satisfies Record<string, QuestionGenerator>;

export type QuestionKind = keyof typeof QUESTION_GENERATORS;
export const KINDS = Object.keys(QUESTION_GENERATORS) as QuestionKind[];
const MODEL_KINDS: QuestionKind[] = ["pointers", "slot", "moves"];
const WINDOW_KINDS: QuestionKind[] = ["range", "partition", "periodic"];
/** The kinds for an absent `kinds` attribute and for `all`. Stored embeds depend on this list. */
export const DEFAULT_KINDS = [...MODEL_KINDS, ...WINDOW_KINDS];

/** Limits the attempts to avoid a duplicate, because a short stream has few distinct questions. */
const MAX_ATTEMPTS = 6;

function createUnsupportedKindError(kind: QuestionKind): Error {
  return createLocalizedError(RangeError, "unsupported-kind", { kind }, (language) => {
    const messages = { en, zh }[language];
    return messages.unsupported(kind, messages.needs[kind]);
  });
}

/**
 * The kinds to use without a `kinds` attribute: the default kinds that the input supports, or else other supported
 * kinds.
 */
export function getDefaultKinds(exerciseInput: ExerciseInput): QuestionKind[] {
  if (exerciseInput.algorithm) return ["algorithm"];
  if (!hasData(exerciseInput)) return DEFAULT_KINDS;
  const filterSupported = (kinds: QuestionKind[]) =>
    kinds.filter((kind) => QUESTION_GENERATORS[kind](createRandomInt(0), exerciseInput, 0));
  const defaultKinds = filterSupported(exerciseInput.input ? WINDOW_KINDS : MODEL_KINDS);
  const kinds = defaultKinds.length > 0 ? defaultKinds : filterSupported(["join", "session", "trace", "write"]);
  if (kinds.length === 0) throw createUnsupportedKindError(exerciseInput.input ? "write" : "pointers");
  return kinds;
}

/** Appends #1, #2 and so on to the `labels` that have the same text as another. */
function numberDuplicates(labels: Label[]): Label[] {
  const texts = labels.map((label) => formatLabel(label, en));
  const countMatches = (index: number, end?: number) =>
    texts.slice(0, end).filter((text) => text === texts[index]).length;
  return labels.map((label, index) =>
    countMatches(index) > 1
      ? (messages) => `${formatLabel(label, messages)} #${countMatches(index, index + 1)}`
      : label,
  );
}

/** Makes the choices or fields of `question` distinguishable. Both are in order of arrival. */
function disambiguateLabels(question: Question): Question {
  if ("findMistake" in question) return question;
  const key = question.choices ? "choices" : "fields";
  const originalLabels = question[key] ?? [];
  const labels = numberDuplicates(originalLabels);
  if (labels.every((label, index) => label === originalLabels[index])) return question;
  return { ...question, [key]: labels, notes: [...(question.notes ?? []), (messages) => messages.numbered] };
}

/** Generates `count` questions, cycling through `kinds`. */
export function generateQuestions(
  seed: number,
  kinds: readonly QuestionKind[],
  count: number,
  exerciseInput: ExerciseInput = {},
) {
  if (exerciseInput.algorithm && !kinds.includes("algorithm") && !kinds.includes("trace")) {
    throw createLocalizedError(
      RangeError,
      "unused-algorithm",
      {},
      (language) => ({ en, zh })[language].unusedAlgorithm,
    );
  }
  const randomInt = createRandomInt(seed);
  const seenKeys = new Set<string>();
  const generateQuestion = (
    kind: QuestionKind,
    round: number,
    remainingAttempts: number,
  ): Question & { kind: QuestionKind } => {
    const question = QUESTION_GENERATORS[kind](randomInt, exerciseInput, round);
    if (!question) throw createUnsupportedKindError(kind);
    const questionKey = JSON.stringify([kind, question.step, question.panels, question.attributes]);
    if (seenKeys.has(questionKey) && remainingAttempts > 1) return generateQuestion(kind, round, remainingAttempts - 1);
    seenKeys.add(questionKey);
    return { kind, ...disambiguateLabels(question) };
  };
  // Generate every kind at least once, so that an unsupported kind throws even if `count` would exclude it.
  const questions = Array.from({ length: Math.max(count, kinds.length) }, (_, index) =>
    generateQuestion(
      kinds[index % kinds.length] as QuestionKind,
      seed - 1 + Math.floor(index / kinds.length),
      hasData(exerciseInput) ? MAX_ATTEMPTS : 1,
    ),
  );
  return questions.slice(0, count);
}
