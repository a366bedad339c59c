// The input is loaded into a table before timing starts.

import * as duckdb from "@duckdb/duckdb-wasm/blocking";
import { tableFromArrays, tableToIPC } from "apache-arrow";
import { computeDigest, isPerTuple } from "../data.js";

const FUNCTIONS = { mean: "avg", variance: "var_samp" };

function buildSql({ window, aggregate, w }) {
  const result = `${FUNCTIONS[aggregate] ?? aggregate}(value)`;
  const buildRowsQuery = (rowCount) => `SELECT ${result} OVER (ORDER BY t ROWS ${rowCount - 1} PRECEDING) FROM s`;
  return {
    rows: buildRowsQuery(w),
    range: `SELECT ${result} OVER (ORDER BY t RANGE ${w} PRECEDING) FROM s`,
    // Only partitions take the rows out of the order of time.
    partitioned: `SELECT ${result} OVER (PARTITION BY key ORDER BY t ROWS ${w - 1} PRECEDING) FROM s ORDER BY t`,
    tumble: `SELECT ${result}, key, t // ${w} AS tick FROM s GROUP BY key, tick`,
    slide: `SELECT ${result}, key, t // ${w / 4} + later AS tick FROM s, range(4) AS r(later) GROUP BY key, tick`,
    // Equality on the tumbling bucket and its two neighbours keeps the hash join linear in the input.
    join: `SELECT a.value + b.value FROM s AS a, (SELECT *, t // ${w} + shift AS bucket FROM s, range(-1, 2) AS r(shift)) AS b
      WHERE a.key = b.key AND a.t // ${w} = b.bucket AND abs(a.t - b.t) < ${w}`,
    shared: Array.from({ length: 100 }, (_, index) => buildRowsQuery(w + index)).join(" UNION ALL "),
  }[window];
}

let connection;

async function connect(modules) {
  const getBundle = (kind) => ({ mainModule: `${modules}/@duckdb/duckdb-wasm/dist/duckdb-${kind}.wasm` });
  const runtime = duckdb.NODE_RUNTIME ?? duckdb.BROWSER_RUNTIME;
  const database = await duckdb.createDuckDB(
    { mvp: getBundle("mvp"), eh: getBundle("eh") },
    new duckdb.VoidLogger(),
    runtime,
  );
  await database.instantiate();
  return database.connect();
}

function loadTable({ values, times, keys }) {
  connection.query("DROP TABLE IF EXISTS s");
  const table = tableFromArrays({ t: times, value: values, ...(keys && { key: keys }) });
  connection.insertArrowFromIPCStream(tableToIPC(table), { name: "s" });
}

/** With `isLoadingTimed`, each run loads the typed arrays again. */
export async function query(task, isLoadingTimed = false) {
  connection ??= await connect(task.modules);
  const input = { ...task, times: Int32Array.from(task.times) };
  loadTable(input);
  connection.query("UPDATE s SET value = NULL WHERE isnan(value)");
  const sql = buildSql(task);
  return () => {
    if (isLoadingTimed) loadTable(input);
    const column = connection.query(sql).getChildAt(0);
    const results = column.toArray();
    // `toArray()` leaves an arbitrary number where the column is null.
    return () =>
      isPerTuple(task)
        ? results.map((result, row) => (column.isValid(row) ? result : Number.NaN))
        : computeDigest(results);
  };
}

export const range = query;

/**
 * Caps the input length, because DuckDB's median is O(w) per row. The widest window never fills, which favours DuckDB.
 */
export function longest({ aggregate, window, w }) {
  if (aggregate !== "median" || w <= 16) return Infinity;
  return window === "partitioned" ? 200_000 : w > 1024 ? 5000 : 20_000;
}
