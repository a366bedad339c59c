// The controls that select the algorithm and its input. They set attributes, so the attributes hold the complete state.

import { html, type TemplateResult } from "lit";
import type { FigureHost, View } from "../../element/figure.js";
import { renderStreamField, renderWidthField, ValuesField } from "../models/fields.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";
import { isBit, parseValues, type Source } from "./source.js";
import { ALGORITHMS, type Algorithm } from "./trace.js";

export class AlgorithmControls {
  readonly #host: FigureHost;
  readonly #valuesField: ValuesField;
  #algorithm: Algorithm = "deque";

  constructor(host: FigureHost) {
    this.#host = host;
    this.#valuesField = new ValuesField(host, (list) =>
      parseValues(this.#algorithm, (language) => ({ en, zh })[language].valuesLabel, list),
    );
  }

  clearError(): void {
    this.#valuesField.clearError();
  }

  render(source: Source, { controls, language }: View): TemplateResult {
    const [host, messages] = [this.#host, { en, zh }[language]];
    this.#algorithm = source.algorithm;
    const selectAlgorithm = ({ target: { value } }: { target: HTMLSelectElement }) => {
      const isIncompatible = value === "dgim" && /values|input/.test(source.origin) && !source.values.every(isBit);
      host.setAttributes({ algorithm: value, ...(isIncompatible && { values: null, generator: "random" }) });
    };
    const playWorstCase = () => {
      host.pause();
      host.setAttributes({ generator: "worst", values: null, count: null });
      // Skip the steps that fill the window, which do not show the worst case.
      host.seek(source.algorithm === "two-stacks" ? 0 : source.width - 1);
      host.play();
    };
    const fields = {
      algorithm: html`<label>${messages.algorithm}<select @change=${selectAlgorithm}>
        ${ALGORITHMS.map((name) => html`<option value=${name} .selected=${name === source.algorithm}>${messages.names[name]}</option>`)}
      </select></label>`,
      width: renderWidthField(host, source.width),
      generator: renderStreamField(host, source, [{ name: "worst", label: messages.worst }]),
      worst: html`<button @click=${playWorstCase}>${messages.worst}</button>`,
      value: this.#valuesField.render(
        source.values,
        source.algorithm === "dgim" ? messages.bitsPlaceholder : undefined,
      ),
    };
    const visibleFields = Object.entries(fields).filter(
      ([name]) => controls.has(name) && (!source.history || name === "algorithm" || name === "width"),
    );
    return html`<div class="fields" part="fields">${visibleFields.map(([, field]) => field)}</div>
      ${source.origin === "worst" && controls.has("worst") ? html`<p class="note">${messages.worstCases[source.algorithm]}</p>` : ""}`;
  }
}
