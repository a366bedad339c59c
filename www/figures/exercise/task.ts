import { range, sum } from "d3-array";
import type { Drawing } from "../../draw/drawing.js";
import { clamp } from "../../draw/motion.js";
import { Attributes } from "../../element/attributes.js";
import type { Figure, FigureHost, View } from "../../element/figure.js";
import { algorithm } from "../algorithm/index.js";
import { models } from "../models/index.js";
import { queryFigure } from "../query/index.js";
import type { QuestionKind } from "./generate.js";
import { formatExactNumber, formatLabel, type Label } from "./labels.js";
import type { Messages } from "./locales/en.js";
import { findMistake, type Guess, isCompleteGuess } from "./marking.js";
import { getDecimalPlaces, type Mistake, type PredictionQuestion, type Question } from "./question.js";
import { renderReportsTable } from "./reports-table.js";

/** The figures that can illustrate a question. */
export const FIGURES = { models, query: queryFigure, algorithm };

/** When an answer plays several arrivals, each animates for this fraction of its time and then pauses. */
const ANIMATION_FRACTION = 0.7;

/** The stored form of a task's state. */
export interface TaskRecord {
  answer: Guess | null;
  draft: Guess;
  revealed: boolean;
}

/** One question, its figure, and the state of the student's attempts. */
export class Task {
  /** Whether the first attempt was correct. Later attempts are not scored. */
  isCorrect: boolean | undefined;
  /** The mistake in the latest attempt. */
  mistake: Mistake | undefined;
  /** The answer of the first attempt. It stays null if the solution is revealed before one. */
  firstGuess: Guess | null = null;
  /** The content of the inputs. */
  guess: Guess = [];
  /** Whether the last submitted answer was incomplete, which does not count as an attempt. */
  isIncomplete = false;
  isRevealed = false;
  readonly loadPromise: void | Promise<void>;
  readonly figure: Figure;

  constructor(
    readonly question: Question & { kind: QuestionKind },
    host: FigureHost,
    signal: AbortSignal,
  ) {
    const definition = FIGURES[question.figure];
    this.figure = definition.create(host);
    this.loadPromise = this.figure.configure({
      attributes: new Attributes(question.attributes),
      input: question.input,
      changedNames: new Set(definition.attributes),
      signal,
    });
  }

  get isAnswered(): boolean {
    return this.isCorrect !== undefined;
  }

  gradeGuess(guess: Guess): void {
    this.guess = guess;
    this.isIncomplete = !isCompleteGuess(this.question, guess);
    if (this.isIncomplete) return;
    this.mistake = findMistake(this.question, guess);
    this.isRevealed = !this.mistake;
    // A query that fails to run does not count as an attempt.
    if (this.isAnswered || this.mistake?.error) return;
    this.isCorrect = this.isRevealed;
    this.firstGuess = guess;
  }

  toRecord(): TaskRecord {
    return { answer: this.firstGuess, draft: this.guess, revealed: this.isRevealed };
  }

  /** Marks the stored answer again, so that a record never holds a score. */
  restore({ answer, draft, revealed }: TaskRecord): void {
    const { question } = this;
    if (isCompleteGuess(question, answer)) this.gradeGuess(answer);
    if (revealed && !this.isRevealed) {
      this.reveal();
      this.mistake = isCompleteGuess(question, draft) ? findMistake(question, draft) : this.mistake;
    }
    if (typeof draft === typeof question.answer && draft) this.guess = draft;
  }

  reveal(): void {
    this.isRevealed = true;
    this.isCorrect ??= false;
    this.isIncomplete = false;
  }

  formatStory(messages: Messages): string {
    const { question } = this;
    const notes = question.notes?.map((note) => note(messages)) ?? [];
    if ("findMistake" in question) return messages.joinSentences(...notes);
    const { story: storyKey, recap = [] } = question;
    return messages.joinSentences(
      storyKey && messages.stories[storyKey],
      recap.length > 0 && messages.recap(recap),
      ...notes,
    );
  }

