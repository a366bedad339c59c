// The input is converted to a Series or DataFrame before timing starts. The result is copied to a Float64Array.

import pl from "nodejs-polars";

const METHODS = { mean: "rollingMean", variance: "rollingVar", max: "rollingMax", median: "rollingMedian" };

/** Polars' closest equivalent of `out`: the result stays in a Series. */
export function batchInto({ w, aggregate, values }) {
  const series = pl
    .DataFrame([pl.Series("value", values)])
    .select(pl.col("value").fillNan(pl.lit(null)))
    .getColumn("value");
  let results;
  // `toTypedArray()` cannot convert nulls.
  const fillNulls = () =>
    results
      .toFrame()
      .select(pl.col("value").fillNull(pl.lit(Number.NaN)))
      .getColumn("value");
  const getResults = () => (results.nullCount() > 0 ? fillNulls() : results).toTypedArray();
  return () => {
    results = series[METHODS[aggregate]]({ windowSize: w, minPeriods: 1 });
    return getResults;
  };
}

export function batch(task) {
  const run = batchInto(task);
  return () => run()();
}

export function keyed({ w, values, keys }) {
  const frame = pl.DataFrame([pl.Series("value", values), pl.Series("key", keys)]);
  const means = pl.col("value").rollingMean({ windowSize: w, minPeriods: 1 }).over("key");
  return () => frame.select(means).getColumn("value").toTypedArray();
}
