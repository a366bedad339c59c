// The dialog that lists, opens and deletes the workspaces in browser storage.

import { html, nothing, type TemplateResult } from "lit";
import { LANGUAGE_TAGS } from "../../../i18n/language.js";
import { deleteWorkspaces, openStoredWorkspace } from "../load.js";
import type { Messages } from "../locales/en.js";
import type { Playground } from "../playground.js";
import type { StoredRecord } from "../storage.js";
import { closeDialog, renderDialog, renderIcon, showDialog } from "./controls.js";

export function renderSavedWorkButton(page: Playground, messages: Messages): unknown {
  const { records, unstoredWorkspaces } = page.storage;
  const saveStatus = page.storage.getSaveStatus(page.workspace);
  if (saveStatus === "refused") {
    const message = unstoredWorkspaces.includes(page.workspace) ? messages.notKept : messages.earlierNotKept;
    return html`<p class="kept fault">${message}</p>`;
  }
  if (saveStatus === "none" && records.length === 0) return nothing;
  const openDialog = () => {
    page.storage.refreshRecords();
    showDialog("kept");
  };
  return html`<button class="kept quiet" aria-haspopup="dialog" @click=${openDialog}>${
    saveStatus === "none" ? messages.earlierWork(records.length) : html`${renderIcon("check")}${messages.kept}`
  }</button>`;
}

function deleteRecords(page: Playground, keys: string[]): void {
  closeDialog("kept");
  deleteWorkspaces(page, keys);
}

function renderRecord(
  page: Playground,
  messages: Messages,
  { key, names, rows, savedAt, work }: StoredRecord,
): TemplateResult {
  const name = names.join(", ") || messages.queries;
  const savedTime = new Date(savedAt).toLocaleString(LANGUAGE_TAGS[page.language], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const isCurrent = key === page.navigationState.key;
  const openRecord = () => {
    closeDialog("kept");
    if (!isCurrent) openStoredWorkspace(page, key);
  };
  return html`<li class="row">
    <button class="entry" aria-current=${isCurrent} @click=${openRecord}>
      <span><b>${name}</b> <span class="note">${messages.rows(rows)} · ${isCurrent ? messages.onScreen : savedTime}</span></span>
      <code>${work.queries[0]?.text.slice(0, 200)}</code></button>
    <button class="quiet" aria-label=${messages.forgetOne(name)} @click=${() => deleteRecords(page, [key])}>${messages.forget}</button></li>`;
}

export function renderSavedWorkDialog(page: Playground, messages: Messages): TemplateResult {
  const { records } = page.storage;
  // A table that was opened from a link has no record, but the URL holds it.
  const keys = [...records.map(({ key }) => key), ...(page.workspace.example ? [] : [page.navigationState.key])];
  const body = html`<p>${messages.keptAbout}</p><p class="note">${messages.mayBeEvicted}</p>
    <ol>${records.map((record) => renderRecord(page, messages, record))}</ol>
    <button @click=${() => deleteRecords(page, keys)}>${messages.forgetAll}</button>`;
  return renderDialog("kept", messages.yourWork, messages, body);
}
