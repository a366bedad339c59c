// The Embed dialog's form for SVG, PNG, GIF, filmstrip and print exports.

import { html, nothing, type TemplateResult } from "lit";
import { downloadFile } from "../../element/download.js";
import { createLocalizedError } from "../../i18n/errors.js";
import { LANGUAGE_TAGS, type Language } from "../../i18n/language.js";
import type { TaskOptions } from "../../tasks/worker.js";
import type { EmbedDraft } from "../dialog/draft.js";
import { renderCheckbox, renderSelect } from "../dialog/fields.js";
import type { FormContext, PicturesForm } from "../dialog/form.js";
import { en as dialogEn } from "../locales/en.js";
import { zh as dialogZh } from "../locales/zh.js";
import { renderFilmstrip } from "./filmstrip.js";
import { createGifFile } from "./gif.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";
import { createPngFile, createSvgFile, type FrameSequence, toGreyscale } from "./picture.js";
import { printDocument, renderPrintDocument } from "./print.js";

const MAX_STEPS = { gif: 60, filmstrip: 24, print: 200 };
const LAYOUT_WIDTHS = { screen: undefined, wide: 1040, medium: 720, narrow: 440 };
const DEFAULT_STEP_COUNT = 6;

const getMessages = (language: Language) => ({ en, zh })[language];

/** The settings that apply only to picture exports, in addition to those of the draft. */
class PictureExportForm {
  layout: keyof typeof LAYOUT_WIDTHS = "screen";
  grey = false;
  from: number;
  to: number;

  readonly #draft: EmbedDraft;
  readonly #step: number;

  constructor(draft: EmbedDraft) {
    const { element, view } = draft.embedSource;
    this.#draft = draft;
    this.#step = view.step;
    this.to = Math.min(view.step + DEFAULT_STEP_COUNT - 1, element.lastStep);
    this.from = Math.max(element.firstStep, this.to - DEFAULT_STEP_COUNT + 1);
  }

  renderPreview(): string {
    return this.#createSequence([this.#step]).draw(this.#step);
  }

  render({ language, runJob }: FormContext): TemplateResult {
    const messages = getMessages(language);
    const { firstStep, lastStep } = this.#draft.embedSource.element;
    const renderExportButton = (
      label: string,
      getFileName: () => string,
      createFile: (taskOptions: TaskOptions) => Blob | Promise<Blob>,
    ) => {
      const saveFile = async (taskOptions: TaskOptions) => {
        const fileName = getFileName();
        const file = await createFile(taskOptions);
        taskOptions.signal?.throwIfAborted();
        downloadFile(file, fileName);
        return (language: Language) => ({ en: dialogEn, zh: dialogZh })[language].saved(fileName);
      };
      return html`<button @click=${() => runJob(saveFile)}>${label}</button>`;
    };
    const renderStepField = (key: "from" | "to") =>
      html`<label>${messages[key]}<input type="number" min=${firstStep} max=${lastStep} value=${this[key]}
        @change=${(event: Event) => (this[key] = (event.target as HTMLInputElement).valueAsNumber)} /></label>`;
    const createStepFileName = (extension: string) => () => `step-${this.#step}.${extension}`;
    const createRangeFileName = (extension: string) => () => `steps-${this.from}-${this.to}.${extension}`;
    const createFilmstrip = (taskOptions: TaskOptions) =>
      renderFilmstrip(this.#createSequence(this.#getSelectedSteps(MAX_STEPS.filmstrip), true), taskOptions);
    const printSteps = async (taskOptions: TaskOptions) => {
      const sequence = this.#createSequence(this.#getSelectedSteps(MAX_STEPS.print), true);
      printDocument(await renderPrintDocument(sequence, LANGUAGE_TAGS[this.#draft.language], taskOptions));
      return () => "";
    };
    const rangeFields = html`<fieldset>
      <legend>${messages.manySteps}</legend>
      <div class="fields">${renderStepField("from")}${renderStepField("to")}</div>
      <div class="fields">
        ${renderExportButton(messages.exports.gif, createRangeFileName("gif"), (taskOptions) => createGifFile(this.#createSequence(this.#getSelectedSteps(MAX_STEPS.gif)), taskOptions))}
        ${renderExportButton(messages.exports.stripSVG, createRangeFileName("svg"), async (taskOptions) => createSvgFile(await createFilmstrip(taskOptions)))}
        ${renderExportButton(messages.exports.stripPNG, createRangeFileName("png"), async (taskOptions) => createPngFile(await createFilmstrip(taskOptions)))}
        <button @click=${() => runJob(printSteps)}>${messages.exports.print}</button>
      </div>
    </fieldset>`;
    return html`<p>${messages.picturesHelp}</p>
      <div class="fields">
        ${this.#draft.slide ? nothing : renderSelect(messages.layout, this, "layout", messages.layouts)}${renderCheckbox(messages.grey, this, "grey")}
      </div>
      <fieldset>
        <legend>${messages.oneStep}</legend>
        <div class="fields">
          ${renderExportButton(messages.exports.svg, createStepFileName("svg"), () => createSvgFile(this.renderPreview()))}
          ${renderExportButton(messages.exports.png, createStepFileName("png"), () => createPngFile(this.renderPreview()))}
        </div>
      </fieldset>
      ${lastStep > firstStep ? rangeFields : nothing}`;
  }

  #getSelectedSteps(maxStepCount: number): number[] {
    const { from, to } = this;
    const { firstStep, lastStep } = this.#draft.embedSource.element;
    if (!(Number.isInteger(from) && Number.isInteger(to) && firstStep <= from && from <= to && to <= lastStep)) {
      const details = { firstStep, lastStep };
      throw createLocalizedError(RangeError, "step-range", details, (language) =>
        getMessages(language).badRange(firstStep, lastStep),
      );
    }
    const length = to - from + 1;
    if (length <= maxStepCount) return Array.from({ length }, (_, index) => from + index);
    throw createLocalizedError(RangeError, "step-count", { most: maxStepCount, length }, (language) =>
      getMessages(language).tooManySteps(maxStepCount, length),
    );
  }

  /** Captures the current settings for `steps`. With `isForPrint`, the automatic theme resolves to light. */
  #createSequence(steps: readonly number[], isForPrint = this.grey): FrameSequence {
    const { embedSource, svgOptions, title, language } = this.#draft;
    const width = LAYOUT_WIDTHS[this.layout];
    const options = { ...(width && { width }), ...(isForPrint && { theme: "light" as const }), ...svgOptions };
    const { grey } = this;
    const draw = (step: number, progress = 1) => {
      const svg = embedSource.element.toSVG(step, { ...options, progress });
      return grey ? toGreyscale(svg) : svg;
    };
    const getLabel = (step: number) =>
      embedSource.definition.getStepName?.(step, language) ?? getMessages(language).step(step);
    return { title, steps, draw, getLabel };
  }
}

export const createPicturesForm: PicturesForm = (draft) => new PictureExportForm(draft);
