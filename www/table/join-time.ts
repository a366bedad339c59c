// Joins times that span several columns: a date and a time of day, or year, month, day and hour.

import type { Column, NumericColumn } from "./columns.js";
import type { ConvertedColumn, RawColumn } from "./convert.js";
import { MS_PER_DAY, parseMonth, readTimeOfDay, toUtcTimestamp } from "./dates.js";
import { isMissing } from "./numbers.js";

/** The name of a time that is put together from several columns. */
export const JOINED_COLUMN_NAME = "datetime";

const SAMPLE_CELL_COUNT = 50;

const PART_NAMES = {
  year: ["year", "yr", "yyyy", "jahr", "年", "年份"],
  month: ["month", "mon", "mo", "monat", "月", "月份"],
  day: ["day", "dy", "dd", "tag", "日"],
  hour: ["hour", "hr", "hh", "stunde", "时", "小时"],
  minute: ["minute", "分", "分钟"],
  second: ["second", "秒"],
};
const TIME_OF_DAY_NAMES = ["time", "clock", "zeit", "heure", "hora", "时间", "時間", "时刻"];

const hasTimeOfDayName = ({ name }: RawColumn) => TIME_OF_DAY_NAMES.some((word) => name.toLowerCase().includes(word));

/** Parses every cell, with `NaN` for missing ones. Returns `undefined` if any is invalid or all are missing. */
function parseAllCells(cells: string[], parseCell: (cell: string) => number): Float64Array | undefined {
  const values = new Float64Array(cells.length);
  for (const [row, cell] of cells.entries()) {
    values[row] = parseCell(cell);
    if (Number.isNaN(values[row]) && !isMissing(cell)) return undefined;
  }
  return values.every(Number.isNaN) ? undefined : values;
}

/** The column named for one part of a time, if it holds whole numbers that the part can have. */
function findPartValues(rawColumns: RawColumn[], part: keyof typeof PART_NAMES, min: number, max: number) {
  const raw = rawColumns.find(({ name }) => PART_NAMES[part].includes(name.toLowerCase()));
  const parseCell = (cell: string) => {
    const isName = part === "month" && /^[a-z]{3,}$/i.test(cell);
    const value = isName ? parseMonth(cell.toLowerCase()) : /^\d+(?:\.0*)?$/.test(cell) ? Number(cell) : Number.NaN;
    return value >= min && value <= max ? value : Number.NaN;
  };
  return raw && parseAllCells(raw.cells, parseCell);
}

function buildDates(rawColumns: RawColumn[]): Float64Array | undefined {
  const [years, months, days] = [
    findPartValues(rawColumns, "year", 1000, 9999),
    findPartValues(rawColumns, "month", 1, 12),
    findPartValues(rawColumns, "day", 1, 31),
  ];
  // A day that is named but does not fit, such as a weekday, leaves the date unknown.
  if (!months || (!days && rawColumns.some(({ name }) => PART_NAMES.day.includes(name.toLowerCase()))))
    return undefined;
  return years?.map((year, row) => toUtcTimestamp(year, months[row] as number, days?.[row] ?? 1));
}

function buildTimesOfDay(rawColumns: RawColumn[]): Float64Array | undefined {
  const minutes = findPartValues(rawColumns, "minute", 0, 59);
  const seconds = minutes && findPartValues(rawColumns, "second", 0, 59);
  return findPartValues(rawColumns, "hour", 0, 24)?.map((hour, row) =>
    toUtcTimestamp(1970, 1, 1, hour, minutes?.[row], seconds?.[row]),
  );
}

/** A log that passes midnight, and lasts less than a day, goes on into the next one. */
function unwrapMidnight(times: Float64Array): Float64Array {
  const start = times[0] as number;
  const unwrappedTimes = times.map((time) => (time < start ? time + MS_PER_DAY : time));
  const isShortStep = (time: number, row: number) => {
    const step = time - (unwrappedTimes[row - 1] ?? time);
    return step >= 0 && step < MS_PER_DAY / 2;
  };
  return unwrappedTimes.every(isShortStep) ? unwrappedTimes : times;
}

