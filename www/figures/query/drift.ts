// A running total that adds and subtracts, to compare with the engine's sum and show floating-point drift.

import { range } from "d3-array";
import { formatNumber } from "../../draw/format.js";
import type { QueryExecution } from "./execution.js";
import type { QueryStatistics } from "./layout-statistics.js";
import { memoize } from "./memo.js";
import type { QuerySnapshot, StepSnapshot } from "./snapshot.js";

/** Formats `value` with all its digits, because the default format would round the drift away. */
export const formatAllDigits = (value: number) =>
  Number.isInteger(value) && Math.abs(value) < 1e21 ? BigInt(value).toLocaleString("en") : formatNumber(value, 24);

/** Returns undefined unless the first query is an unfiltered, ungrouped sum over a ROWS window. */
export function computeDrift({ timeline, statistics }: QueryExecution, snapshot: StepSnapshot) {
  const { columns: selectedColumns, windows, where, groupBy } = (statistics.queries[0] as QueryStatistics).description;
  const [sum, window] = [selectedColumns[0], windows[0]];
  const isSimpleQuery = timeline.streams.length === 1 && !timeline.hasWatermark && !where && groupBy.length === 0;
  const isRowsWindow =
    windows.length === 1 && window?.kind === "rows" && !window.slide && window.partitionBy.length === 0;
  if (timeline.isLive || !isSimpleQuery || !isRowsWindow || !window.width || sum?.aggregate !== "sum" || !sum.field)
    return undefined;

  const [width, field] = [window.width.value, sum.field.name];
  const arrivedCount = Math.min(snapshot.step, timeline.length);
  const getValue = (tuple: number) => (tuple < 0 ? 0 : Number(timeline.getCell(tuple, field)));
  const runningTotal = memoize(snapshot, "drift", [], () =>
    range(arrivedCount).reduce((total, tuple) => total + getValue(tuple) - getValue(tuple - width), 0),
  );
  const exactSum = Number((snapshot.queries[0] as QuerySnapshot).current.rows[0]?.[sum.name] ?? 0);
  return { width, arrivedCount, getValue, runningTotal, exactSum, error: Math.abs(runningTotal - exactSum) };
}
