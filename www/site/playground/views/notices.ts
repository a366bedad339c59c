import { html, nothing, type TemplateResult } from "lit";
import type { Language } from "../../../i18n/language.js";
import type { Messages } from "../locales/en.js";
import type { Notice, Status, Task } from "../status.js";
import { renderCloseButton, renderSelect } from "./controls.js";

function renderTask(
  { label, progress: done, abortController }: Task,
  messages: Messages,
  language: Language,
): TemplateResult {
  return html`<div class="toast task"><p>${label(messages, language)}</p>
    <progress aria-label=${label(messages, language)} value=${done ?? nothing}></progress>
    <button @click=${() => abortController.abort()}>${messages.cancel}</button></div>`;
}

function renderNotice(status: Status, notice: Notice, messages: Messages, language: Language): TemplateResult {
  const { message, isError, file, actions = [], onEncoding } = notice;
  const dismissNotice = () => status.clearNotice(file);
  const createClickHandler = (run: () => void) => () => {
    dismissNotice();
    run();
  };
  const encodings = [["", messages.chooseEncoding] as const, ...Object.entries(messages.encodings)];
  return html`<div class="toast ${isError ? "problem" : ""}">
    <p>${file ? html`<b>${file}</b> ` : nothing}${message(messages, language)}</p>
    ${actions.map(({ label, run }) => html`<button @click=${createClickHandler(run)}>${label(messages, language)}</button>`)}
    ${onEncoding ? renderSelect(messages.encoding, "", encodings, onEncoding) : nothing}
    ${renderCloseButton(messages.dismiss, dismissNotice)}</div>`;
}

/** Returns the content of the polite (`status`) and assertive (`alert`) live regions. */
export function renderNotices(
  status: Status,
  messages: Messages,
  language: Language,
): { status: unknown; alert: unknown } {
  const renderList = (isAlert: boolean) =>
    status.notices
      .filter(({ isError = false }) => isError === isAlert)
      .map((notice) => renderNotice(status, notice, messages, language));
  return {
    status: status.task ? renderTask(status.task, messages, language) : renderList(false),
    alert: renderList(true),
  };
}
