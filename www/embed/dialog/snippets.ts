// The forms for the interactive formats: a tag, an iframe and an HTML file.

import { html, nothing, type TemplateResult } from "lit";
import { downloadFile } from "../../element/download.js";
import { escapeMarkup, serializeTag } from "../../element/markup.js";
import type { Language } from "../../i18n/language.js";
import { createIframeTag } from "../embed-file.js";
import { en } from "../locales/en.js";
import { zh } from "../locales/zh.js";
import { writeFragment } from "../url-fragment.js";
import { renderCheckbox } from "./fields.js";
import type { FormContext } from "./form.js";

/** A textarea with more characters than this is slow to lay out. */
const MAX_DISPLAYED_LENGTH = 200_000;

/** Whether each format references a downloaded file, which needs no network, instead of the site. */
const offlineByFormat = { tag: true, iframe: location.protocol === "file:" };

const getMessages = (language: Language) => ({ en, zh })[language];

/** Renders the choice between a downloaded file and the site, if a site URL is known. */
function renderSourceChoice({ draft, language }: FormContext, format: keyof typeof offlineByFormat) {
  const { site } = draft.embedSource;
  if (!site) return nothing;
  const messages = getMessages(language);
  const isLocal = /^(|localhost|127\.0\.0\.1|\[::1\])$/.test(new URL(site).hostname);
  return html`${renderCheckbox(messages.offline, offlineByFormat, format)}${isLocal && !offlineByFormat[format] ? html`<p class="note">${messages.localSite}</p>` : nothing}`;
}

function renderSaveButton(
  { runJob }: FormContext,
  label: string,
  name: string,
  createFile: () => Promise<Blob>,
  className = "",
) {
  const saveFile = async () => {
    downloadFile(await createFile(), name);
    return (language: Language) => getMessages(language).saved(name);
  };
  return html`<button class=${className} @click=${() => runJob(saveFile)}>${label}</button>`;
}

function renderCodeBox(
  { language, runJob }: FormContext,
  generateCode: () => string,
  hasLargeData = false,
): TemplateResult {
  const messages = getMessages(language);
  const code = hasLargeData ? undefined : generateCode();
  const copyCode = async () => {
    try {
      await navigator.clipboard.writeText(code ?? generateCode());
      return (language: Language) => getMessages(language).copied;
    } catch {
      return (language: Language) => getMessages(language).copyByHand;
    }
  };
  const selectAll = (event: Event) => (event.target as HTMLTextAreaElement).select();
  return html`${
    code && code.length <= MAX_DISPLAYED_LENGTH
      ? html`<textarea class="mono" readonly rows="6" aria-label=${messages.code} .value=${code} @focus=${selectAll}></textarea>`
      : html`<p class="note">${messages.longCode}</p>`
  }<button class="primary" @click=${() => runJob(copyCode)}>${messages.copy}</button>`;
}

export function renderTagForm(context: FormContext): TemplateResult {
  const { draft } = context;
  const messages = getMessages(context.language);
  const { script, embedSource } = draft;
  const name = script ?? "standalone.js";
  const url = embedSource.site && !offlineByFormat.tag && new URL(name, embedSource.site).href;
  const generateCode = () =>
    `<script src="${escapeMarkup(url || name)}"></script>\n${serializeTag(draft.getAttributes(), draft.title)}`;
  const createFile = async () => new Blob([await draft.loadScriptText()], { type: "text/javascript" });
  const scriptSourceHint = script
    ? renderSaveButton(context, messages.saveScript(name), name, createFile)
    : html` ${messages.scriptInPackage}`;
  return html`<p>${messages.tagHelp}</p>
    ${renderSourceChoice(context, "tag")}
    <ol>
      ${url ? nothing : html`<li>${messages.stepScript}${scriptSourceHint}</li>`}
      <li>${messages.stepPaste}${renderCodeBox(context, generateCode, draft.hasLargeData)}</li>
    </ol>
    <p class="note">${messages.revealHelp} <code>plugins: [SlidingWindowLab.revealPlugin]</code></p>`;
}

export function renderIframeForm(context: FormContext, height: number | "fit"): TemplateResult {
  const { draft } = context;
  const messages = getMessages(context.language);
  const { site } = draft.embedSource;
  const fragment = draft.hasLargeData ? undefined : writeFragment(draft.getAttributes());
  const url = site && fragment && !offlineByFormat.iframe && new URL(`embed.html${fragment}`, site).href;
  const downloadButton = renderSaveButton(context, messages.saveFile, draft.fileName, () => draft.createFile());
  return html`<p>${messages.iframeHelp}</p>
    ${fragment || !site ? renderSourceChoice(context, "iframe") : html`<p class="note">${messages.largeData}</p>`}
    <ol>
      ${url ? nothing : html`<li>${messages.stepFile}${downloadButton}</li>`}
      <li>${messages.stepPaste}${renderCodeBox(context, () => createIframeTag(url || draft.fileName, draft.title, height))}</li>
    </ol>
    ${url ? html`<a href=${url} target="_blank">${messages.openAddress}</a>` : nothing}`;
}

export function renderFileForm(context: FormContext): TemplateResult {
  const { draft } = context;
  const messages = getMessages(context.language);
  return html`<p>${messages.fileHelp}</p>${renderSaveButton(context, messages.saveFile, draft.fileName, () => draft.createFile(), "primary")}`;
}
