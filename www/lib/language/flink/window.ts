// Converts Flink's three forms of window: table functions, functions in GROUP BY, and OVER.

import type { FlinkQuery } from "../types.js";
import { type Interval, parseInterval } from "./interval.js";
import {
  createExpectedError,
  createUnsupportedError,
  fillTemplate,
  findAtTopLevel,
  matchAll,
  splitList,
  type Token,
} from "./tokens.js";

export interface Window {
  kind: "TUMBLE" | "HOP" | "SESSION" | "ROWS" | "RANGE" | "UNBOUNDED";
  /** The time column. */
  time: Token;
  partitionKeys: Token[][];
  /** What follows PARTITION BY in the brackets. */
  size: Token[];
  options: FlinkQuery["options"];
}

export const WINDOW_FUNCTIONS = "TUMBLE/HOP/SESSION";

/** The names of the parameters of the table functions, in positional order. */
const PARAMETER_NAMES = ["DATA", "TIMECOL", "SLIDE", "SIZE", "GAP", "OFFSET"];

/** `lengths` are the INTERVAL arguments of the function `name`. */
export function convertWindowFunction(name: Token, time: Token, lengths: Token[][], partitionKeys: Token[][]): Window {
  const kind = name.key as "TUMBLE" | "HOP" | "SESSION";
  const intervals = lengths.map(parseInterval);
  const [slide, size = slide] = intervals.splice(0, kind === "HOP" ? 2 : 1) as [Interval, Interval?];
  const offset = kind === "SESSION" ? undefined : intervals.shift();
  if (!slide || intervals.length > 0 || (kind === "HOP" && lengths.length < 2))
    throw createExpectedError(name, `${kind}(…, INTERVAL …${kind === "HOP" ? ", INTERVAL …" : ""})`);
  // Flink aligns the start of a window, and `origin` aligns its end.
  const origin = ((offset?.milliseconds ?? 0) + size.milliseconds) % slide.milliseconds;
  return {
    kind,
    time,
    partitionKeys: kind === "SESSION" ? partitionKeys : [],
    size: fillTemplate(kind === "HOP" ? `RANGE ${size.text} SLIDE ${slide.text}` : `${kind} ${size.text}`, name),
    options: {
      ...(kind === "HOP" && { closed: "left" }),
      ...(origin && { origin: new Date(origin).toISOString() }),
      allowedLateness: 0,
    },
  };
}

/** Converts a call of the table function `name`, and returns the table that it reads. */
export function convertTableFunction(name: Token, argumentTokens: Token[]): { table: Token; window: Window } {
  const getParameterIndex = ([parameter, arrow]: Token[]) =>
    arrow?.key === "=>" ? PARAMETER_NAMES.indexOf(parameter?.text.toUpperCase() ?? "") : -1;
  const [data = [], descriptor = [], ...lengths] = splitList(argumentTokens)
    .sort((left, right) => getParameterIndex(left) - getParameterIndex(right))
    .map((argument) => (argument[1]?.key === "=>" ? argument.slice(2) : argument));
  const source = ["TABLE @table", "TABLE @table PARTITION BY ( $keys )", "TABLE @table PARTITION BY $keys"]
    .map((pattern) => matchAll<"table" | "keys">(data, pattern))
    .find(Boolean);
  if (!source) throw createExpectedError(data[0] ?? name, "TABLE …");
  const time = matchAll<"time">(descriptor, "DESCRIPTOR ( @time )")?.time[0];
  if (!time) throw createExpectedError(descriptor[0] ?? name, "DESCRIPTOR(…)");
  if (lengths.some((length) => length.length === 0)) throw createExpectedError(name, "INTERVAL '5' MINUTE");
  return { table: source.table[0], window: convertWindowFunction(name, time, lengths, splitList(source.keys)) };
}

/** Converts the `specification` in the parentheses after the keyword `over`. */
export function convertOver(over: Token, specification: Token[]): Window {
  const frameIndex = findAtTopLevel(specification, ["ROWS", "RANGE"]);
  const [ordering, frame] = [specification.slice(0, frameIndex), specification.slice(frameIndex)];
  const order =
    matchAll<"keys" | "time">(ordering, "PARTITION BY $keys ORDER BY @time ASC?") ??
    matchAll<"keys" | "time">(ordering, "ORDER BY @time ASC?");
  if (!order) throw createUnsupportedError(over, `OVER (${specification.map(({ text }) => text).join(" ")})`);
  const window = { time: order.time[0], partitionKeys: splitList(order.keys), options: {} };
  const [mode] = frame;
  if (!mode) return { ...window, kind: "UNBOUNDED", size: fillTemplate("RANGE UNBOUNDED", over) };
  const length = (
    matchAll<"length">(frame, "ROWS/RANGE BETWEEN $length PRECEDING AND CURRENT ROW") ??
    matchAll<"length">(frame, "ROWS/RANGE $length PRECEDING")
  )?.length;
  if (!length) throw createUnsupportedError(mode, frame.map(({ key }) => key).join(" "));
  if (length[0].key === "UNBOUNDED")
    return { ...window, kind: "UNBOUNDED", size: fillTemplate("RANGE UNBOUNDED", mode) };
  if (mode.key === "RANGE")
    return { ...window, kind: "RANGE", size: fillTemplate(`RANGE ${parseInterval(length).text}`, mode) };
  if (length.length > 1 || !/^\d+$/.test(length[0].key)) throw createExpectedError(length[0], "ROWS 2 PRECEDING");
  return { ...window, kind: "ROWS", size: fillTemplate(`ROWS ${Number(length[0].key) + 1}`, length[0]) };
}
