// Marks an answer. The figure and the `mark` command both use this module.

import { type Mistake, matchesAnswer, type Question } from "./question.js";

/** Field values, choice indices in ascending order, or the text of a query. */
export type Guess = number[] | string;

export const MAX_QUERY_LENGTH = 1000;

/** Whether `guess` is a complete answer that the inputs of `question` can produce. */
export function isCompleteGuess(question: Question, guess: unknown): guess is Guess {
  if ("findMistake" in question) return typeof guess === "string" && !!guess.trim() && guess.length <= MAX_QUERY_LENGTH;
  if (!Array.isArray(guess) || guess.length === 0 || !guess.every(Number.isFinite)) return false;
  const { fields, choices = [] } = question;
  return fields
    ? guess.length === fields.length
    : guess.every((choice, index) => choice in choices && choice > (guess[index - 1] ?? -1));
}

/** Returns undefined if `guess`, which must be complete, is correct. */
export function findMistake(question: Question, guess: Guess): Mistake | undefined {
  if ("findMistake" in question) return question.findMistake(guess as string);
  return matchesAnswer(question.answer, guess as number[]) ? undefined : { hint: question.diagnose(guess as number[]) };
}
