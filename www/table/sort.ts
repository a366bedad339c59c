import { type Column, findColumn, type Table } from "./columns.js";
import { TableError } from "./error.js";
import { isTimeName } from "./names.js";
import { locateRows } from "./records.js";

export interface SortedTable {
  /** The given table itself when it was in order. */
  table: Table;
  /** How many rows had an earlier time than some row above them. */
  outOfOrder: number;
}

/**
 * Returns the name of the joined time column, else the first time column, else a numeric column named like `t` or
 * `time`.
 */
export function findDefaultTimeColumn({ columns }: Table): string | null {
  const timeColumn =
    columns.slice(-1).find(({ type, name }) => type === "time" && /^datetime(?:_\d+)?$/.test(name)) ??
    columns.find(({ type }) => type === "time") ??
    columns.find(({ type, name }) => type === "number" && isTimeName(name));
  return timeColumn?.name ?? null;
}

function getTimes(table: Table, column: string): Float64Array {
  const timeColumn = findColumn(table, column);
  if (!timeColumn || timeColumn.type === "text") throw new TableError({ code: "table-no-time-column", column });
  return timeColumn.values;
}

/**
 * Counts the rows whose time is earlier than that of a preceding row. Throws if a row has no time; `lines` supplies the
 * line numbers for that error.
 */
export function countOutOfOrder(table: Table, column: string, lines?: readonly number[]): number {
  const times = getTimes(table, column);
  let outOfOrder = 0;
  let maxTime = Number.NEGATIVE_INFINITY;
  for (let row = 0; row < times.length; row++) {
    const time = times[row] as number;
    if (!Number.isFinite(time)) throw createMissingTimeError(column, times, row, lines);
    if (time < maxTime) outOfOrder++;
    else maxTime = time;
  }
  return outOfOrder;
}

function createMissingTimeError(
  column: string,
  times: Float64Array,
  row: number,
  lines?: readonly number[],
): TableError {
  const location =
    lines &&
    locateRows(
      lines,
      [...times.keys()].filter((row) => !Number.isFinite(times[row])),
    );
  return new TableError({ code: "table-missing-time", column, row: row + 1, ...location });
}

/** Sorts rows by a number or time column. Rows that share a time keep their order. */
export function sortByTime(table: Table, column: string, lines?: readonly number[]): SortedTable {
  const outOfOrder = countOutOfOrder(table, column, lines);
  if (outOfOrder === 0) return { table, outOfOrder };
  const times = getTimes(table, column);
  const order = Array.from(times, (_, row) => row).sort((a, b) => (times[a] as number) - (times[b] as number));
  return { table: selectRows(table, order), outOfOrder };
}

/** The given rows of `table`, in the given order. */
export function selectRows(table: Table, rows: readonly number[]): Table {
  const gatherValues = <T extends Float64Array | Int32Array>(source: T, target: T) => {
    for (let i = 0; i < rows.length; i++) target[i] = source[rows[i] as number] as number;
    return target;
  };
  const reorderColumn = (column: Column): Column =>
    column.type === "text"
      ? { ...column, codes: gatherValues(column.codes, new Int32Array(rows.length)) }
      : { ...column, values: gatherValues(column.values, new Float64Array(rows.length)) };
  return { length: rows.length, columns: table.columns.map(reorderColumn) };
}
