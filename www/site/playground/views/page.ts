import { html, nothing, render, type TemplateResult } from "lit";
import { EXAMPLES, type ExampleName } from "../examples.js";
import { copyLink, saveFile } from "../export.js";
import { detachLastStream } from "../import.js";
import { openExample } from "../load.js";
import { en, type Messages } from "../locales/en.js";
import { zh } from "../locales/zh.js";
import type { Playground } from "../playground.js";
import { haveSameTimeType } from "../state.js";
import { renderIcon } from "./controls.js";
import { renderFlinkDialog } from "./flink.js";
import { chooseFile } from "./import.js";
import { renderNotices } from "./notices.js";
import { renderQueries } from "./queries.js";
import { renderSavedWorkButton, renderSavedWorkDialog } from "./saved-work.js";
import { renderStreams } from "./streams.js";

function renderToolbar(page: Playground, messages: Messages): TemplateResult {
  const { workspace, urlState, history } = page;
  const renderExampleButton = (name: ExampleName) =>
    html`<button aria-pressed=${name === workspace.example} @click=${() => openExample(page, name)}>${messages.examples[name].title}</button>`;
  // Not `disabled`, which would take the focus away at the last press.
  const renderHistoryButton = (name: "undo" | "redo", isEnabled: boolean) =>
    html`<button id=${name} class="repeats" aria-label=${messages[name]} title=${messages[name]} aria-disabled=${!isEnabled}
      @click=${() => page[name]()}>${renderIcon(name)}</button>`;
  return html`<h1>${messages.title}</h1>
    <div class="examples" role="group" aria-label=${messages.examplesLabel}>${(Object.keys(EXAMPLES) as ExampleName[]).map(renderExampleButton)}</div>
    <div class="actions">
      ${renderSavedWorkButton(page, messages)}
      <div class="travel">${renderHistoryButton("undo", history.canUndo)}${renderHistoryButton("redo", history.canRedo)}</div>
      <button @click=${chooseFile}>${renderIcon("upload")}${messages.open}</button>
      <button class=${urlState.isTooLarge ? "primary" : ""} @click=${() => saveFile(page)}>${renderIcon("download")}${messages.save}</button>
      <button class=${urlState.isTooLarge ? "" : "primary"} @click=${() => copyLink(page)}>${renderIcon("link")}${messages.copyLink}</button>
    </div>`;
}

function getLeadText({ workspace, urlState, hasStarted }: Playground, messages: Messages): string {
  const example = messages.examples[workspace.example as ExampleName];
  return !hasStarted ? "" : example ? example.about : urlState.isTooLarge ? messages.tooLargeForLink : messages.lead;
}

function renderEmptyState(page: Playground, messages: Messages): TemplateResult {
  const { streams } = page.workspace;
  if (haveSameTimeType(streams)) return html`<p>${streams.length === 0 ? messages.noStream : messages.noQuery}</p>`;
  return html`<p>${messages.mixedClocks}</p>
    <button @click=${() => detachLastStream(page)}>${messages.openStreamAlone(streams.at(-1)?.name ?? "")}</button>`;
}

export function renderPage(page: Playground): void {
  const messages = { en, zh }[page.language];
  const { isEmpty, loadProgress } = page.figureController;
  const isBusy = !page.status.task && loadProgress !== undefined;
  const parts = {
    toolbar: renderToolbar(page, messages),
    lead: getLeadText(page, messages),
    queries: page.hasStarted ? renderQueries(page, messages) : nothing,
    streams: page.hasStarted ? renderStreams(page, messages) : nothing,
    empty: isEmpty && page.hasStarted ? html`<div>${renderEmptyState(page, messages)}</div>` : nothing,
    busy: isBusy ? html`<progress aria-label=${messages.running} value=${loadProgress}></progress>` : nothing,
    ...renderNotices(page.status, messages, page.language),
    dialogs: [renderSavedWorkDialog(page, messages), renderFlinkDialog(page, messages)],
    drop: messages.dropNow,
  };
  for (const [id, part] of Object.entries(parts)) render(part, document.getElementById(id) as HTMLElement);
  document.title = `${messages.title} · sliding-window-lab`;
}
