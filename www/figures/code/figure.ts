import { html, nothing, svg, type TemplateResult } from "lit";
import { type Drawing, stackDrawings, translate } from "../../draw/drawing.js";
import { PRESENTATION_FONT_SIZES } from "../../draw/text.js";
import type { AttributeValues, Figure, FigureHost, Settings, View } from "../../element/figure.js";
import { prefersReducedMotion } from "../../element/player.js";
import { renderIcon } from "../../element/player-controls.js";
import type { Language } from "../../i18n/language.js";
import { AlgorithmTrace } from "../algorithm/trace.js";
import { describeStep, describeVerdict, formatOperation } from "./caption.js";
import { CHALLENGE_NAMES, CHALLENGES, type ChallengeName } from "./challenges.js";
import { createDraftKey, loadDraft, saveDraft } from "./drafts.js";
import { CodeEditor, type LineMarker } from "./editor.js";
import type { Verdict } from "./judge.js";
import { en, type Messages } from "./locales/en.js";
import { zh } from "./locales/zh.js";
import { Playback } from "./playback.js";
import { runCode } from "./run.js";
import { MIN_SIDE_BY_SIDE_WIDTH, type StepContext } from "./views/card.js";
import { renderCostChart } from "./views/chart.js";
import { renderListing } from "./views/listing.js";
import { renderState } from "./views/state.js";
import { renderStorage } from "./views/storage.js";

/** A disconnected element gets its draft as `code`. This keeps the skeleton, by shadow root, for its reconnection. */
const detachedDrafts = new WeakMap<object, { skeleton: string | undefined; draft: string | undefined }>();

function buildSkeleton(challenge: ChallengeName, { comments }: Messages): string {
  const { functionName, parameters } = CHALLENGES[challenge];
  const notes = challenge === "window-max" ? [comments.state] : [comments.storage, comments.head];
  if (challenge === "queue-push") notes.push(comments.queue);
  return `${notes.map((note) => `// ${note}\n`).join("")}function ${functionName}(${parameters.join(", ")}) {\n  // ${comments.body}\n  \n}`;
}

/** A textarea turns every line ending into a line feed. */
const normalizeLineEndings = (code: string) => code.replace(/\r\n?/g, "\n");

export class CodeFigure implements Figure {
  readonly #host: FigureHost;
  #playback!: Playback;
  #editor: CodeEditor | undefined;
  /** The `code` attribute. */
  #skeleton: string | undefined;
  /** The student's text, if it differs from the skeleton. */
  #draft: string | undefined;
  /** Undefined where there is no DOM. */
  #draftKey: string | undefined;
  #isDraftSaved = true;
  /** The code that gave the playback's verdict. */
  #judgedCode: string | undefined;
  #pendingRun: { code: string; controller: AbortController; promise: Promise<void> } | undefined;

  constructor(host: FigureHost) {
    this.#host = host;
  }

  configure({ attributes }: Settings): void {
    const challenge = attributes.readChoice("challenge", CHALLENGE_NAMES) ?? "ring-push";
    const code = attributes.readText("code");
    this.#skeleton = code && normalizeLineEndings(code);
    this.#showVerdict(challenge, undefined);
    if (typeof document === "undefined") return;
    const root = this.#host.root as ShadowRoot;
    const detached = detachedDrafts.get(root);
    detachedDrafts.delete(root);
    const isReconnected = detached?.draft !== undefined && detached.draft === code;
    if (isReconnected) this.#skeleton = detached.skeleton;
    this.#draftKey = createDraftKey(root.host.id, challenge, this.#skeleton);
    this.#draft = isReconnected ? code : loadDraft(this.#draftKey);
  }

  get lastStep(): number {
    return this.#playback.lastStep;
  }

  get code(): string {
    return this.#draft ?? this.#getSkeleton();
  }

  set code(code: string) {
    const text = normalizeLineEndings(code);
    this.#draft = text === this.#getSkeleton() ? undefined : text;
    this.#isDraftSaved = !this.#draftKey || saveDraft(this.#draftKey, this.#draft);
    this.#host.refresh();
  }

  get edited(): boolean {
    return this.#draft !== undefined;
  }

