// Computes the edits that drags and controls submit.

import { tickStep } from "d3-array";
import { describeQuery, parseDuration } from "../../lib/language/read.js";
import type { Length, Span, WindowDescription } from "../../lib/language/types.js";
import { findColumn, type NumericColumn, type Table } from "../../table/columns.js";
import { selectRows } from "../../table/sort.js";
import { isLatenessByWindow, type QueryInput, type QuerySpec, type StreamInput } from "./input.js";
import type { QueryEdit } from "./reducer.js";
import type { Timeline } from "./timeline.js";

/** The row limit for dragging tuples, and for writing data into an embed tag. */
export const MAX_EDITABLE_ROWS = 20_000;

const originalRowsByTable = new WeakMap<Table, number[]>();

/** Returns the index that `row` had before any drag. */
export function getOriginalRow(table: Table, row: number): number {
  return originalRowsByTable.get(table)?.[row] ?? row;
}

/** Rounds `value` to a multiple of `snapStep`, without floating-point noise. */
export function snapToStep(value: number, snapStep: number): number {
  const multiple = Math.round(value / snapStep) * snapStep;
  return Number.isInteger(multiple) ? multiple : Number(multiple.toPrecision(15));
}

/** Returns the edit that moves `tuple` to `targetTime` (its position, if arrivals are counted), and its new row. */
export function createMoveEdit(timeline: Timeline, tuple: number, targetTime: number): [QueryEdit, number] {
  const [index, row] = [timeline.getStreamIndex(tuple), timeline.getRowIndex(tuple)];
  const stream = timeline.streams[index] as StreamInput;
  const time = Math.min(targetTime, timeline.advanceTimes[0] ?? targetTime);
  const rowOrder = Array.from({ length: stream.table.length }, (_, otherRow) => otherRow).filter(
    (otherRow) => otherRow !== row,
  );
  const isBeforeTarget = (otherRow: number) => {
    const otherTime = timeline.getTime(timeline.getTupleIndex(index, otherRow));
    return otherTime < time || (otherTime === time && otherRow < row !== (stream.time === null));
  };
  const newRow = timeline.isUnsorted && stream.time !== null ? row : rowOrder.filter(isBeforeTarget).length;
  rowOrder.splice(newRow, 0, row);
  const table = selectRows(stream.table, rowOrder);
  if (stream.time !== null) (findColumn(table, stream.time) as NumericColumn).values[newRow] = time;
  const originalRows = rowOrder.map((oldRow) => getOriginalRow(stream.table, oldRow));
  originalRowsByTable.set(table, originalRows);
  return [{ type: "setStream", index, stream: { ...stream, table } }, newRow];
}

/** Returns the edit that sets `allowedLateness` on each query that judges lateness by window. */
export function createLatenessEdit({ queries }: QueryInput, allowedLateness: number): QueryEdit {
  return {
    type: "setQueries",
    queries: queries.map((spec) => (isLatenessByWindow(spec) ? { ...spec, allowedLateness } : spec)),
  };
}

function replaceSpan(text: string, [start, end]: Span, replacement: string | number): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

/** A bounded window's width, or a session's gap, as written in a query, such as `5 MINUTES`. */
export class WindowWidth {
  readonly window: WindowDescription;
  readonly amount: number;
  /** The size of an `amount` of 1, in tuples or in the time column's unit. */
  readonly unit: number;
  readonly #text: string;

  constructor(text: string, timeline: Timeline, windowIndex: number) {
    this.#text = text;
    this.window = describeQuery(this.#text).windows[windowIndex] as WindowDescription;
    const { amount, unit } = this.window.width as Length;
    this.amount = amount;
    this.unit = unit ? parseDuration("unit", `1 ${unit}`).value / timeline.unitMs : 1;
  }

  get sourceText(): string {
    return this.#text.slice(...(this.window.width as Length).span);
  }

  /** Returns a round step for `amount`, given the visible `span` of time and the axis's `timeSnapStep`. */
  getSnapStep(span: number, timeSnapStep: number): number {
    if (this.window.kind === "rows") return 1;
    return this.window.width?.unit ? tickStep(0, span / this.unit, 40) : timeSnapStep;
  }

  /** Returns the query text with the width set to `amount`, rounded to `snapStep`. */
  formatQuery(amount: number, snapStep: number): string {
    const { kind, slide, width } = this.window;
    const minAmount = kind === "range" && !slide && !width?.unit ? 0 : snapStep;
    return replaceSpan(this.#text, (width as Length).amountSpan, snapToStep(Math.max(amount, minAmount), snapStep));
  }
}

export const WINDOW_KINDS = ["tumbling", "hopping", "session"] as const;

export type WindowKind = (typeof WINDOW_KINDS)[number];

export function getWindowKind({ kind, slide }: WindowDescription): WindowKind | undefined {
  return kind === "tumble" ? "tumbling" : kind === "session" ? kind : kind === "range" && slide ? "hopping" : undefined;
}

/** Converts the first window of `spec` to `kind`. A slide or gap is a third of a width that 3 divides, else half. */
export function convertWindowKind(spec: QuerySpec, kind: WindowKind): QuerySpec {
  const window = describeQuery(spec.text).windows[0] as WindowDescription;
  if (getWindowKind(window) === kind) return spec;
  const { amount, unit } = window.width as Length;
  const size = window.kind === "session" ? Number((3 * amount).toPrecision(15)) : amount;
  const slideLength = window.kind === "session" ? amount : size / (size % 3 === 0 ? 3 : 2);
  const [width, hop] = [size, slideLength].map((length) => (unit ? `${length} ${unit}` : length));
  const clause = { tumbling: `TUMBLE ${width}`, hopping: `RANGE ${width} SLIDE ${hop}`, session: `SESSION ${hop}` };
  return { ...spec, text: replaceSpan(spec.text, window.span as Span, `[${clause[kind]}]`), closed: "left" };
}
