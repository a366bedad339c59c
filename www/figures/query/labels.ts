import { formatExact } from "../../draw/format.js";
import { color, getTupleColor } from "../../draw/palette.js";
import { estimateTextWidth } from "../../draw/text.js";
import { ValueFormatter } from "../../draw/value.js";
import type { Row } from "../../lib/engine/types.js";
import type { Cell } from "../../table/columns.js";
import { getOriginalRow } from "./edits.js";
import { formatValue } from "./format.js";
import type { LayoutStatistics, QueryStatistics } from "./layout-statistics.js";
import type { Timeline } from "./timeline.js";

const KEY_SAMPLE_SIZE = 500;
/** Chips grow to fit numbers of up to this many characters. */
const MAX_CHIP_LENGTH = 10;
/** Dots are too small to tell apart by colour, so a long stream uses one colour, close to the window's. */
const DEFAULT_TINT = color.tuple4;
/** Under a watermark, colour shows a tuple's status. */
export const COUNTED_TINT = color.tuple3;
/** The aggregates whose result is in the unit of their argument. */
const UNIT_PRESERVING_AGGREGATES = [
  "sum",
  "avg",
  "mean",
  "min",
  "max",
  "median",
  "quantile",
  "stddev",
  "stddev_pop",
  "first",
  "last",
];

/** Each tuple's label and colour. The colour is that of its key, if the queries have one. */
export class TupleLabels {
  /** The label column of each stream. */
  readonly valueColumns: (string | undefined)[] = [];
  /** The width of the longest label, in ems. */
  readonly maxLabelWidth: number;
  /** The same for the labels that are numbers, which cannot be truncated. */
  readonly maxNumberWidth: number;
  /** Formats the values of all chips. */
  readonly formatter: ValueFormatter;
  readonly #keyColumns: (readonly string[])[] = [];
  readonly #keyIndices = new Map<string, number>();

  constructor(
    private readonly timeline: Timeline,
    statistics: LayoutStatistics,
    private readonly hasChips: boolean,
  ) {
    const referencedFields = new Set(
      statistics.queries.flatMap(({ description }) => description.fields.map(({ name }) => name)),
    );
    const windows = statistics.queries.flatMap(({ windows }) => windows);
    const hasJoin = windows.length > statistics.queries.length;
    for (const { name, table, time, value } of timeline.streams) {
      const columns = table.columns.filter((column) => column.name !== time);
      const findColumnName = (type: string, mustBeReferenced = true) =>
        columns.find((column) => column.type === type && (!mustBeReferenced || referencedFields.has(column.name)))
          ?.name;
      const partition = windows.find((window) => window.stream === name && window.partitionBy.length)?.partitionBy;
      const key = partition?.[0] ?? findColumnName("text");
      // A session's lane already shows its key.
      const hasSessions = windows.some((window) => window.stream === name && window.kind === "session");
      const nonKeyColumn = hasSessions
        ? columns.find((column) => partition && !partition.includes(column.name))?.name
        : undefined;
      const defaultColumn =
        findColumnName("number") ?? nonKeyColumn ?? findColumnName("text") ?? findColumnName("number", false);
      this.#keyColumns.push(partition ?? (key === undefined ? [] : [key]));
      this.valueColumns.push(
        value ?? (hasJoin ? key : undefined) ?? defaultColumn ?? (columns[0] ?? table.columns[0])?.name,
      );
    }
    const retainedCount = timeline.length - timeline.start;
    const length = Math.min(retainedCount, KEY_SAMPLE_SIZE);
    // Samples the first tuples and then the whole input, since a file may be grouped by key.
    for (const stride of [1, retainedCount / length])
      this.recordKeys(Array.from({ length }, (_, sampleIndex) => timeline.start + Math.floor(sampleIndex * stride)));
    const values = Array.from({ length: hasChips ? timeline.length : 0 }, (_, tuple) => this.getValue(tuple));
    const measureLabels = (cells: Cell[]) =>
      Math.max(0, ...cells.map((cell) => estimateTextWidth(formatValue(cell, MAX_CHIP_LENGTH), 1)));
    this.maxLabelWidth = measureLabels(values);
    this.maxNumberWidth = measureLabels(values.filter((value) => typeof value === "number"));
    this.formatter = new ValueFormatter(values);
  }

  /** Assigns a colour to each new key of `tuples`, up to a limit. */
  recordKeys(tuples: number[]): void {
    if (this.#keyIndices.size > KEY_SAMPLE_SIZE) return;
    // Sorted, so that dragging a tuple changes no colour.
    for (const key of tuples.map((tuple) => this.#getKey(tuple)).sort())
      if (key !== undefined && !this.#keyIndices.has(key)) this.#keyIndices.set(key, this.#keyIndices.size);
  }

  getValue(tuple: number): Cell {
    return this.timeline.getCell(tuple, this.valueColumns[this.timeline.getStreamIndex(tuple)]);
  }

  /** The value of `tuple`, unrounded. */
  formatLabel(tuple: number): string {
    const value = this.getValue(tuple);
    return typeof value === "number" ? formatExact(value) : formatValue(value);
  }

  /** Returns the unit of the result column `column`, if it is that of a stream's values. */
  getUnit({ description }: QueryStatistics, column: string): string | undefined {
    const { field, aggregate } = description.columns.find(({ name }) => name === column) ?? {};
    if (!field || (aggregate && !UNIT_PRESERVING_AGGREGATES.includes(aggregate))) return undefined;
    const { streams } = this.timeline;
    const stream = streams.findIndex(({ name }) => name === description.windows[field.window]?.stream);
    return field.name === this.valueColumns[stream] ? streams[stream]?.unit : undefined;
  }

  /** Returns the value of `tuple`, or NaN if it is not numeric. */
  getNumericValue(tuple: number): number {
    const value = this.getValue(tuple);
    return typeof value === "number" ? value : Number.NaN;
  }

  getTint(tuple: number): string {
    const { timeline } = this;
    if (timeline.hasWatermark) return COUNTED_TINT;
    const stream = timeline.getStreamIndex(tuple);
    const colorIndex = getOriginalRow(timeline.getTable(stream), timeline.getRowIndex(tuple)) + 3 * stream;
    return this.getKeyTint(this.#getKey(tuple)) ?? (this.hasChips ? getTupleColor(colorIndex) : DEFAULT_TINT);
  }

  getKeyIndex(key: string | undefined): number | undefined {
    return this.#keyIndices.get(key as string);
  }

  getKeyTint(key: string | undefined): string | undefined {
    const index = this.getKeyIndex(key);
    return index === undefined ? undefined : getTupleColor(index);
  }

  /** Returns the colour of the key in `row`, which may span several cells. */
  getRowTint(row: Row): string | undefined {
    const compositeKeys = this.#keyColumns.map((columns) =>
      columns.map((column) => formatValue(row[column])).join(", "),
    );
    const texts = Object.values(row).filter((cell) => typeof cell === "string");
    return [...compositeKeys, ...texts].map((key) => this.getKeyTint(key)).find(Boolean);
  }

  #getKey(tuple: number): string | undefined {
    const { timeline } = this;
    const columns = this.#keyColumns[timeline.getStreamIndex(tuple)] ?? [];
    return columns.length > 0
      ? columns.map((column) => formatValue(timeline.getCell(tuple, column))).join(", ")
      : undefined;
  }
}
