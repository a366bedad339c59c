import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Coded } from "../../../lib/errors.js";
import type { Span } from "../../../lib/language/types.js";
import type { Closed } from "../../../lib/time.js";
import { getDurations, getWindows, isAwaitingTimeUnit } from "../describe.js";
import { addQuery, editQuery, removeQuery } from "../edits.js";
import { formatPageError } from "../error-notices.js";
import { downloadResults } from "../export.js";
import { conversionErrors, convertQuery, looksLikeFlink } from "../flink.js";
import type { Messages } from "../locales/en.js";
import type { Playground } from "../playground.js";
import { hasTimeType, MAX_QUERIES, type Query } from "../state.js";
import { focusLastMatch, renderCloseButton, renderIcon, renderSelect } from "./controls.js";
import { formatPosition, highlightQuery } from "./editor.js";
import { showFlinkDialog } from "./flink.js";
import { renderLatenessSettings } from "./lateness.js";
import { renderTimeUnitPrompt } from "./time-settings.js";

type PositionedError = Error & Partial<Coded> & { position?: number };

function getErrorSpan({ position, details }: PositionedError): Span | undefined {
  // A type error that a tuple causes has its span in `details`.
  const start = position ?? details?.start;
  return start === undefined ? undefined : [Number(start), Number(details?.end ?? start)];
}

function renderQueryError(
  page: Playground,
  messages: Messages,
  query: Query,
  error: PositionedError,
  id: string,
): TemplateResult {
  const position = getErrorSpan(error)?.[0];
  const focusErrorPosition = () => {
    const textarea = document.getElementById(id) as HTMLTextAreaElement;
    textarea.focus();
    textarea.setSelectionRange(position ?? 0, position ?? 0);
  };
  const positionButton =
    position === undefined
      ? nothing
      : html`<button @click=${focusErrorPosition}>${formatPosition(messages, query.text, position)}</button> `;
  return html`${positionButton}<span>${formatPageError(error, page.language)}</span>`;
}

/** While `query` is invalid, the settings of its last valid version stay, so that the layout does not shift. */
function renderQuerySettings(page: Playground, messages: Messages, query: Query): TemplateResult {
  const lastValidQuery = page.figureController.getLastValidQuery(query);
  const edgeOptions = Object.entries(messages.closed) as [Closed, string][];
  const hasDates = hasTimeType("time", page.workspace.streams);
  const hasUnitlessDuration = hasDates && getDurations(query).some(({ unit }) => unit === null);
  const hasEdges = getWindows(lastValidQuery).some(({ kind, width }) => kind === "range" && width);
  return html`${isAwaitingTimeUnit(query, page.workspace) ? renderTimeUnitPrompt(page, messages, query) : nothing}
    ${hasUnitlessDuration ? html`<p class="note">${messages.bareLength}</p>` : nothing}
    ${hasEdges ? renderSelect(messages.edges, query.closed, edgeOptions, (closed) => editQuery(page, query, { closed })) : nothing}`;
}

function renderQueryCard(page: Playground, messages: Messages, query: Query, index: number): TemplateResult {
  const error = conversionErrors.get(query) ?? page.figureController.queryErrors.get(query);
  const queryNumber = index + 1;
  const id = `query-${queryNumber}`;
  const isNotRunning =
    !!error || page.figureController.isEmpty || !query.text.trim() || isAwaitingTimeUnit(query, page.workspace);
  const onRemove = () => {
    removeQuery(page, query);
    focusLastMatch("#add-query");
  };
  const onConvert = () => {
    convertQuery(page, query);
    document.getElementById(id)?.focus();
  };
  const onInput = (event: Event) => editQuery(page, query, { text: (event.target as HTMLTextAreaElement).value });
  // The textarea is transparent, and lies over its highlighted copy.
  return html`<li class="card query">
    <div class="row">
      <label for=${id} class="name">${messages.query(queryNumber)}</label>
      <button class="quiet" aria-label=${messages.flinkOf(queryNumber)} title=${messages.flinkOf(queryNumber)} aria-haspopup="dialog"
        ?disabled=${isNotRunning} @click=${() => showFlinkDialog(page, query)}>${renderIcon("export")}Flink</button>
      <button class="quiet" aria-label=${messages.downloadOf(queryNumber)} title=${messages.downloadOf(queryNumber)}
        ?disabled=${isNotRunning} @click=${() => downloadResults(page, query)}>${renderIcon("download")}CSV</button>
      ${renderCloseButton(messages.removeQuery(queryNumber), onRemove)}
    </div>
    <div class="editor">
      <pre aria-hidden="true">${highlightQuery(query.text, error && getErrorSpan(error))}</pre>
      <textarea id=${id} rows="1" spellcheck="false" autocapitalize="off" autocorrect="off" autocomplete="off"
        aria-invalid=${!!error} aria-describedby="${id}-fault" .value=${live(query.text)} @input=${onInput}
        @change=${() => page.finishTyping()}></textarea>
    </div>
    <p id="${id}-fault" class="fault" aria-live="polite">${error ? renderQueryError(page, messages, query, error, id) : nothing}</p>
    ${error && looksLikeFlink(query) && !conversionErrors.has(query) ? html`<p><button class="primary" @click=${onConvert}>${messages.convertFlink}</button></p>` : nothing}
    ${renderQuerySettings(page, messages, query)}
    ${renderLatenessSettings(page, messages, query, isNotRunning)}
  </li>`;
}

const SYNTAX_EXAMPLES = {
  range: "[RANGE 5 MINUTES]",
  rows: "[ROWS 10]",
  partition: "[PARTITION BY key ROWS 3]",
  slide: "[RANGE 10 SLIDE 5]",
  tumble: "[TUMBLE 1 HOUR]",
  session: "[PARTITION BY key SESSION 30 MINUTES]",
  ends: "[NOW]  [RANGE UNBOUNDED]",
  aggregates:
    "count sum avg min max first last variance stddev median quantile(x, p) frequency(x) histogram(x, low, high, bins)",
  functions: "CASE WHEN x > 0 THEN 1 ELSE 0 END\ncoalesce round sqrt abs",
  clauses: "WHERE  GROUP BY  HAVING\nORDER BY x DESC LIMIT 3",
  join: "FROM a [ROWS 5] JOIN b [ROWS 5]\n  ON a.key = b.key",
  changes: "SELECT ISTREAM  SELECT DSTREAM",
};

export function renderQueries(page: Playground, messages: Messages): TemplateResult {
  const { queries } = page.workspace;
  const onAdd = () => {
    addQuery(page);
    focusLastMatch(".editor textarea");
  };
  return html`<div class="row">
      <h2>${messages.queries}</h2>
      <button id="add-query" class="quiet" ?disabled=${queries.length >= MAX_QUERIES} @click=${onAdd}>${renderIcon("add")}${messages.addQuery}</button>
    </div>
    <ol>${queries.map((query, index) => renderQueryCard(page, messages, query, index))}</ol>
    <details class="syntax"><summary>${messages.syntaxTitle}</summary><dl>
      ${Object.entries(SYNTAX_EXAMPLES).map(
        ([key, sample]) =>
          html`<dt><code>${highlightQuery(sample)}</code></dt><dd>${messages.syntax[key as keyof typeof SYNTAX_EXAMPLES]}</dd>`,
      )}
    </dl></details>`;
}
