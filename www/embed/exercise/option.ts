// The Embed dialog's option that turns a query figure's data and query into an exercise.

import { css, html, nothing, type TemplateResult } from "lit";
import type { EmbedSource } from "../../element/embed-request.js";
import { formatError } from "../../i18n/errors.js";
import type { Language } from "../../i18n/language.js";
import { renderCheckbox } from "../dialog/fields.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";

declare module "../../element/registry.js" {
  interface RegistryEntries {
    /** Only standalone.js and the ES module include it. */
    exerciseOption?: () => Promise<typeof ExerciseOption>;
  }
}

const DEFAULT_COUNT = 4;
const MAX_COUNT = 30;
/** Attributes that concern the query figure's presentation, and that an exercise would also read. */
const VIEW_ATTRIBUTES = /^(figure|step|first-step|last-step|autoplay|loop|panels|controls|fit)$/;

export class ExerciseOption {
  static readonly styles = css`
    .exercise { display: grid; gap: 10px; padding-left: 14px; border-left: 2px solid var(--_window); }
    .exercise > label { display: grid; gap: 2px; font-weight: 600; }
    .exercise :is(input, textarea) { margin: 0; font-weight: 400; resize: vertical; }
  `;

  isEnabled = false;
  /** A hidden exercise figure, from which the dialog takes its tag and pictures. */
  readonly #element = document.createElement("sliding-window");
  /** Whether each kind that the data supports is selected. Undefined until the data is loaded. */
  #kinds: Record<string, boolean> | undefined;
  #loadPromise: Promise<void> | undefined;

  /** `onChange` receives the exercise's source, or undefined while there is none. `root` is the dialog's shadow root. */
  constructor(
    private readonly querySource: EmbedSource,
    private readonly root: ParentNode,
    private readonly onChange: (embedSource: EmbedSource | undefined) => void,
  ) {}

  render(language: Language): TemplateResult {
    const messages = { en, zh }[language];
    return html`<div @change=${() => this.#toggle()}>${renderCheckbox(messages.option, this, "isEnabled")}</div>
      ${this.isEnabled && this.#kinds ? this.#renderFields(this.#kinds, language) : nothing}`;
  }

  #renderFields(kinds: Record<string, boolean>, language: Language): TemplateResult {
    const messages = { en, zh }[language];
    const element = this.#element;
    if (element.error) return html`<p class="problem" role="alert">${formatError(element.error, language)}</p>`;
    const onInput = (event: Event) => {
      const input = event.target as HTMLInputElement;
      if (input.validity.valid) this.#setAttribute(input.name, input.value);
      this.#notify();
    };
    const onKindChange = () => {
      // An exercise needs a kind, so the last one stays selected.
      if (!Object.values(kinds).includes(true)) kinds[String(element.kinds)] = true;
      this.#applyKinds(kinds);
      this.#notify();
    };
    const getValue = (name: string) => element.getAttribute(name) ?? "";
    const renderKind = (kind: string) => renderCheckbox(messages.kindNames[kind] as string, kinds, kind);
    return html`<div class="exercise">
      <label>${messages.heading}<input name="heading" value=${getValue("heading")} @input=${onInput} /></label>
      <label>${messages.instructions}<textarea name="instructions" rows="2" .defaultValue=${getValue("instructions")} @input=${onInput}></textarea></label>
      <fieldset @change=${onKindChange}><legend>${messages.kinds}</legend><div class="fields">${Object.keys(kinds).map(renderKind)}</div></fieldset>
      ${kinds.write && element.kinds !== "write" ? html`<p class="note">${messages.writeNote}</p>` : nothing}
      <div class="fields">
        <label>${messages.count}<input name="count" type="number" min="1" max=${MAX_COUNT} value=${getValue("count")}
          @input=${onInput} @change=${({ target }: Event) => (target as HTMLInputElement).reportValidity()} /></label>
        <label>${messages.seed}<input name="seed" size="8" value=${getValue("seed")} @input=${onInput} /></label>
      </div></div>`;
  }

  #setAttribute(name: string, value: string): void {
    // A number field accepts 4.0, which `count` does not.
    if (value) this.#element.setAttribute(name, name === "count" ? String(Number(value)) : value);
    else this.#element.removeAttribute(name);
  }

  #applyKinds(kinds: Record<string, boolean>): void {
    this.#element.kinds = Object.keys(kinds).filter((kind) => kinds[kind]);
  }

  async #toggle(): Promise<void> {
    if (this.isEnabled) this.#loadPromise ??= this.#load();
    await this.#loadPromise;
    this.#notify();
  }

  async #notify(): Promise<void> {
    const element = this.#element;
    if (this.isEnabled && !element.state) await element.ready;
    const request = { ...this.querySource, overrides: {} };
    this.onChange(this.isEnabled ? element.createEmbedSource(request) : undefined);
  }

  async #load(): Promise<void> {
    const element = this.#element;
    const container = Object.assign(document.createElement("div"), { inert: true });
    container.style.cssText = "position:fixed;right:200vw;width:720px";
    for (const type of ["step", "progress"]) container.addEventListener(type, (event) => event.stopPropagation());
    for (const [name, value] of Object.entries(this.querySource.element.toAttributes({ inline: true }))) {
      if (!VIEW_ATTRIBUTES.test(name)) element.setAttribute(name, value);
    }
    Object.assign(element, { figure: "exercise", seed: 1, step: 0 });
    this.root.append(container);
    await container.appendChild(element).ready;
    const kinds: Record<string, boolean> = {};
    if (!element.error) {
      // Keep only the rows that questions use, so that a change does not parse the whole table again.
      for (const [name, value] of Object.entries(element.toAttributes({ inline: true })))
        element.setAttribute(name, value);
      for (const kind of Object.keys(en.kindNames)) {
        element.kinds = kind;
        await element.ready;
        if (!element.error) kinds[kind] = kind !== "write";
      }
      const isWriteOnly = !Object.values(kinds).includes(true);
      if (isWriteOnly) kinds.write = true;
      element.count = isWriteOnly ? 1 : DEFAULT_COUNT;
      this.#applyKinds(kinds);
    }
    this.#kinds = kinds;
  }
}
