import { html, nothing, svg, type TemplateResult } from "lit";
import { type Drawing, stackDrawings } from "../../draw/drawing.js";
import type { AttributeValues, Figure, FigureHost, Settings, View } from "../../element/figure.js";
import type { Language } from "../../i18n/language.js";
import { mapMaybePromise } from "../query/attributes.js";
import { Attempt, type AttemptRecord, openAttemptRecord, openSuccessorSeed } from "./attempt.js";
import { createQuestions, type Exercise, readExercise } from "./exercise.js";
import { renderForm } from "./form.js";
import { drawHeading, renderHeading, renderProgress } from "./header.js";
import { INPUT_ATTRIBUTES, writeInlineData } from "./input.js";
import { en, type Messages } from "./locales/en.js";
import { zh } from "./locales/zh.js";
import type { Guess } from "./marking.js";
import { renderResult } from "./result.js";
import { getNextSeed, normalizeSeed, parseSeed } from "./seed.js";
import { printFigure, renderSheet, SHEETS, type Sheet } from "./sheet.js";
import { Task } from "./task.js";

export const ATTRIBUTES = [
  "heading",
  "instructions",
  "homework",
  "seed",
  "kinds",
  "count",
  "sheet",
  ...INPUT_ATTRIBUTES,
];

/** Each step is one question. */
export class ExerciseFigure implements Figure {
  /** Undefined until the first `configure` succeeds. */
  #attempt!: Attempt;
  /** The attributes that define the question set, which a printed copy needs. */
  #attributes: Record<string, string> = {};
  /** The seed that the page set, before any New questions. */
  #pageSeed = "";
  /** The seed that New questions is switching to. */
  #pendingSeed: string | undefined;
  #sheet: Sheet | undefined;
  #isHomework = false;
  /** The step at which New questions awaits confirmation. */
  #confirmationStep: number | undefined;

  constructor(private readonly host: FigureHost) {}

  configure(settings: Settings): void | Promise<void> {
    const { attributes, signal } = settings;
    this.#sheet = attributes.readChoice("sheet", SHEETS);
    this.#isHomework = attributes.readFlag("homework");
    const attributeEntries = ATTRIBUTES.map((name) => [name, attributes.readText(name)]);
    this.#attributes = Object.fromEntries(attributeEntries.filter(([, value]) => value !== undefined));
    return mapMaybePromise(readExercise(settings), (exercise) => {
      signal.throwIfAborted();
      this.#startAttempt(exercise, settings);
      const loadPromises = this.#attempt.tasks.map((task) => task.loadPromise);
      return loadPromises.some(Boolean) ? Promise.all(loadPromises).then(() => {}) : undefined;
    });
  }

  get lastStep(): number {
    return this.#attempt.tasks.length - 1;
  }

  getDurationFactor(step: number): number {
    const task = this.#getTask(step);
    return task.isRevealed ? task.pace : 1;
  }

  getState(step: number) {
    const { question, firstGuess, isCorrect = null, mistake, isRevealed } = this.#getTask(step);
    const { seed, score, answeredCount, tasks } = this.#attempt;
    return {
      step,
      seed: parseSeed(seed),
      kind: question.kind,
      question: { figure: question.figure, ...question.attributes, step: String(question.step) },
      answer: structuredClone(firstGuess),
      correct: isCorrect,
      hint: mistake?.hint ?? null,
      revealed: isRevealed,
      score,
      answered: answeredCount,
      total: tasks.length,
    };
  }

