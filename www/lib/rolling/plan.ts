// Checks the types of options, and that they go together. Rust checks their ranges.

import { checkDuration, checkNumber, checkString, createTypeError, type Duration, formatValue } from "../check.js";
import { attachErrorCode } from "../errors.js";
import { AGGREGATES, type AggregateName, type RollingOptions } from "./options.js";

export const STREAM_OPTIONS = ["aggregate", "rows", "range", "closed", "minCount", "p", "ddof", "timeUnit"];
export const BATCH_OPTIONS = [...STREAM_OPTIONS, "value", "times", "keys", "center", "out"];

/** Plain fields that Rust reads. It has `rows`, or else `range`. */
interface Plan {
  p: number;
  ddof: number;
  minCount: number;
  rows: number | undefined;
  range: Duration;
  closed: string;
  timeUnit: string | undefined;
}

/** Returns the index of `aggregate` in `AGGREGATES`, or throws if it is unknown. */
export function readAggregate(aggregate: unknown): number {
  const index = AGGREGATES.indexOf(aggregate as AggregateName);
  if (index >= 0) return index;
  const expected = `one of ${AGGREGATES.join(", ")}`;
  if (typeof aggregate !== "string") throw createTypeError("aggregate", expected, aggregate);
  const error = new RangeError(`aggregate must be ${expected}, got ${formatValue(aggregate)}`);
  throw attachErrorCode(error, "unknown-aggregate", { value: aggregate, known: [...AGGREGATES] });
}

export function readPlan(options: Omit<RollingOptions, "aggregate">, names: readonly unknown[]): Plan {
  const { p, ddof, minCount = 0, rows, range, closed, timeUnit } = options;
  const hasQuantile = names.includes("quantile");
  if (p !== undefined && !hasQuantile) throw createMisplacedOptionError("p", p, 'aggregate: "quantile"');
  if (ddof !== undefined && !names.includes("variance") && !names.includes("stddev")) {
    throw createMisplacedOptionError("ddof", ddof, 'aggregate: "variance" | "stddev"');
  }
  if ((rows === undefined) === (range === undefined)) {
    const details = { rows: formatValue(rows), range: formatValue(range) };
    const message = `give either rows or range, got rows: ${details.rows} and range: ${details.range}`;
    throw attachErrorCode(new TypeError(message), "rows-or-range", details);
  }
  if (range === undefined && closed !== undefined) throw createMisplacedOptionError("closed", closed, "range");
  return {
    p: hasQuantile ? checkNumber("p", p) : 0,
    ddof: ddof === undefined ? 1 : checkNumber("ddof", ddof),
    minCount: checkNumber("minCount", minCount),
    rows: rows === undefined ? undefined : checkNumber("rows", rows),
    range: range === undefined ? 0 : checkDuration("range", range),
    closed: closed === undefined ? "both" : checkString("closed", closed),
    timeUnit: timeUnit === undefined ? undefined : checkString("timeUnit", timeUnit),
  };
}

/** Creates the error for option `name` used without `partner`, the source text of the option that it requires. */
export function createMisplacedOptionError(name: string, optionValue: unknown, partner: string): TypeError {
  const value = formatValue(optionValue);
  const error = new TypeError(`${name} is only for use with ${partner}, got ${value}`);
  return attachErrorCode(error, "option-out-of-place", { name, partner, value });
}
