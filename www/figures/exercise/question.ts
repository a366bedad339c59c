import type { Report } from "../../lib/engine/types.js";
import type { Label, LocalizedString } from "./labels.js";
import type { Messages } from "./locales/en.js";
import type { FigureState, Scenario } from "./scenario.js";

export type Hint = keyof Messages["hints"];

/** Returns 0 if `value` is only the rounding error of a sum of numbers up to `magnitude`, as in 0.1 + 0.2 − 0.3. */
export function dropRoundingError(value: number, magnitude: number): number {
  return Math.abs(value) < Math.min(magnitude * 1e-14, 1e-6) ? 0 : value;
}

interface QuestionText {
  /** Sentences with the facts that the answer depends on and the figure does not show exactly. */
  notes?: LocalizedString[];
  prompt: LocalizedString;
}

/**
 * A question on the effect of the next arrivals. The answer is a number for each of `fields`, or a subset of `choices`.
 */
export interface PredictionQuestion extends FigureState, QuestionText {
  /** The key of the stream's description. Undefined for the lecturer's data. */
  story?: keyof Messages["stories"] | undefined;
  /** The latest tuples as text, if the figure does not show enough detail. */
  recap?: string[];
  fields?: Label[];
  choices?: Label[];
  /** A number for each field, or the indices of the correct choices in ascending order. */
  answer: number[];
  /** Returns the hint that best explains an incorrect `guess`. */
  diagnose(guess: number[]): Hint;
}

/** A question that asks for a query with the given reports. */
export interface QueryQuestion extends FigureState, QuestionText {
  /** One correct query. */
  answer: string;
  /** Drawn until the answer is revealed, because the query figure would disclose the window. */
  table: ReportsTable;
  /** Returns undefined if `query` is correct. */
  findMistake(query: string): Mistake | undefined;
}

/** The number of arrivals in a reports table, unless it needs more to determine the query. */
export const VISIBLE_ROW_COUNT = 7;

/** The reports of `scenario` for the arrivals from `start` up to `end`. */
export interface ReportsTable {
  scenario: Scenario;
  start: number;
  end: number;
  /** The student's reports for each arrival up to the first incorrect one. */
  actualReports?: Report[][];
}

export interface Mistake {
  hint: Hint;
  error?: Error;
  /** The arrivals up to the first incorrect report. */
  table?: ReportsTable;
}

export type Question = PredictionQuestion | QueryQuestion;

/**
 * The decimal places required for `answer`: 0 for integers, and otherwise 2, or more to keep two significant digits.
 */
export function getDecimalPlaces(answer: readonly number[]): number {
  const getValuePrecision = (value: number) =>
    Number.isInteger(value) ? 0 : Math.max(2, 1 - Math.floor(Math.log10(Math.abs(value))));
  return Math.max(0, ...answer.map(getValuePrecision));
}

/** The largest difference from a value of `answer` that counts as correct. */
export function getTolerance(answer: readonly number[]): number {
  const decimalPlaces = getDecimalPlaces(answer);
  return decimalPlaces && 0.5001 * 10 ** -decimalPlaces;
}

/** Whether `guess` equals `answer` to the required number of decimal places. */
export function matchesAnswer(answer: readonly number[], guess: readonly number[]): boolean {
  const tolerance = getTolerance(answer);
  return (
    answer.length === guess.length &&
    answer.every((value, index) => Math.abs(value - (guess[index] as number)) <= tolerance)
  );
}

/**
 * Returns a function that gives the first hint in `knownMistakes` whose values match a guess, or else calls `fallback`.
 */
export function createDiagnoser(knownMistakes: Partial<Record<Hint, number[]>>, fallback: (guess: number[]) => Hint) {
  return (guess: number[]): Hint =>
    (Object.keys(knownMistakes) as Hint[]).find((hint) => matchesAnswer(knownMistakes[hint] as number[], guess)) ??
    fallback(guess);
}

/** The localized labels of the fields in `names`. */
export function getFieldLabels(...names: (keyof Messages["fields"])[]): LocalizedString[] {
  return names.map((name) => (messages) => messages.fields[name]);
}

/** The indices of the elements of `items` that are in `subset`. */
export function findIndices<Item>(items: readonly Item[], subset: readonly Item[]): number[] {
  return items.flatMap((item, index) => (subset.includes(item) ? index : []));
}