  restore(): void {
    this.#editor?.replaceCode(this.#getSkeleton());
    this.#showVerdict(this.#playback.challenge, undefined);
    this.code = this.#getSkeleton();
  }

  /** A call during a run of the same code shares that run, and a call with other code replaces it. */
  run(): Promise<void> {
    const [host, code, { challenge }] = [this.#host, this.code, this.#playback];
    if (this.#pendingRun?.code === code) return this.#pendingRun.promise;
    this.#pendingRun?.controller.abort();
    const controller = new AbortController();
    const handleVerdict = (verdict: Verdict) => {
      this.#showVerdict(challenge, verdict);
      this.#judgedCode = code;
      host.pause();
      host.refresh();
      const isPlayed = !verdict.failure && !prefersReducedMotion();
      host.seek(this.#playback.hasTrace && !isPlayed ? this.lastStep : 0);
      if (isPlayed) host.play();
      host.emit("run", this.getState(host.step));
    };
    const promise = runCode(challenge, code, host.root, controller.signal).then(
      (verdict) => (controller.signal.aborted ? undefined : handleVerdict(verdict)),
      (error) => (controller.signal.aborted ? undefined : Promise.reject(error)),
    );
    this.#pendingRun = { code, controller, promise };
    host.refresh();
    return promise;
  }

  getState(step: number) {
    const { writes, moves } = this.#playback.getStep(this.lastStep).frame;
    const verdict = this.#isStale ? undefined : this.#playback.verdict;
    return {
      step,
      passed: verdict?.failure === null,
      failure: structuredClone(verdict?.failure ?? null),
      cost: { writes, moves },
    };
  }

  getDurationFactor(step: number): number {
    return this.#playback.getStep(step).isCallEnd ? 1.1 : 0.65;
  }

  draw(view: View): Drawing {
    const { interactive, panels, width, height, language, step } = view;
    const { model } = this.#playback;
    const hasListing = !interactive && panels.has("editor");
    // On a slide the listing is on the left, as the editor is.
    const pictureWidth = hasListing && height && width >= 840 ? Math.max(MIN_SIDE_BY_SIDE_WIDTH, 0.55 * width) : width;
    const [context, pictureView] = [this.#createContext(view), { ...view, width: pictureWidth }];
    const picture =
      model instanceof AlgorithmTrace
        ? renderState(context, model, pictureView)
        : renderStorage(context, model, pictureWidth);
    const detailsWidth = pictureWidth < width ? width - pictureWidth - 16 : width;
    const listing = hasListing && renderListing(this.#getCode(language), this.#getMarker(step), detailsWidth);
    const hasChart = !interactive || (height !== undefined && !panels.has("editor"));
    const chart = hasChart && this.#drawChart({ ...view, width: detailsWidth });
    if (pictureWidth === width) return stackDrawings([listing, picture, chart]);
    const details = stackDrawings([listing, chart]);
    return {
      height: Math.max(details.height, picture.height),
      body: svg`${details.body}${translate(width - pictureWidth, 0, picture.body)}`,
    };
  }

  getTitle(language: Language): string {
    return { en, zh }[language].title(this.#playback.challenge);
  }

  getCaption({ step, language }: View): string {
    return describeStep(this.#playback, step, { en, zh }[language]);
  }

  renderHeader(view: View): TemplateResult {
    const { panels, controls, language, step } = view;
    const isFit = view.height !== undefined;
    const messages = { en, zh }[language];
    const runButton = html`<button part="button" class="primary execute" aria-disabled=${!!this.#pendingRun} @click=${() => this.run()}
      >${renderIcon("play")}${this.#pendingRun ? messages.running : messages.run}</button>`;
    const help = html`<span id="editor-help" class=${this.#isDraftSaved ? "note help" : "problem"}>${this.#isDraftSaved ? messages.help : messages.notSaved}</span>`;
    return html`<div class="workspace" part="workspace">
      ${panels.has("task") ? html`<p class="task">${messages.tasks[this.#playback.challenge]}</p>` : nothing}
      ${panels.has("editor") ? html`<div class="editor mono" part="editor">${this.#getEditor().render(this.code, messages.editor, this.#getMarker(step), isFit)}</div>` : nothing}
      <div class="fields">${controls.has("run") ? runButton : nothing}${panels.has("editor") ? help : nothing}</div>
      <div role="status">${this.#renderVerdict(messages)}</div>
      ${isFit && panels.has("editor") ? this.#renderChart({ ...view, width: 460 }) : nothing}</div>`;
  }

  renderFooter(view: View): TemplateResult | undefined {
    return view.height === undefined ? this.#renderChart(view) : undefined;
  }

  getAttributes(): AttributeValues {
    return this.#draft === undefined ? {} : { code: this.#draft };
  }

  dispose(): void {
    if (this.#draftKey) detachedDrafts.set(this.#host.root, { skeleton: this.#skeleton, draft: this.#draft });
    this.#pendingRun?.controller.abort();
    this.#playback?.dispose();
  }

  /** Whether the student has edited the code since it was judged. A skeleton that changes language is no edit. */
  get #isStale(): boolean {
    return (
      this.#judgedCode !== undefined &&
      this.#judgedCode !== this.#getCode("en") &&
      this.#judgedCode !== this.#getCode("zh")
    );
  }

  #getSkeleton(language = this.#host.language): string {
    return this.#skeleton ?? buildSkeleton(this.#playback.challenge, { en, zh }[language]);
  }

  #getCode(language: Language): string {
    return this.#draft ?? this.#getSkeleton(language);
  }

  #getEditor(): CodeEditor {
    this.#editor ??= new CodeEditor({
      onChange: (code) => {
        if (code === this.code) return;
        this.#host.pause();
        this.code = code;
      },
      onRun: () => this.run(),
      onEscape: () =>
        (
          this.#host.root.querySelector<HTMLElement>(".execute") ?? this.#host.root.querySelector<HTMLElement>(".frame")
        )?.focus(),
    });
    return this.#editor;
  }

  #showVerdict(challenge: ChallengeName, verdict: Verdict | undefined): void {
    this.#pendingRun?.controller.abort();
    this.#pendingRun = this.#judgedCode = undefined;
    this.#playback?.dispose();
    this.#playback = new Playback(challenge, verdict);
  }

  #getMarker(step: number): LineMarker | undefined {
    if (this.#isStale) return undefined;
    const { frame, failure } = this.#playback.getStep(step);
    const errorLine = this.#playback.hasTrace ? failure?.line : this.#playback.verdict?.failure?.line;
    if (errorLine) return { line: errorLine, text: "", isError: true };
    const markedFrame = failure ? this.#playback.findDifferingAccess(failure) : frame;
    return markedFrame && { line: markedFrame.line, text: formatOperation(markedFrame), isError: !!failure };
  }

  #renderVerdict(messages: Messages) {
    const { verdict } = this.#playback;
    if (!verdict) return nothing;
    const { failure } = verdict;
    const isOutdated = this.#isStale || this.#pendingRun;
    return html`<div part="verdict" class="verdict ${isOutdated ? "outdated" : failure ? "failed" : "passed"}">
      <p><b>${this.#isStale ? messages.stale : failure ? "✗" : "✓"}</b> ${describeVerdict(this.#playback, messages)}</p>
      ${failure?.hint ? html`<p class="hint"><b>${messages.hint}</b> ${messages.hints[failure.hint]}</p>` : nothing}</div>`;
  }

  #renderChart(view: View): TemplateResult | undefined {
    const chart = this.#drawChart(view);
    if (!chart) return undefined;
    return html`<svg part="details" class="picture details" viewBox="0 0 ${view.width} ${chart.height}">${chart.body}</svg>`;
  }

  #drawChart(view: View): Drawing | false {
    const samples = this.#playback.verdict?.costSamples ?? [];
    return (
      view.panels.has("chart") && samples.length > 0 && renderCostChart(this.#createContext(view), samples, view.width)
    );
  }

  #createContext({ step, progress, panels, language, height }: View): StepContext {
    const playback = this.#playback;
    const minFontSize = height ? PRESENTATION_FONT_SIZES.label : 0;
    return {
      ...playback.getStep(step),
      playback,
      progress,
      panels,
      minFontSize,
      language,
      messages: { en, zh }[language],
    };
  }
}
