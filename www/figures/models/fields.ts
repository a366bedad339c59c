// The fields that change the width and the stream. They write attributes, so the tag always tells the whole state.

import { range } from "d3-array";
import { css, html, nothing, type TemplateResult } from "lit";
import type { FigureHost } from "../../element/figure.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";
import { GENERATOR_NAMES, MAX_SEED, MAX_SLOTS, MAX_VALUES, type Value } from "./source.js";

const SLIDER_WIDTHS = [...range(1, 17), 20, 24, 32, 48, 64, 128, 256, 512, 1024, 2048, MAX_SLOTS];

export const fieldStyles = css`
  .group { display: flex; align-items: center; gap: 8px; white-space: nowrap; max-width: 100%; }
  .group [type=number] { width: 5.3em; }
  .width { flex: 0 1 24em; min-width: 0; }
  .width label { flex: 1; }
  .width [type=range] { flex: 1; width: 0; }
  .own { flex: 1 1 22em; flex-wrap: wrap; }
  .own .problem { flex-basis: 100%; }
  .numbers { flex: 1; width: 0; }
`;

type FieldEvent = { target: HTMLInputElement };

function renderNumberField(
  host: FigureHost,
  name: string,
  value: number,
  min: number,
  max: number,
  onCommit: (value: number) => void,
) {
  const handleChange = ({ target }: FieldEvent) => {
    target.setCustomValidity("");
    if (target.validity.valid) return onCommit(target.valueAsNumber);
    // Restores `value` and shows the browser's validation message.
    target.value = String(value);
    target.setCustomValidity({ en, zh }[host.language].between(min, max));
    target.reportValidity();
  };
  const clearValidity = ({ target }: FieldEvent) => target.setCustomValidity("");
  return html`<input type="number" aria-label=${name} required min=${min} max=${max} .value=${String(value)}
    @change=${handleChange} @input=${clearValidity} @blur=${clearValidity} />`;
}

/** Where the picture's height depends on the width, this belongs above it, or it would move under the pointer. */
export function renderWidthField(
  host: FigureHost,
  width: number,
  max = MAX_SLOTS,
  onChange = (width: number) => host.setAttributes({ "window-width": String(width) }),
): TemplateResult {
  const messages = { en, zh }[host.language];
  const sliderWidths = SLIDER_WIDTHS.filter((sliderWidth) => sliderWidth <= max);
  return html`<span class="group width"><label>${messages.width}<input type="range" max=${sliderWidths.length - 1}
      aria-valuetext=${width} .value=${String(sliderWidths.filter((sliderWidth) => sliderWidth < width).length)}
      @input=${({ target }: FieldEvent) => onChange(sliderWidths[target.valueAsNumber] as number)}
    /></label>${renderNumberField(host, messages.width, width, 1, max, onChange)}</span>`;
}

/** The menu of generators, with any `extra` ones of the figure's own, and the seed. */
export function renderStreamField(
  host: FigureHost,
  { origin, seed }: { origin: string; seed: number },
  extraGenerators: readonly { name: string; label: string }[] = [],
): TemplateResult {
  const messages = { en, zh }[host.language];
  const choices = [...GENERATOR_NAMES.map((name) => ({ name, label: messages.generators[name] })), ...extraGenerators];
  const isGenerated = choices.some(({ name }) => name === origin);
  const setSeed = (seed: number) => host.setAttributes({ seed: String(seed) });
  return html`<span class="group"><label>${messages.source}<select
      @change=${({ target }: FieldEvent) => host.setAttributes({ generator: target.value, values: null })}>
      ${isGenerated ? nothing : html`<option selected disabled>${messages.yours}</option>`}
      ${choices.map(({ name, label }) => html`<option value=${name} .selected=${name === origin}>${label}</option>`)}
    </select></label>${isGenerated ? html`<label>${messages.seed}${renderNumberField(host, messages.seed, seed, 0, MAX_SEED, setSeed)}</label>` : nothing}</span>`;
}

/** The input for user-entered values. Enter pushes a single value, and replaces the stream with a list. */
export class ValuesField {
  readonly #host: FigureHost;
  readonly #parse: (messages: string, limit: number) => Value[];
  #error: Error | "empty" | undefined;

  constructor(host: FigureHost, parse: (messages: string, limit: number) => Value[]) {
    this.#host = host;
    this.#parse = parse;
  }

  /** Called when the figure's attributes change, which outdates the error. */
  clearError(): void {
    this.#error = undefined;
  }

  render(values: readonly Value[], placeholder?: string): TemplateResult {
    const messages = { en, zh }[this.#host.language];
    const errorMessage =
      this.#error === "empty" ? messages.nothingTyped : this.#error && this.#host.formatError(this.#error);
    // Not a form: a sandboxed frame may forbid submitting one.
    const handleKeyDown = (event: KeyboardEvent) => event.key === "Enter" && !event.isComposing && this.#submit(values);
    return html`<span class="group own">
      <input class="numbers" aria-label=${messages.yours} placeholder=${placeholder ?? messages.placeholder} aria-invalid=${!!errorMessage} @keydown=${handleKeyDown} />
      <button title=${messages.pushHelp} @click=${() => this.#submit(values, "push")}>${messages.push}</button>
      <button title=${messages.replaceHelp} @click=${() => this.#submit(values, "replace")}>${messages.replace}</button>
      ${errorMessage ? html`<span class="problem" role="alert">${errorMessage}</span>` : nothing}</span>`;
  }

  #submit(values: readonly Value[], action?: "push" | "replace"): void {
    const host = this.#host;
    const field = host.root.querySelector(".numbers") as HTMLInputElement;
    try {
      const parsedValues = this.#parse(field.value, MAX_VALUES);
      this.#error = parsedValues.length > 0 ? undefined : "empty";
      if (!this.#error) {
        const isPush = action ? action === "push" : parsedValues.length === 1;
        const step = isPush ? host.step : 0;
        const list = (isPush ? values.slice(0, step).concat(parsedValues, values.slice(step)) : parsedValues).join();
        // The whole stream has limits too.
        this.#parse(list, MAX_VALUES);
        field.value = "";
        host.pause();
        host.setAttributes({ values: list, generator: null, seed: null, count: null });
        host.seek(isPush ? step + 1 : 0);
      }
    } catch (error) {
      this.#error = error as Error;
    }
    if (this.#error) field.focus();
    host.refresh();
  }
}