  getAttributes(inline: boolean): AttributeValues {
    const { exercise, seed } = this.#attempt;
    return {
      ...(inline && writeInlineData(exercise.input)),
      ...(seed !== normalizeSeed(this.#attributes.seed ?? "1") && { seed }),
    };
  }

  draw(view: View): Drawing {
    const messages = { en, zh }[view.language];
    if (!view.interactive) {
      const picture = this.#getTask(view.step).draw(view, this.#isRevealed(view), messages);
      return stackDrawings([drawHeading(this.#attempt.exercise, view.width), picture]);
    }
    if (this.#sheet) return { height: 0, body: svg`` };
    // Skip the backward animation, which would show the later question's figure under the earlier question's prompt.
    const effectiveView =
      view.progress < 1 && view.step !== this.host.step ? { ...view, step: this.host.step, progress: 1 } : view;
    return this.#getTask(effectiveView.step).draw(effectiveView, this.#isRevealed(effectiveView), messages);
  }

  getTitle(language: Language): string {
    const messages = { en, zh }[language];
    const { exercise, seed } = this.#attempt;
    return messages.title(messages[this.#sheet ?? "exercises"], exercise.heading, seed);
  }

  renderHeader(view: View): TemplateResult {
    const messages = { en, zh }[view.language];
    const attempt = this.#attempt;
    if (this.#sheet) return renderSheet(this.#sheet, attempt, view, messages);
    const task = this.#getTask(view.step);
    return html`<div class=${task.isIncomplete ? "open" : task.mistake ? "wrong" : task.isRevealed ? "right" : ""}>
      ${renderHeading(attempt.exercise)}${renderProgress(attempt, view.step, messages, (step) => this.host.seek(step))}
      <p id="prompt" part="prompt" aria-live="polite"
        ><span class="story">${task.formatStory(messages)}</span>${messages.space}${task.formatPrompt(messages)}</p></div>`;
  }

  getCaption(view: View): string {
    const messages = { en, zh }[view.language];
    const task = this.#getTask(view.step);
    const solution = this.#isRevealed(view) ? task.formatSolution(view, messages) : "";
    // An export has no header or inputs, so its caption includes the prompt and the choices.
    if (!view.interactive)
      return messages.joinSentences(task.formatText(messages), solution || task.formatChoices(messages));
    if (this.#sheet) return "";
    const { mistake, question } = task;
    if (task.isIncomplete)
      return messages.incomplete["findMistake" in question ? "query" : question.fields ? "fields" : "choices"];
    if (solution) {
      const firstAnswer = !task.isCorrect && messages.firstAnswer(task.formatFirstGuess(messages));
      return messages.joinSentences(mistake ? solution : messages.right(solution), !view.height && firstAnswer);
    }
    // A slide omits the instructions to leave more height for the drawing.
    if (!mistake) return view.height ? "" : "findMistake" in question ? messages.compose : messages.predict;
    return mistake.error
      ? messages.joinSentences(messages.hints[mistake.hint], this.host.formatError(mistake.error))
      : messages.wrong(messages.hints[mistake.hint]);
  }

  renderControls(view: View): TemplateResult {
    const messages = { en, zh }[view.language];
    const sheets: readonly Sheet[] = this.#sheet
      ? [this.#sheet]
      : this.#isHomework
        ? ["worksheet"]
        : ["worksheet", "key"];
    const renderPrintButton = (sheet: Sheet) =>
      html`<button class="quiet" @click=${() => this.#print(sheet)}>${messages.print[sheet]}</button>`;
    return html`${this.#sheet ? nothing : this.#renderForm(view, messages)}
      ${view.controls.has("print") ? html`<div class="print">${sheets.map(renderPrintButton)}</div>` : nothing}`;
  }

  renderFooter(view: View): TemplateResult | undefined {
    const { host } = this;
    const isConfirming = this.#confirmationStep === host.step;
    // On a slide the panel would shrink the picture, so it waits for New questions.
    const isFinished = this.#getTask(this.lastStep).isAnswered && (this.#isHomework || !view.height);
    if (this.#sheet || !(isFinished || isConfirming)) return undefined;
    const confirmErase = (isConfirmed: boolean) => {
      if (isConfirmed) return this.#startNextSet();
      this.#confirmationStep = undefined;
      host.refresh();
      this.#focus(".answer .primary");
    };
    return renderResult(this.#attempt, { en, zh }[view.language], {
      refresh: () => host.refresh(),
      printResult: () => this.#print("result"),
      confirmErase: isConfirming && !this.#attempt.isSaved ? confirmErase : undefined,
    });
  }

  dispose(): void {
    for (const { figure } of this.#attempt?.tasks ?? []) figure.dispose();
  }

  /** Generates the questions of `exercise`, and resumes the stored attempt at them. */
  #startAttempt(exercise: Exercise, { attributes, input, signal }: Settings): void {
    const { host } = this;
    const isSlide = attributes.readFlag("fit") && !this.#isHomework;
    // A slide must not open with the answers of last week's lecture.
    const openRecord = (seed: string) => openAttemptRecord(isSlide ? "sessionStorage" : "localStorage", exercise, seed);
    const isPageLoad = !this.#attempt && !this.#sheet;
    let seed = normalizeSeed(attributes.readText("seed") ?? "1");
    if (seed !== this.#pendingSeed) this.#pageSeed = seed;
    const successorSeed = isPageLoad && !this.#isHomework ? openSuccessorSeed(exercise, seed).read() : undefined;
    if (successorSeed && openRecord(successorSeed).read()) seed = successorSeed;

    const tasks = createQuestions(exercise, seed).map((question) => new Task(question, host, signal));
    this.dispose();
    this.#confirmationStep = undefined;
    const isBlank = this.#sheet && this.#sheet !== "result";
    this.#attempt = new Attempt(exercise, seed, tasks, isBlank ? undefined : openRecord(seed));
    // `#print` passes the record as `input`, since storage may be unavailable.
    this.#attempt.load(this.#sheet === "result" ? (input as AttemptRecord | undefined) : undefined);
    if (isPageLoad && !isSlide && this.#attempt.answeredCount > 0 && attributes.readText("step") === undefined) {
      const openStep = tasks.findIndex((task) => !task.isRevealed);
      host.seek(openStep < 0 ? this.lastStep : openStep);
    }
  }

  #renderForm({ step }: View, messages: Messages): TemplateResult {
    const { host } = this;
    const [attempt, task] = [this.#attempt, this.#getTask(step)];
    const applyAction = (mutate: () => void) => {
      const { isAnswered } = task;
      attempt.update(mutate);
      if (task.isRevealed) host.replay();
      else host.refresh();
      if (!isAnswered && task.isAnswered) host.emit("score", this.getState(step));
    };
    const lastLabel = this.#isHomework ? messages.finish : messages.newQuestions;
    return renderForm(task, step === this.lastStep ? lastLabel : messages.next, messages, {
      storeDraft: (guess: Guess) => attempt.update(() => Object.assign(task, { guess })),
      checkAnswer: (guess: Guess) => applyAction(() => task.gradeGuess(guess)),
      revealAnswer: () => applyAction(() => task.reveal()),
      goToNext: () => this.#goToNext(step),
    });
  }

  #goToNext(step: number): void {
    const { host } = this;
    if (host.seek(step + 1)) this.#focus(".answer :is(input, textarea):enabled");
    else if (this.#isHomework) this.#focus(".outcome input");
    else if (this.#attempt.isSaved) this.#startNextSet();
    else {
      this.#confirmationStep = step;
      host.refresh();
      // The focused button keeps the answers, so that no number of Enter presses erases them.
      this.#focus(".confirm button");
    }
  }

  #startNextSet(): void {
    const attempt = this.#attempt;
    const seed = getNextSeed(attempt.seed);
    attempt.erase();
    openSuccessorSeed(attempt.exercise, this.#pageSeed).write(seed);
    this.#pendingSeed = seed;
    this.host.setAttributes({ seed, step: "0" });
    this.#focus(".answer :is(input, textarea):enabled");
  }

  /** Focuses the first match of `selector` after the pending render. */
  async #focus(selector: string): Promise<void> {
    await new Promise(requestAnimationFrame);
    this.host.root.querySelector<HTMLElement>(selector)?.focus();
  }

  #print(sheet: Sheet): void {
    const { seed } = this.#attempt;
    const attributes = {
      figure: "exercise",
      ...this.#attributes,
      seed,
      sheet,
      theme: "light",
      lang: this.host.language,
    };
    printFigure(attributes, this.#attempt.toRecord());
  }

  /** Clamps `step`, because the player may request a stale step after the question count has decreased. */
  #getTask(step: number): Task {
    return this.#attempt.tasks[Math.min(step, this.lastStep)] as Task;
  }

  /** An export hides the answer regardless of the user's progress, unless it is the answer key. */
  #isRevealed({ step, interactive }: View): boolean {
    return this.#sheet === "key" || (interactive && this.#getTask(step).isRevealed);
  }
}
