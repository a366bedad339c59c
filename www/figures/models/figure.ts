import { html, nothing, type TemplateResult } from "lit";
import type { Drawing } from "../../draw/drawing.js";
import { PRESENTATION_FONT_SIZES } from "../../draw/text.js";
import type { AttributeValues, Figure, FigureHost, Settings, View } from "../../element/figure.js";
import type { Language } from "../../i18n/language.js";
import { shiftStep } from "../stream-log.js";
import { describeStep } from "./caption.js";
import { renderStreamField, renderWidthField, ValuesField } from "./fields.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";
import { SlotInspector } from "./slot-inspector.js";
import {
  checkPushedValues,
  checkQueue,
  MAX_SLOTS,
  MAX_VALUES,
  parseValues,
  readSource,
  type Source,
  type Value,
  writeLiveValues,
} from "./source.js";
import { Timeline } from "./timeline.js";
import { renderDetails, renderPicture } from "./views/picture.js";
import { type Change, getCardModels, isComparisonView, type RenderContext } from "./views/render-context.js";

/** With both models shown, the details go under the controls, so that the models and the player share a screen. */
function hasFooter({ interactive, panels, height }: View): boolean {
  return interactive && !height && getCardModels(panels).length > 1;
}

/** A row wraps as it gets wider, which would push a slider that was under it away from the pointer. */
function isWidthFieldInHeader({ panels, height }: View): boolean {
  return !height && (panels.has("vector") || panels.has("array"));
}

export class ModelsFigure implements Figure {
  readonly #host: FigureHost;
  readonly #slotInspector: SlotInspector;
  readonly #valuesField: ValuesField;
  #source!: Source;
  #timeline!: Timeline;

  constructor(host: FigureHost) {
    this.#host = host;
    this.#slotInspector = new SlotInspector(host);
    this.#valuesField = new ValuesField(host, (list, limit) => {
      const { queue } = this.#source;
      const values = parseValues((language) => ({ en, zh })[language].yours, list, limit, queue);
      if (queue) checkQueue(values);
      return values;
    });
  }

  configure(settings: Settings): void {
    const source = readSource(settings);
    const timeline = new Timeline(source);
    // A new width or history replays the retained values.
    if (source.history && this.#source?.history && source.queue === this.#source.queue) {
      timeline.append(this.#getReplayableValues(this.firstStep));
      shiftStep(this.#host, timeline.values.length - this.lastStep);
    }
    this.#source = source;
    this.dispose();
    this.#timeline = timeline;
    this.#slotInspector.target = undefined;
    this.#valuesField.clearError();
  }

  get lastStep(): number {
    return this.#timeline.values.length;
  }

  get firstStep(): number {
    return this.#timeline.firstStep;
  }

  push(items: readonly unknown[]): void {
    this.#timeline.append(checkPushedValues(items, true, this.#source.queue));
  }

  getState(step: number) {
    const { vector, circular, values, queue } = this.#timeline.getSnapshot(step);
    const toPlainState = ({ after: { width, head, length, slots, cost } }: Change) => ({
      ...(queue && { width }),
      head,
      length,
      slots: slots.map((tuple) => (tuple === null ? null : values.get(tuple))),
      cost: { ...cost },
    });
    return { step, vector: toPlainState(vector), circular: toPlainState(circular) };
  }

  draw(view: View): Drawing {
    return renderPicture(this.#createRenderContext(view), view, !hasFooter(view));
  }

  renderFooter(view: View): TemplateResult | undefined {
    const drawing = hasFooter(view) && renderDetails(this.#createRenderContext(view), view.width);
    if (!drawing || drawing.height === 0) return undefined;
    return html`<svg part="details" class="picture details" viewBox="0 0 ${view.width} ${drawing.height}">${drawing.body}</svg>`;
  }

  getTitle(language: Language): string {
    return { en, zh }[language].title;
  }

  getCaption({ step, language, panels }: View): string {
    return describeStep(this.#timeline.getSnapshot(step), panels, { en, zh }[language]);
  }

  renderHeader(view: View): TemplateResult {
    const hasWidthField = view.controls.has("width") && isWidthFieldInHeader(view);
    return html`${hasWidthField ? html`<div class="fields above" part="fields">${this.#renderWidthField()}</div>` : nothing}`;
  }

  renderControls(view: View): TemplateResult {
    const { controls, language } = view;
    const { values, queue, history } = this.#source;
    const hasWidth = controls.has("width") && !isWidthFieldInHeader(view);
    const isBesidePlayButton = hasWidth && controls.has("play") && controls.size === 2;
    return html`<div class=${isBesidePlayButton ? "fields beside" : "fields"} part="fields">
      ${hasWidth ? this.#renderWidthField() : nothing}
      ${controls.has("generator") && !history ? renderStreamField(this.#host, this.#source) : nothing}
      ${controls.has("value") && !history ? this.#valuesField.render(values, queue ? { en, zh }[language].queuePlaceholder : undefined) : nothing}</div>`;
  }

  getAttributes(): AttributeValues {
    const { history, queue, slotCount, origin, values } = this.#source;
    if (!history) return origin === "input" ? { values: values.join() } : {};
    const { step } = this.#host;
    if (!queue || (this.lastStep <= MAX_VALUES && this.#timeline.values.start === 0))
      return writeLiveValues(this.#timeline.values, step, slotCount);
    const { length, width } = this.#timeline.getSnapshot(step).circular.after;
    const queueValues = this.#getReplayableValues(step).slice(0, MAX_VALUES);
    return { values: queueValues.join(), step: String(length), "window-width": String(width) };
  }

  dispose(): void {
    this.#timeline?.dispose();
  }

  /** The retained values. A queue whose start is dropped restarts from its contents at `step`. */
  #getReplayableValues(step: number): Value[] {
    const { values } = this.#timeline;
    if (!this.#source.queue || (values.start === 0 && values.length <= MAX_VALUES)) return values.slice();
    const { order } = this.#timeline.getSnapshot(step).circular.after;
    return [...order.map((tuple) => values.get(tuple) as Value), ...values.slice(step)];
  }

  #renderWidthField(): TemplateResult {
    return renderWidthField(this.#host, this.#source.slotCount, MAX_SLOTS, (width) => this.#resize(width));
  }

  /** A full window on a generated stream stays full, or a wider one would have no moves to show. */
  #resize(width: number): void {
    const [host, previousLastStep] = [this.#host, this.lastStep];
    const { step } = host;
    const { slotCount, origin, queue } = this.#source;
    host.setAttributes({ "window-width": String(width) });
    if (queue || origin === "values" || origin === "input" || step < slotCount) return;
    const scaledStep = Math.max(width + 1, Math.round((step * this.lastStep) / previousLastStep));
    host.seek(previousLastStep === this.lastStep ? step - slotCount + width : scaledStep);
  }

  #createRenderContext({ step, progress, panels, language, interactive, height }: View): RenderContext {
    const scene = this.#timeline.getSnapshot(step);
    const isComparison = isComparisonView(panels);
    const context: RenderContext = {
      snapshot: scene,
      progress,
      panels,
      isComparison,
      minFontSize: height ? PRESENTATION_FONT_SIZES.label : 0,
      messages: { en, zh }[language],
    };
    // The transition function is a window's; a queue has none.
    if (!interactive || isComparison || scene.queue) return context;
    const { target } = this.#slotInspector;
    context.hoverTarget = target && {
      ...target,
      transition: this.#timeline.getTransition(step, target.model, target.slot),
    };
    context.renderHitArea = (model, shape, slots) => this.#slotInspector.renderHitArea(context, model, shape, slots);
    return context;
  }
}
