import { rollingBinary } from "../binaries/rolling.js";
import { checkList, checkOptions, createTypeError } from "../check.js";
import { attachErrorCode } from "../errors.js";
import { runBatch } from "../generated/rolling.js";
import { readColumn, readKeys, readRowValues, readValues } from "./columns.js";
import {
  AGGREGATES,
  type AggregateName,
  type MultiAggregateOptions,
  type RollingValue,
  type RowWindowOptions,
  type SingleAggregateOptions,
  type ValueWindowOptions,
} from "./options.js";
import { BATCH_OPTIONS, createMisplacedOptionError, readAggregate, readPlan } from "./plan.js";
import { readTimes } from "./times.js";

/**
 * The aggregate of the window that ends at each value, in the order of `values`. A result is `NaN`
 * where there are too few values.
 *
 * @example
 * rolling([1, 2, 6], { rows: 2, aggregate: "mean" }); // Float64Array [1, 1.5, 4]
 */
export function rolling(
  values: ArrayLike<RollingValue>,
  options: ValueWindowOptions & SingleAggregateOptions,
): Float64Array;
/**
 * The aggregate of one field of some objects.
 *
 * @example
 * rolling(trades, { value: "price", times: "date", range: "5m", aggregate: "mean" });
 */
export function rolling<Row>(
  rows: ArrayLike<Row>,
  options: RowWindowOptions<Row> & SingleAggregateOptions,
): Float64Array;
/**
 * Several aggregates of the same windows.
 *
 * @example
 * const { mean, stddev } = rolling(prices, { rows: 20, aggregate: ["mean", "stddev"] });
 */
export function rolling<Name extends AggregateName>(
  values: ArrayLike<RollingValue>,
  options: ValueWindowOptions & MultiAggregateOptions<Name>,
): Record<Name, Float64Array>;
/** Several aggregates of one field of some objects. */
export function rolling<Row, Name extends AggregateName>(
  rows: ArrayLike<Row>,
  options: RowWindowOptions<Row> & MultiAggregateOptions<Name>,
): Record<Name, Float64Array>;
export function rolling(
  input: ArrayLike<unknown>,
  options: (ValueWindowOptions | RowWindowOptions<never>) &
    (SingleAggregateOptions | MultiAggregateOptions<AggregateName>),
): Float64Array | Record<string, Float64Array> {
  rollingBinary.start();
  checkOptions(options, BATCH_OPTIONS);
  const { aggregate, value, center = false, out } = options;
  const hasMultipleAggregates = Array.isArray(aggregate) && aggregate.length > 0;
  const names: readonly unknown[] = hasMultipleAggregates ? [...aggregate] : [aggregate];
  let aggregateMask = 0;
  for (const name of names) aggregateMask |= 1 << readAggregate(name);
  const plan = readPlan(options, names);
  if (typeof center !== "boolean") throw createTypeError("center", "true or false", center);
  if (hasMultipleAggregates && out !== undefined) throw createMisplacedOptionError("out", out, "aggregate: string");

  const list = checkList("values", input);
  const rows = value === undefined ? undefined : list;
  let values = rows ? readRowValues(rows, value) : readValues(list);
  const times = options.times === undefined ? undefined : readTimes(readColumn("times", options.times, rows));
  const keys = options.keys === undefined ? undefined : readKeys(readColumn("keys", options.keys, rows));
  if (out !== undefined) {
    checkOutputArray(out, values.length);
    // Results must not overwrite values that have yet to be read.
    if (out.byteOffset > values.byteOffset && out.buffer === values.buffer) values = values.slice();
  }
  if (!hasMultipleAggregates) {
    // If `values` is a private copy, reuse it for the results.
    const results = out ?? (values === list ? new Float64Array(values.length) : values);
    runBatch(plan, aggregateMask, center, values, [results], keys, times);
    return results;
  }
  const results = Object.fromEntries(names.map((name) => [name, new Float64Array(values.length)]));
  const outputs = AGGREGATES.flatMap((name) => results[name] ?? []);
  runBatch(plan, aggregateMask, center, values, outputs, keys, times);
  return results;
}

function checkOutputArray(out: unknown, length: number): void {
  if (!(out instanceof Float64Array)) throw createTypeError("out", "a Float64Array", out);
  if (out.length === length) return;
  const error = new RangeError(`out must be as long as values, ${length}, got ${out.length}`);
  throw attachErrorCode(error, "wrong-length", { name: "out", length, value: out.length });
}
