// Parses and sorts a table for a figure. A figure cannot prompt the user, so an ambiguous column stays text.

import type { SkippedLine } from "./body.js";
import type { TableErrorInit } from "./error.js";
import { JOINED_COLUMN_NAME } from "./join-time.js";
import type { TableOptions } from "./options.js";
import { type ReadPolicy, readTable } from "./read.js";
import { countOutOfOrder, findDefaultTimeColumn, type SortedTable, sortByTime } from "./sort.js";

export interface LoadOptions extends TableOptions {
  /** The time column, or `null` for none. Defaults to the result of `findDefaultTimeColumn`. */
  time?: string | null | undefined;
  /** `false` keeps the rows in the text's order. */
  sort?: boolean | undefined;
  keepsNumbers?: ReadPolicy["keepsNumbers"];
}

export interface LoadedTable extends SortedTable {
  time: string | null;
  skipped: SkippedLine[];
}

export function prepareTable(
  text: string,
  loadOptions: LoadOptions,
  onProgress?: (progress: number) => void,
): LoadedTable {
  const { time: timeColumn, sort = true, keepsNumbers, ...options } = loadOptions;
  // The time column cannot fall back to text, and its parse error is more specific than `table-no-time-column`.
  const shouldThrow = ({ column, option }: TableErrorInit) =>
    column !== undefined && column === timeColumn && option !== "skip";
  const { table, skipped, lines } = readTable(text, options, {
    shouldThrow,
    keepsNumbers: keepsNumbers && timeColumn !== JOINED_COLUMN_NAME,
    onProgress,
  });
  const time = timeColumn === undefined ? findDefaultTimeColumn(table) : timeColumn;
  if (time !== null && sort) return { ...sortByTime(table, time, lines), time, skipped };
  if (time !== null) countOutOfOrder(table, time, lines);
  return { table, outOfOrder: 0, time, skipped };
}
