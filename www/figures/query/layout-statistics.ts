// Maximum sizes over the whole execution, so that the layout is stable from step to step.

import type { Row, WindowView } from "../../lib/engine/types.js";
import type { QueryDescription } from "../../lib/language/types.js";
import { toTimestamp } from "../../lib/precise-date.js";
import { isPlottable } from "./format.js";
import type { QueryRunner } from "./runner.js";
import {
  getOpenExtents,
  getResultExtent,
  isDistribution,
  isSession,
  MAX_LISTED_ROWS,
  MAX_LISTED_SLOTS,
  MAX_LISTED_TUPLES,
  RECENT_STEP_COUNT,
  readResult,
  readWindows,
} from "./snapshot.js";
import type { Timeline } from "./timeline.js";

export interface QueryStatistics {
  description: QueryDescription;
  /** The windows at the last arrival. */
  windows: WindowView[];
  /** The maximum tuple count of any window. */
  maxTupleCount: number;
  /** The maximum row count of the result. */
  maxRowCount: number;
  columns: string[];
  /** The columns that hold histograms or frequencies. */
  barColumns: string[];
  maxBarCount: number;
  /** The minimum and maximum of each numeric column. */
  extents: Map<string, [number, number]>;
}

function getBarCounts(value: Row[string] | undefined): number[] {
  return value instanceof Map
    ? [...value.values()]
    : isDistribution(value)
      ? (value as { counts: number[] }).counts
      : [];
}

export class LayoutStatistics {
  readonly queries: QueryStatistics[];
  /** The longest duration that a bounded window extends back from the newest time. */
  maxDuration = 0;
  /** The maximum number of tuples that arrive within `maxDuration`. */
  maxArrivalCount = 0;
  /** The lag of the watermark behind the newest time, in the timestamps' unit. */
  slack = 0;
  maxStorageCount = 1;
  maxSlotCount = 1;

  constructor(descriptions: QueryDescription[]) {
    this.queries = descriptions.map(
      (description): QueryStatistics => ({
        description,
        windows: [],
        maxTupleCount: 0,
        maxRowCount: 0,
        columns: description.columns.map(({ name }) => name),
        barColumns: [],
        maxBarCount: 1,
        extents: new Map(),
      }),
    );
  }

  recordStep({ engine, timeline, step, eventTime }: QueryRunner): void {
    const storages = engine.storages(MAX_LISTED_SLOTS);
    const newestTime = timeline.getMaxTime(step);
    this.maxStorageCount = Math.max(this.maxStorageCount, storages.length);
    this.maxSlotCount = storages.reduce((maximum, { width }) => Math.max(maximum, width), this.maxSlotCount);
    if (timeline.hasWatermark) this.slack ||= Number((newestTime - eventTime).toPrecision(12));
    engine.queries.forEach((query, index) => {
      const statistics = this.queries[index] as QueryStatistics;
      const windows = readWindows(query, timeline, MAX_LISTED_SLOTS * 8);
      if (!timeline.isEndStep(step)) statistics.windows = windows;
      for (const window of windows) {
        const extent = getResultExtent(window) ?? window;
        statistics.maxTupleCount = Math.max(statistics.maxTupleCount, extent.size);
        if (window.width === Infinity) continue;
        const duration = this.slack + computeDuration(window, timeline, step);
        if (step > 0) this.maxDuration = Math.max(this.maxDuration, duration);
        this.maxArrivalCount = Math.max(
          this.maxArrivalCount,
          Math.min(step, timeline.length) - timeline.countBefore(newestTime - duration),
        );
      }
      const { rows, size } = readResult(query);
      statistics.maxRowCount = Math.max(statistics.maxRowCount, size);
      if (rows[0] && !query.columns)
        statistics.columns = [...new Set([...statistics.columns, ...Object.keys(rows[0])])];
      for (const row of rows) recordRow(statistics, row);
    });
  }

  /** Raises each size to the most that the queries allow, since the future of a live `timeline` is unknown. */
  reserveSizes(timeline: Timeline): void {
    this.maxArrivalCount = Math.max(this.maxArrivalCount, RECENT_STEP_COUNT);
    this.maxStorageCount = Math.max(this.maxStorageCount, timeline.streams.length);
    for (const statistics of this.queries) {
      const { description, windows, extents } = statistics;
      for (const { kind, width, partitionBy } of windows) {
        const slotCount = kind === "rows" ? width : Infinity;
        const tupleCount = Math.min(partitionBy.length > 0 ? Infinity : slotCount, MAX_LISTED_TUPLES);
        statistics.maxTupleCount = Math.max(statistics.maxTupleCount, tupleCount);
        this.maxSlotCount = Math.max(this.maxSlotCount, Math.min(slotCount, MAX_LISTED_SLOTS));
        if (partitionBy.length > 0) this.maxStorageCount = MAX_LISTED_SLOTS;
      }
      const hasOneRow = description.isGrouped && description.groupBy.length === 0;
      statistics.maxRowCount = hasOneRow ? 1 : Math.min(description.limit ?? Infinity, MAX_LISTED_ROWS);
      const fields = timeline.streams.find(({ name }) => name === windows[0]?.stream)?.table.columns ?? [];
      const isNumberField = (name?: string) => fields.some((field) => field.name === name && field.type === "number");
      if (description.columns.length === 0 && windows.length === 1) statistics.columns = fields.map(({ name }) => name);
      for (const name of statistics.columns) {
        const column = description.columns.find((column) => column.name === name);
        const isBarColumn = column?.histogram || column?.aggregate === "frequency";
        if (isBarColumn) statistics.barColumns = [...new Set([...statistics.barColumns, name])];
        else if (!extents.has(name) && (column?.isAggregated || isNumberField(column ? column.field?.name : name)))
          extents.set(name, [0, 0]);
      }
    }
  }
}

/** Returns the duration over which a bounded window is drawn. */
function computeDuration(window: WindowView, timeline: Timeline, step: number): number {
  if (window.kind === "time") return window.width + (window.slide ?? 0);
  if (isSession(window)) {
    return getOpenExtents(window).reduce(
      (maximum, { from, to }) => Math.max(maximum, toTimestamp(to) - toTimestamp(from)),
      window.width,
    );
  }
  const oldestTuple = (getResultExtent(window) ?? window).tuples[0] ?? Math.min(step, timeline.length) - 1;
  return timeline.getMaxTime(step) - timeline.getTime(oldestTuple);
}

function recordRow(statistics: QueryStatistics, row: Row): void {
  for (const [name, value] of Object.entries(row)) {
    if (isDistribution(value) && !statistics.barColumns.includes(name)) statistics.barColumns.push(name);
    statistics.maxBarCount = getBarCounts(value).reduce(
      (maximum, count) => Math.max(maximum, count),
      statistics.maxBarCount,
    );
    if (!isPlottable(value)) continue;
    const [low, high] = statistics.extents.get(name) ?? [value, value];
    statistics.extents.set(name, [Math.min(low, value), Math.max(high, value)]);
  }
}
