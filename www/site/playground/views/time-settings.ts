// Controls for the time column, its unit, and the order of arrival.

import { html, nothing, type TemplateResult } from "lit";
import { findColumn } from "../../../table/columns.js";
import { getDurations } from "../describe.js";
import { setOrder, setTimeColumn } from "../edits.js";
import type { Messages } from "../locales/en.js";
import type { Playground } from "../playground.js";
import {
  type DateUnit,
  getSortedTimes,
  hasTimeType,
  inferTimeColumn,
  type Query,
  type Stream,
  type TimeUnit,
  type Workspace,
} from "../state.js";
import { renderSelect } from "./controls.js";
import { renderDurationField } from "./duration-field.js";

/** A spreadsheet's day numbers from 1954 to 2119. */
const isSerialDay = (time: number) => time >= 20_000 && time < 80_000;

export function renderTimeUnitPrompt(page: Playground, messages: Messages, query: Query): TemplateResult {
  const stream = page.workspace.streams[0] as Stream;
  const times = getSortedTimes(stream) as Float64Array;
  const duration = getDurations(query).find(({ unit }) => unit !== null);
  const firstTimes = [...new Set(times.subarray(0, 100))].slice(0, 3).join(", ");
  const interpretAsDates = () => setTimeColumn(page, stream, { time: stream.time, unit: "days" });
  return html`<div class="question" role="group" aria-label=${messages.timeUnit}>
    <p role="status">${messages.whatDoTimesCount(stream.time ?? "", firstTimes, duration ? query.text.slice(...duration.span) : "")}</p>
    ${Object.entries(messages.timeUnits).map(
      ([unit, name]) => html`<button @click=${() => page.applyChange({ timeUnit: unit as TimeUnit })}>${name}</button>`,
    )}
    ${[times[0] ?? 0, times.at(-1) ?? 0].every(isSerialDay) ? html`<button @click=${interpretAsDates}>${messages.dateUnits.days}</button>` : nothing}
    <p class="note">${messages.countSomethingElse}</p></div>`;
}

export function renderTimeColumnControls(page: Playground, messages: Messages, stream: Stream): TemplateResult {
  const { table, time, unit } = stream;
  const columnOptions = table.columns.filter(({ type }) => type !== "text").map(({ name }) => [name, name] as const);
  type UnitOption = DateUnit | TimeUnit | null;
  const unitOptions = [
    [null, messages.plainNumbers],
    ...Object.entries({ ...messages.timeUnits, ...messages.dateUnits }),
  ];
  const setUnit = (unitOption: UnitOption) => {
    if (unitOption !== null && unitOption in messages.dateUnits)
      return setTimeColumn(page, stream, { time, unit: unitOption as DateUnit });
    const change = { timeUnit: unitOption as TimeUnit | null };
    return unit ? setTimeColumn(page, stream, { time, unit: null }, change) : page.applyChange(change);
  };
  const isNumber = time !== null && findColumn(table, time)?.type === "number";
  return html`${renderSelect(messages.timeColumn, time, [...columnOptions, [null, messages.noTime]], (time) => setTimeColumn(page, stream, inferTimeColumn(table, time)))}
    ${isNumber ? renderSelect(messages.timeUnit, unit ?? page.workspace.timeUnit, unitOptions as [UnitOption, string][], setUnit) : nothing}
    ${hasTimeType("time", [stream]) ? html`<p class="note">${messages.inUtc}</p>` : nothing}`;
}

function renderSlackField(page: Playground, messages: Messages): TemplateResult {
  const { slack, streams } = page.workspace;
  const field = { id: "slack", label: messages.slack, unitLabel: messages.slackUnit, duration: slack };
  return html`${renderDurationField(field, streams, messages, (slack) => page.applyChange({ slack }, { coalesceKey: "slack" }))}
    <p class="note">${messages.slackAbout}</p>`;
}

/** Renders nothing if arrivals are counted, since they are then always in order. */
export function renderArrivalSettings(page: Playground, messages: Messages): unknown {
  const { streams, order } = page.workspace;
  if (!hasTimeType("time", streams) && !hasTimeType("number", streams)) return nothing;
  const orderOptions = Object.entries(messages.orders) as [Workspace["order"], string][];
  return html`<div class="card arrival">
    ${renderSelect(messages.order, order, orderOptions, (order) => setOrder(page, order))}
    ${order === "arrival" ? renderSlackField(page, messages) : nothing}</div>`;
}
