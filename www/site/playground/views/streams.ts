import { html, nothing, type TemplateResult } from "lit";
import { formatIsoDate } from "../../../lib/precise-date.js";
import { type Cell, getCell, type Table } from "../../../table/columns.js";
import type { Decimal, TableOptions } from "../../../table/options.js";
import { removeStream, renameStream, replaceStream } from "../edits.js";
import { openSource } from "../import.js";
import type { Messages } from "../locales/en.js";
import type { Playground } from "../playground.js";
import type { SkippedLineSummary, Stream, TableSource } from "../state.js";
import { focusLastMatch, renderCloseButton, renderEncodingSelect, renderSelect } from "./controls.js";
import { renderImportCard } from "./import.js";
import { renderArrivalSettings, renderTimeColumnControls } from "./time-settings.js";

const MAX_LISTED_COLUMNS = 50;
const MAX_SAMPLE_LENGTH = 40;

function formatSample(cell: Cell): string {
  if (cell instanceof Date)
    return formatIsoDate(cell)
      .replace(/(?:T00:00:00)?\.000Z|Z/, "")
      .replace("T", " ");
  return String(cell ?? "–").slice(0, MAX_SAMPLE_LENGTH);
}

function renderColumnList({ columns }: Table, messages: Messages): TemplateResult {
  return html`<table class="columns">
    <thead><tr><th>${messages.column}</th><th>${messages.type}</th><th>${messages.firstValue}</th></tr></thead>
    <tbody>${columns.slice(0, MAX_LISTED_COLUMNS).map(
      (column) => html`<tr><td><code>${SlidingWindowLab.quoteName(column.name)}</code></td>
        <td><span class="type ${column.type}">${messages.types[column.type]}</span></td><td>${formatSample(getCell(column, 0))}</td></tr>`,
    )}</tbody></table>
    ${columns.length > MAX_LISTED_COLUMNS ? html`<p class="note">${messages.moreColumns(columns.length - MAX_LISTED_COLUMNS)}</p>` : nothing}`;
}

function renderSkippedLines({ count, first }: SkippedLineSummary, messages: Messages): TemplateResult {
  return html`<details class="skipped"><summary>${messages.skippedLines(count)}</summary>
    <ol>${first.map(
      ({ line, reason, text: lineText }) =>
        html`<li><span class="note">${messages.atLine(line)}${messages.skipReasons[reason]}</span> <code>${lineText}</code></li>`,
    )}</ol>
    ${count > first.length ? html`<p class="note">${messages.moreLines(count - first.length)}</p>` : nothing}</details>`;
}

function renderParseOptions(page: Playground, messages: Messages, stream: Stream, source: TableSource): TemplateResult {
  const { header, delimiter, decimal, dayFirst, skip, missing, partialRows, text: textColumns } = source.options;
  const timeColumn = { time: stream.time, unit: stream.unit };
  // A table that had no time column to choose may get one.
  const isTimeColumnChosen =
    stream.time !== null || stream.table.columns.some(({ type }) => type === "time") || source.clock;
  const reloadSource = (change: Partial<TableSource>) =>
    openSource(page, { ...source, clock: isTimeColumnChosen ? timeColumn : undefined, ...change }, stream);
  const setOptions = (change: TableOptions) => reloadSource({ options: { ...source.options, ...change } });
  // These options change the column names, so the list of text columns is reset.
  const setHeaderOptions = (change: TableOptions) => setOptions({ text: undefined, ...change });
  const addAutomaticOption = <Value>(...options: [Value, string][]) => [
    [undefined, messages.automatic] as const,
    ...options,
  ];
  const resetAnswers = () =>
    setOptions({ skip: undefined, missing: undefined, partialRows: undefined, text: undefined });
  const setEncoding = (encoding: string) => reloadSource({ encoding, options: { ...source.options, text: undefined } });
  return html`<details><summary>${messages.readAgain}</summary>
    ${source.label ? renderEncodingSelect(messages, source.encoding, setEncoding) : nothing}
    ${stream.isJson ? nothing : renderSelect(messages.delimiter, delimiter, addAutomaticOption(...Object.entries(messages.delimiters)), (delimiter) => setHeaderOptions({ delimiter }))}
    ${stream.isJson ? nothing : renderSelect(messages.firstRow, header, addAutomaticOption([true, messages.isHeader], [false, messages.isData]), (header) => setHeaderOptions({ header }))}
    ${stream.isJson ? nothing : renderSelect(messages.numbers, decimal, addAutomaticOption<Decimal>([".", messages.decimalPoint], [",", messages.decimalComma]), (decimal) => setOptions({ decimal }))}
    ${renderSelect(messages.dates, dayFirst, addAutomaticOption([true, messages.dayFirst], [false, messages.monthFirst]), (dayFirst) => setOptions({ dayFirst }))}
    ${skip || missing || partialRows || textColumns ? html`<button class="quiet" @click=${resetAnswers}>${messages.askAgain}</button>` : nothing}
  </details>`;
}

function renderDragNotice(
  page: Playground,
  messages: Messages,
  stream: Stream,
  originalStream: Stream,
): TemplateResult {
  const restoreStream = () => page.applyChange(replaceStream(page.workspace, stream, originalStream));
  return html`<p class="row dragged"><span>${messages.changedByDragging}</span><button class="quiet" @click=${restoreStream}>${messages.putBack}</button></p>`;
}

function renderStreamCard(page: Playground, messages: Messages, stream: Stream): TemplateResult {
  const { name, dated, sorted, source, skipped, undragged } = stream;
  const onRename = (event: Event) => {
    const nameInput = event.target as HTMLInputElement;
    if (!renameStream(page, stream, nameInput.value.trim())) nameInput.value = name;
  };
  const onRemove = () => {
    removeStream(page, stream);
    focusLastMatch("#choose-file");
  };
  const formatOutOfOrder = page.workspace.order === "time" ? messages.sorted : messages.unsorted;
  return html`<li class="card stream">
    <div class="row">
      <input class="name" aria-label=${messages.streamName} title=${messages.streamName} spellcheck="false" autocapitalize="off" .value=${name} @change=${onRename} />
      <span class="note">${messages.rows(dated.length)}</span>
      ${renderCloseButton(messages.removeStream(name), onRemove)}
    </div>
    ${renderColumnList(sorted.table, messages)}
    ${renderTimeColumnControls(page, messages, stream)}
    ${sorted.outOfOrder ? html`<p class="note sorted">${formatOutOfOrder(sorted.outOfOrder)}</p>` : nothing}
    ${undragged ? renderDragNotice(page, messages, stream, undragged) : nothing}
    ${skipped?.count ? renderSkippedLines(skipped, messages) : nothing}
    ${source ? renderParseOptions(page, messages, stream, source) : nothing}
  </li>`;
}

export function renderStreams(page: Playground, messages: Messages): TemplateResult {
  return html`<div class="row"><h2>${messages.streams}</h2></div>
    ${renderArrivalSettings(page, messages)}
    <ol>${page.workspace.streams.map((stream) => renderStreamCard(page, messages, stream))}</ol>
    ${renderImportCard(page, messages)}`;
}