  formatText(messages: Messages): string {
    return messages.joinSentences(this.formatStory(messages), this.formatPrompt(messages));
  }

  /** The choices as a sentence, or "" if the question has none. */
  formatChoices(messages: Messages): string {
    const choices = "choices" in this.question ? this.question.choices : undefined;
    return choices ? messages.choices(choices.map((choice) => formatLabel(choice, messages))) : "";
  }

  /** A blank for each field or a box for each choice, for paper. A written query has neither. */
  formatBlanks(messages: Messages): string[] {
    const { fields = [], choices = [] } = this.question as PredictionQuestion;
    return [
      ...fields.map((field) => `${formatLabel(field, messages)} = ________`),
      ...choices.map((choice) => `□ ${formatLabel(choice, messages)}`),
    ];
  }

  formatFirstGuess(messages: Messages): string {
    const guess = this.firstGuess ?? messages.noAnswer;
    return typeof guess === "string" ? guess : messages.joinParts(this.#formatParts(guess, messages));
  }

  /** The question's text, with the required precision. */
  formatPrompt(messages: Messages): string {
    const { prompt: getPrompt, answer } = this.question;
    const decimalPlaces = typeof answer === "string" ? 0 : getDecimalPlaces(answer);
    return messages.joinSentences(getPrompt(messages), decimalPlaces > 0 && messages.round(decimalPlaces));
  }

  /** The duration of the answer's animation, as a multiple of the default step duration. */
  get pace(): number {
    const { step, arrivals = 1 } = this.question;
    const durationFactors = range(step + 1, step + arrivals + 1).map(
      (step) => this.figure.getDurationFactor?.(step) ?? 1,
    );
    return sum(durationFactors) / (arrivals > 1 ? ANIMATION_FRACTION : 1);
  }

  draw(view: View, isRevealed: boolean, messages: Messages): Drawing {
    const { question, mistake } = this;
    if (isRevealed || !("table" in question)) return this.figure.draw(this.#createFigureView(view, isRevealed));
    return renderReportsTable((view.interactive && mistake?.table) || question.table, view, messages);
  }

  /** The answer as text, preceded by the figure's caption if the question has a single arrival. */
  formatSolution(view: View, messages: Messages): string {
    const { question } = this;
    if ("findMistake" in question) return messages.queryAnswer(question.answer);
    const { answer, arrivals = 1 } = question;
    const decimalPlaces = Math.min(getDecimalPlaces(answer), 100);
    const parts = this.#formatParts(
      answer.map((value) => Number(value.toFixed(decimalPlaces))),
      messages,
    );
    const caption = arrivals === 1 && this.figure.getCaption(this.#createFigureView({ ...view, progress: 1 }, true));
    return messages.joinSentences(caption, messages.answer(parts));
  }

  /** Formats each field with its value in `values`, or each choice whose index is in `values`. */
  #formatParts(values: number[], messages: Messages): string[] {
    const { fields = [], choices = [] } = this.question as PredictionQuestion;
    return values.map((value, index) => {
      const field = fields[index];
      return field
        ? `${formatLabel(field, messages)} = ${formatExactNumber(value)}`
        : formatLabel(choices[value] as Label, messages);
    });
  }

  #createFigureView(view: View, isRevealed: boolean): View {
    const { step, panels, arrivals = 1 } = this.question;
    const elapsedArrivals = view.progress * arrivals;
    const arrivalIndex = Math.min(Math.floor(elapsedArrivals), arrivals - 1);
    const progress = arrivals > 1 ? clamp((elapsedArrivals - arrivalIndex) / ANIMATION_FRACTION, 0, 1) : view.progress;
    const playbackPosition = isRevealed ? { step: step + arrivalIndex + 1, progress } : { step, progress: 1 };
    // The "unspoiled" panel flag stops the query figure from drawing anything about future steps.
    return { ...view, ...playbackPosition, panels: new Set([...panels, "unspoiled"]), interactive: false };
  }
}
