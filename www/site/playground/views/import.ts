import { html, type TemplateResult } from "lit";
import { openText } from "../import.js";
import type { Messages } from "../locales/en.js";
import type { Playground } from "../playground.js";
import { renderEncodingSelect, renderIcon } from "./controls.js";

/** A much longer text freezes a textarea, so a longer paste is imported directly. */
const MAX_TEXTAREA_LENGTH = 50_000;

/** The text that is being imported, so that a second press does not add it twice. */
let importingText: string | undefined;

export const chooseFile = (): void => document.getElementById("file")?.click();

export function renderImportCard(page: Playground, messages: Messages): TemplateResult {
  const onPaste = (event: ClipboardEvent) => {
    const pastedText = event.clipboardData?.getData("text/plain") ?? "";
    if (pastedText.length <= MAX_TEXTAREA_LENGTH) return;
    event.preventDefault();
    openText(page, pastedText);
  };
  const importTypedText = async () => {
    const textarea = document.getElementById("typed") as HTMLTextAreaElement;
    const typedText = textarea.value;
    if (typedText === importingText) return;
    importingText = typedText;
    // Rejected rows stay in the textarea, to be corrected.
    if ((await openText(page, typedText)) && textarea.value === typedText) textarea.value = "";
    importingText = undefined;
  };
  const setEncoding = (encoding: string) => {
    page.encoding = encoding;
    page.scheduleRender();
  };
  return html`<div class="card intake">
    <p><b>${messages.dropHere}</b> <span class="note">${messages.staysHere}</span></p>
    <button id="choose-file" @click=${chooseFile}>${renderIcon("upload")}${messages.chooseFile}</button>
    ${renderEncodingSelect(messages, page.encoding, setEncoding)}
    <details><summary>${messages.pasteTitle}</summary>
      <textarea id="typed" rows="5" wrap="off" spellcheck="false" aria-label=${messages.pasteLabel}
        placeholder=${"t,value\n1,3\n2,8"} @paste=${onPaste}></textarea>
      <button class="primary" @click=${importTypedText}>${messages.addStream}</button>
    </details>
  </div>`;
}
