// A query's controls for late rows.

import { html, nothing, type TemplateResult } from "lit";
import { editQuery } from "../edits.js";
import { downloadDroppedRows } from "../export.js";
import { findLatenessRestriction, resolveLateness } from "../lateness.js";
import type { Messages } from "../locales/en.js";
import type { Playground } from "../playground.js";
import { type Query, usesFileOrder } from "../state.js";
import { renderIcon, renderSelect } from "./controls.js";
import { renderDurationField } from "./duration-field.js";

function renderWindowOptions(page: Playground, messages: Messages, query: Query, duration: number): TemplateResult {
  const { queries, streams } = page.workspace;
  const id = `lateness-${queries.indexOf(query) + 1}`;
  const field = { id, label: messages.allowedLateness, unitLabel: messages.allowedLatenessUnit, duration };
  const emitOptions = [
    [undefined, messages.emitModes.final],
    ["changes", messages.emitModes.changes],
  ] as const;
  return html`${renderDurationField(field, streams, messages, (allowedLateness) => editQuery(page, query, { allowedLateness }))}
    ${renderSelect(messages.emit, query.emit, emitOptions, (emit) => editQuery(page, query, { emit }))}`;
}

/** Sorted rows are never late, so they get the controls only for a query that already judges lateness by window. */
export function renderLatenessSettings(
  page: Playground,
  messages: Messages,
  query: Query,
  isNotRunning: boolean,
): unknown {
  const { allowedLateness } = query;
  const lastValidQuery = page.figureController.getLastValidQuery(query);
  const isFileOrder = usesFileOrder(page.workspace);
  if (!isFileOrder && resolveLateness(lastValidQuery).allowedLateness === undefined) return nothing;
  const restriction = findLatenessRestriction(lastValidQuery);
  const isByWindow = allowedLateness !== undefined && !restriction;
  const ruleOptions = [
    [true, messages.latenessRules.window],
    [false, messages.latenessRules.tuple],
  ] as const;
  const setRule = (isByWindow: boolean) =>
    editQuery(page, query, { allowedLateness: isByWindow ? 0 : undefined, emit: undefined });
  const explanation = restriction
    ? messages.onlyByTuple(messages.latenessRestrictions[restriction] ?? "")
    : messages.latenessAbout[isByWindow ? "window" : "tuple"];
  return html`${restriction ? nothing : renderSelect(messages.latenessRule, isByWindow, ruleOptions, setRule)}
    ${isByWindow ? renderWindowOptions(page, messages, query, allowedLateness) : nothing}
    <p class="note">${explanation}</p>
    ${isFileOrder ? html`<p><button class="quiet" ?disabled=${isNotRunning} @click=${() => downloadDroppedRows(page, query)}>${renderIcon("download")}${messages.downloadDropped}</button></p>` : nothing}`;
}
