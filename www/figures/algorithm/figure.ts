import { html, type TemplateResult } from "lit";
import { type Drawing, stackDrawings } from "../../draw/drawing.js";
import type { AttributeValues, Figure, FigureHost, Settings, View } from "../../element/figure.js";
import type { Language } from "../../i18n/language.js";
import { checkPushedValues, writeLiveValues } from "../models/source.js";
import { shiftStep } from "../stream-log.js";
import { formatCaption } from "./caption.js";
import { AlgorithmControls } from "./fields.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";
import { checkBits, isBit, readSource, type Source } from "./source.js";
import { AlgorithmTrace } from "./trace.js";
import { createRenderContext, getDurationFactor } from "./views/context.js";
import { MIN_SIDE_BY_SIDE_WIDTH, renderPanels } from "./views/panels.js";

/**
 * On a narrow page, the code and cost panels go below the controls, so that the structure and the player fit one
 * screen.
 */
function hasFooter({ interactive, height, width }: View): boolean {
  return interactive && height === undefined && width < MIN_SIDE_BY_SIDE_WIDTH;
}

/** Each step is one arrival. */
export class AlgorithmFigure implements Figure {
  readonly #controls: AlgorithmControls;
  #source!: Source;
  #trace = new AlgorithmTrace("deque", 1, []);

  constructor(private readonly host: FigureHost) {
    this.#controls = new AlgorithmControls(host);
  }

  configure(settings: Settings): void {
    const source = readSource(settings);
    const { algorithm, width, history } = source;
    // A live figure replays its retained values, if the new algorithm accepts them.
    const retainedValues = history && this.#source?.history ? this.#trace.values.slice() : undefined;
    const values = algorithm === "dgim" && !retainedValues?.every(isBit) ? undefined : retainedValues;
    if (values) shiftStep(this.host, values.length - this.lastStep);
    this.#source = source;
    this.#controls.clearError();
    this.#trace.dispose();
    this.#trace = new AlgorithmTrace(algorithm, width, values ?? source.values);
  }

  push(items: readonly unknown[]): void {
    const values = checkPushedValues(items, false) as number[];
    this.#trace.append(this.#trace.algorithm === "dgim" ? checkBits(values) : values);
    this.#trace.dropBefore(this.firstStep);
  }

  get firstStep(): number {
    return Math.max(0, this.lastStep - (this.#source.history ?? Infinity));
  }

  get lastStep(): number {
    return this.#trace.values.length;
  }

  getDurationFactor(step: number): number {
    return getDurationFactor(this.#trace.costs.get(step - 1) ?? 0);
  }

  getState(step: number) {
    const trace = this.#trace;
    return {
      step,
      result: trace.getResult(step),
      operations: trace.countOperations(step),
      rescanOperations: trace.countRescanOperations(step),
    };
  }

  draw(view: View): Drawing {
    const { main, below } = this.#renderPanels(view);
    return stackDrawings([main, !hasFooter(view) && below]);
  }

  renderFooter(view: View): TemplateResult | undefined {
    const below = hasFooter(view) && this.#renderPanels(view).below;
    if (!below) return undefined;
    return html`<svg part="details" class="picture details" viewBox="0 0 ${view.width} ${below.height}">${below.body}</svg>`;
  }

  getTitle(language: Language): string {
    const [messages, { algorithm }] = [{ en, zh }[language], this.#trace];
    return messages.title(messages.names[algorithm], messages.results[algorithm]);
  }

  getCaption({ step, language }: View): string {
    return formatCaption(this.#trace, step, { en, zh }[language]);
  }

  renderControls(view: View): TemplateResult {
    return this.#controls.render(this.#source, view);
  }

  getAttributes(): AttributeValues {
    if (this.#source.history) return writeLiveValues(this.#trace.values, this.host.step, this.#trace.width);
    return this.#source.origin === "input" ? { values: this.#source.values.join() } : {};
  }

  dispose(): void {
    this.#trace.dispose();
  }

  #renderPanels(view: View) {
    return renderPanels(createRenderContext(this.#trace, view.step, view.progress, { en, zh }[view.language]), view);
  }
}