export const isDateOnly = (column: Column): column is NumericColumn =>
  column.type === "time" && column.values.every((time) => Number.isNaN(time) || time % MS_PER_DAY === 0);

/** The times of day in the column at `index`, with the rows that hold something else, if most rows have one. */
function parseTimesOfDay(
  rawColumns: RawColumn[],
  index: number,
): { timesOfDay: Float64Array; invalidRows: number[] } | undefined {
  const raw = rawColumns[index] as RawColumn;
  const meridiems = rawColumns[index + 1]?.cells;
  const hasMeridiems = meridiems?.every((cell) => /^[ap]\.?m\.?$/i.test(cell));
  // In a column with a time-of-day name, 0930 means 09:30.
  const hasDigits = hasTimeOfDayName(raw) && raw.cells.some((cell) => /^0\d{3}(?:\d\d)?$/.test(cell));
  const parseCell = (cell: string, row: number) => {
    const normalizedCell = hasDigits
      ? cell.replace(/^(\d\d)(\d\d)(\d\d)?$/, (_, ...parts) => parts.slice(0, 3).filter(Boolean).join(":"))
      : cell;
    return readTimeOfDay(hasMeridiems ? `${normalizedCell} ${meridiems?.[row]}` : normalizedCell);
  };
  if (raw.cells.slice(0, SAMPLE_CELL_COUNT).every((cell, row) => Number.isNaN(parseCell(cell, row)))) return undefined;
  const timesOfDay = Float64Array.from(raw.cells, parseCell);
  const filledRows = [...raw.cells.keys()].filter((row) => !isMissing(raw.cells[row] as string));
  const invalidRows = filledRows.filter((row) => Number.isNaN(timesOfDay[row]));
  return invalidRows.length * 2 < filledRows.length ? { timesOfDay, invalidRows } : undefined;
}

export interface JoinedTime {
  values: Float64Array;
  /** The column of times of day that `values` stand for. Without it, they are a new column. */
  replacedColumn?: string;
  /** The cells of that column, or of the one beside the date, that are no time of day. */
  invalidCells?: { raw: RawColumn; rows: number[] } | undefined;
}

/** The time that several columns give together. Times of day that have no date fall on 1 January 1970. */
export function joinTimeColumns(convertedColumns: ConvertedColumn[]): JoinedTime | undefined {
  const rawColumns = convertedColumns.map(({ rawColumn }) => rawColumn);
  const untypedColumns = rawColumns.filter(({ type }) => !type);
  const dateIndex = convertedColumns.findIndex(({ column }) => column.type === "time");
  const dateColumn = convertedColumns[dateIndex]?.column;
  if (dateColumn && !isDateOnly(dateColumn)) return undefined;
  const dates = dateColumn?.values ?? buildDates(untypedColumns);

  // "3:45" may be a duration, so the column must have a time-of-day name, directly follow the date column, or be
  // unnamed.
  for (const raw of [
    ...untypedColumns.filter(hasTimeOfDayName),
    ...untypedColumns.filter((raw) => raw === rawColumns[dateIndex + 1]),
    ...untypedColumns.filter(({ name }) => dates && /^column\d+$/.test(name)),
  ]) {
    const { timesOfDay, invalidRows = [] } = parseTimesOfDay(rawColumns, rawColumns.indexOf(raw)) ?? {};
    if (!timesOfDay) continue;
    const invalidCells = invalidRows.length > 0 ? { raw, rows: invalidRows } : undefined;
    if (!dates) return { values: unwrapMidnight(timesOfDay), replacedColumn: raw.name, invalidCells };
    return { values: dates.map((date, row) => date + (timesOfDay[row] as number)), invalidCells };
  }
  const timesOfDay = dates && buildTimesOfDay(untypedColumns);
  if (!dates || (dateColumn && !timesOfDay)) return undefined;
  return { values: dates.map((date, row) => date + (timesOfDay?.[row] ?? 0)) };
}
