// The Embed dialog. It has its own shadow root inside the element's, which isolates it from a figure's styles.

import { html, nothing, render, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { toSvgDataUrl } from "../../element/download.js";
import type { EmbedSource } from "../../element/embed-request.js";
import { registry } from "../../element/registry.js";
import { adoptSheets, styles } from "../../element/styles.js";
import { formatError } from "../../i18n/errors.js";
import { LANGUAGE_TAGS, type Language } from "../../i18n/language.js";
import type { ExerciseOption } from "../exercise/option.js";
import { en } from "../locales/en.js";
import { zh } from "../locales/zh.js";
import { EmbedDraft } from "./draft.js";
import { renderCheckbox, renderSelect } from "./fields.js";
import type { FormContext, PicturesForm } from "./form.js";
import { measureHeight } from "./height.js";
import { renderFileForm, renderIframeForm, renderTagForm } from "./snippets.js";
import { dialogStyles } from "./styles.js";

const LANGUAGES = { en: "English", zh: "中文" };

type EmbedFormat = keyof typeof en.forms;

interface Status {
  getMessage(language: Language): string;
  isError?: boolean;
  progressFraction?: number;
}

const EMPTY_STATUS: Status = { getMessage: () => "" };

/** Persists across dialogs, since a user often exports several figures in the same format. */
let selectedFormat: EmbedFormat = "tag";

class EmbedDialog {
  readonly #dialog = document.createElement("dialog");
  #draft: EmbedDraft;
  readonly #language: Language;
  #picturesForm: ReturnType<PicturesForm> | undefined;
  readonly #exerciseOption: ExerciseOption | undefined;
  #jobController: AbortController | undefined;
  #status = EMPTY_STATUS;
  /** The measured iframe height, keyed by the draft's file name. */
  #measurement: { name: string; height?: number } = { name: "" };

  constructor(
    embedSource: EmbedSource,
    picturesForm: PicturesForm | undefined,
    ExerciseOptionClass?: typeof ExerciseOption,
  ) {
    const { element, view } = embedSource;
    const dialog = this.#dialog;
    this.#draft = new EmbedDraft(embedSource);
    this.#language = view.language;
    this.#picturesForm = picturesForm?.(this.#draft);

    const shadowHost = Object.assign(document.createElement("div"), { className: "embed-holder" });
    shadowHost.setAttribute("exportparts", "embed-panel");
    const root = shadowHost.attachShadow({ mode: "open" });
    adoptSheets(root, [styles, dialogStyles, ExerciseOptionClass?.styles ?? []]);
    const figureDraft = this.#draft;
    const switchDraft = (exerciseSource: EmbedSource | undefined) => {
      const { theme, language, slide } = this.#draft;
      this.#draft = Object.assign(exerciseSource ? new EmbedDraft(exerciseSource) : figureDraft, { theme, language });
      if (this.#draft.slide !== slide) this.#draft.slide = slide;
      this.#picturesForm = picturesForm?.(this.#draft);
      this.#render();
    };
    this.#exerciseOption = ExerciseOptionClass && new ExerciseOptionClass(embedSource, root, switchDraft);
    const scheme = element.renderRoot.querySelector<HTMLElement>(".frame")?.dataset.scheme ?? "";
    const label = { en, zh }[view.language].title;
    const attributes = { class: "themed", part: "embed-panel", "data-scheme": scheme, "aria-label": label };
    for (const [name, value] of Object.entries(attributes)) dialog.setAttribute(name, value);
    dialog.lang = LANGUAGE_TAGS[view.language];
    dialog.addEventListener("change", () => this.#render());
    // Books and slide decks would navigate on the keys typed in the dialog.
    dialog.addEventListener("keydown", (event) => event.stopPropagation());
    const closeOnDisconnect = { hostDisconnected: () => dialog.close() };
    element.addController(closeOnDisconnect);
    dialog.addEventListener("close", () => {
      this.#jobController?.abort();
      element.removeController(closeOnDisconnect);
      shadowHost.remove();
    });
    this.#addClickListeners();
    this.#render();
    root.append(dialog);
    element.renderRoot.append(shadowHost);
    dialog.showModal();
  }

  /** A click on the backdrop closes the dialog. The second click of a double click on the Embed button is ignored. */
  #addClickListeners(): void {
    const dialog = this.#dialog;
    let hasPressInDialog = false;
    let isBackdropPress = false;
    const handleMouseDown = (event: MouseEvent) => {
      const { left, right, top, bottom } = dialog.getBoundingClientRect();
      const { clientX: x, clientY: y } = event;
      isBackdropPress = event.target === dialog && (x < left || x > right || y < top || y > bottom);
      hasPressInDialog ||= event.detail < 2;
      if (!hasPressInDialog) event.preventDefault();
    };
    const handleClick = (event: MouseEvent) => {
      if (event.detail > 1 && !hasPressInDialog) {
        event.preventDefault();
        event.stopPropagation();
      } else if (isBackdropPress && event.target === dialog) dialog.close();
    };
    dialog.addEventListener("mousedown", handleMouseDown, true);
    dialog.addEventListener("click", handleClick, true);
  }

  #render(): void {
    const [draft, language, picturesForm] = [this.#draft, this.#language, this.#picturesForm];
    const { element, definition, view } = draft.embedSource;
    const messages = { en, zh }[language];
    const context: FormContext = { draft, language, runJob: (job) => this.#runJob(job) };
    const formRenderers: Partial<Record<EmbedFormat, () => TemplateResult>> = {
      tag: () => renderTagForm(context),
      ...(draft.script && {
        iframe: () => renderIframeForm(context, this.#getIframeHeight()),
        file: () => renderFileForm(context),
      }),
      ...(picturesForm && { pictures: () => picturesForm.render(context) }),
    };
    const format = selectedFormat in formRenderers ? selectedFormat : "tag";
    const isInteractive = format !== "pictures";
    const renderTab = (name: EmbedFormat) =>
      html`<label><input type="radio" name="form" .checked=${name === format} ?autofocus=${name === format}
        @change=${() => (selectedFormat = name)} />${messages.forms[name]}</label>`;
    const renderPanelCheckbox = (name: string) =>
      renderCheckbox(definition.panelNames?.[language][name] ?? messages.panelNames[name] ?? name, draft.panels, name);
    const renderSlideStepField = (end: "from" | "to") =>
      html`<label>${messages.slideRange[end]}<input type="number" min=${element.firstStep} max=${element.lastStep}
        .value=${live(String(draft.slideRange[end]))}
        @change=${(event: Event) => draft.setSlideStep(end, (event.target as HTMLInputElement).valueAsNumber)} /></label>`;
    const canPlay = definition.hasPlayer || !!draft.embedSource.figure.play;
    render(
      html`<header><h2>${messages.title}</h2><button @click=${() => this.#dialog.close()}>${messages.close}</button></header>
        <div class="form">
          <div class="tabs" role="radiogroup" aria-label=${messages.form}>${(Object.keys(formRenderers) as EmbedFormat[]).map(renderTab)}</div>
          ${formRenderers[format]?.()}
          ${isInteractive && definition.getEmbedNote ? html`<p class="note">${definition.getEmbedNote(language)}</p>` : nothing}
          <div class="status"></div>
        </div>
        <div class="look">
          <img alt=${messages.preview} src=${toSvgDataUrl(picturesForm && !isInteractive ? picturesForm.renderPreview() : element.toSVG(view.step, draft.svgOptions))} />
          ${renderCheckbox(messages.slide, draft, "slide")}
          ${isInteractive && draft.slide && definition.hasPlayer ? html`<div class="fields">${(["from", "to"] as const).map(renderSlideStepField)}</div>` : nothing}
          ${this.#exerciseOption?.render(language)}
          <fieldset ?hidden=${definition.requiresCaption}><legend>${messages.panels}</legend><div class="fields">${Object.keys(draft.panels).map(renderPanelCheckbox)}</div></fieldset>
          <div class="fields">
            ${renderSelect(messages.theme, draft, "theme", messages.themes)}${renderSelect(messages.language, draft, "language", LANGUAGES)}
            ${isInteractive && canPlay && !draft.slide ? renderCheckbox(messages.autoplay, draft, "autoplay") : nothing}
          </div>
        </div>`,
      this.#dialog,
    );
    this.#renderStatus(this.#jobController ? this.#status : EMPTY_STATUS);
  }

  /** Falls back to the element's current height until the draft is measured, and for data too large to load twice. */
  #getIframeHeight(): number | "fit" {
    const draft = this.#draft;
    const attributes = draft.getAttributes(false);
    if ("fit" in attributes) return "fit";
    if (this.#measurement.name !== draft.fileName && !draft.hasLargeData) {
      const measurement: { name: string; height?: number } = { name: draft.fileName };
      this.#measurement = measurement;
      measureHeight(attributes).then((height) => {
        measurement.height = height;
        if (this.#dialog.open && this.#status === EMPTY_STATUS) this.#render();
      });
    }
    return this.#measurement.height ?? draft.embedSource.element.offsetHeight;
  }

  /** Rendered separately, so that a progress update does not redraw the preview. */
  #renderStatus(status: Status): void {
    this.#status = status;
    const { isError, progressFraction } = status;
    const message = status.getMessage(this.#language);
    const progressBar = html`<progress aria-label=${message} .value=${progressFraction ?? 0}></progress>
      <button @click=${() => this.#jobController?.abort()}>${{ en, zh }[this.#language].cancel}</button>`;
    render(
      html`<span role="status" class=${isError ? "problem" : ""}>${message}</span>${progressFraction === undefined ? nothing : progressBar}`,
      this.#dialog.querySelector(".status") as HTMLElement,
    );
  }

  /** Runs `job`, aborting any job in progress. */
  async #runJob(job: Parameters<FormContext["runJob"]>[0]): Promise<void> {
    this.#jobController?.abort();
    const controller = new AbortController();
    this.#jobController = controller;
    const { signal } = controller;
    const getWorkingMessage = (language: Language) => ({ en, zh })[language].working;
    const onProgress = (progressFraction: number) =>
      signal.aborted || this.#renderStatus({ getMessage: getWorkingMessage, progressFraction });
    const outcome = await job({ signal, onProgress }).then(
      (message): Status => ({ getMessage: message }),
      (error: Error): Status =>
        signal.aborted ? EMPTY_STATUS : { getMessage: (language) => formatError(error, language), isError: true },
    );
    if (this.#jobController !== controller) return;
    this.#jobController = undefined;
    this.#renderStatus(outcome);
  }
}

export async function openEmbedDialog(embedSource: EmbedSource): Promise<void> {
  const picturesForm = await registry.parts.pictures?.();
  const { element } = embedSource;
  const isQueryFigure = embedSource.definition === registry.parts.query;
  const exerciseOption = isQueryFigure ? await registry.parts.exerciseOption?.() : undefined;
  if (element.state && !element.renderRoot.querySelector(".embed-holder"))
    new EmbedDialog(embedSource, picturesForm, exerciseOption);
}
