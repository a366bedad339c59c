// DuckDB's window functions as an independent reference, wherever SQL has the same meaning.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DuckDBInstance } from "@duckdb/node-api";
import { Engine, rolling } from "../../dist/index.js";
import { createRandom } from "../support/random.js";
import { generateSteps } from "../support/random-queries.js";

const instance = await DuckDBInstance.create(":memory:", { threads: "1" });
const database = await instance.connect();
after(() => instance.closeSync());

const AGGREGATES = [
  ["count(value)", "count(value)", { aggregate: "count" }],
  ["sum(value)", "sum(value)", { aggregate: "sum" }],
  ["avg(value)", "avg(value)", { aggregate: "mean" }],
  ["min(value)", "min(value)", { aggregate: "min" }],
  ["max(value)", "max(value)", { aggregate: "max" }],
  ["variance(value)", "var_samp(value)", { aggregate: "variance" }],
  ["stddev(value)", "stddev_samp(value)", { aggregate: "stddev" }],
  ["median(value)", "median(value)", { aggregate: "median" }],
  ["quantile(value, 0.9)", "quantile_cont(value, 0.9)", { aggregate: "quantile", p: 0.9 }],
  ["var_pop(value)", "var_pop(value)", { aggregate: "variance", ddof: 0 }],
  ["stddev_pop(value)", "stddev_pop(value)", { aggregate: "stddev", ddof: 0 }],
  ["first(value)", "arg_min(value, id)", { aggregate: "first" }],
  ["last(value)", "arg_max(value, id)", { aggregate: "last" }],
  ["count(DISTINCT value)", "count(DISTINCT value)"],
  ["count(*)", "count(*)"],
];

async function loadRandomTable(seed) {
  const random = createRandom(seed);
  const tuples = generateSteps(random, 120)
    .filter(({ tuple }) => tuple)
    .map(({ tuple: { t, key, value } }, id) => ({
      id,
      t,
      key: key === undefined ? "none" : String(key),
      value: Number.isFinite(value) ? value + (seed % 2) * random.next() : null,
    }));
  const rows = tuples.map(({ id, t, key, value }) => `(${id}, ${t}, '${key}', '${value}')`.replace("'null'", "NULL"));
  await database.run("CREATE OR REPLACE TABLE s (id INTEGER, t INTEGER, key TEXT, value DOUBLE)");
  await database.run(`INSERT INTO s VALUES ${rows.join(", ")}`);
  return { random, tuples };
}

async function runSql(sql) {
  const rows = (await database.runAndReadAll(sql)).getRows();
  return rows.map((row) => row.map((value) => (value === null ? null : Number(value))));
}

function assertClose(actual, expected, label) {
  assert.equal(actual.length, expected.length, label);
  actual.forEach((value, index) => {
    const expectedValue = expected[index];
    const isClose =
      value === null || expectedValue === null ? value === expectedValue : Math.abs(value - expectedValue) <= 1e-9;
    assert.ok(isClose, `${label}, result ${index}: ${value} is not ${expectedValue}`);
  });
}

function collectReports(text, options, tuples, model) {
  const engine = new Engine({ model });
  const reports = [];
  engine.query(text, options).subscribe((report) => reports.push(report));
  engine.pushAll("s", tuples);
  engine.advanceTo(tuples.at(-1).t);
  engine.dispose();
  return reports;
}

const engineSelectList = AGGREGATES.map(([call], index) => `${call} AS x${index}`).join(", ");
const buildSqlSelectList = (suffix) => AGGREGATES.map(([, call]) => `${call}${suffix}`).join(", ");
const getAggregateValues = (row) => AGGREGATES.map((_, index) => row[`x${index}`]);

/** Written the same way in both. */
const SCALARS = [
  "round(value)",
  "round(value / 4, 1)",
  "round(t * 5, -1)",
  "sqrt(abs(value))",
  "coalesce(value, NULL, t)",
  "CASE WHEN value > 4 THEN t WHEN value IS NULL THEN -1 END",
  "CASE key WHEN 'a' THEN value WHEN 'b' THEN 2 ELSE 3 END",
];

function createFrames(size) {
  const rows = `ORDER BY id ROWS BETWEEN ${size - 1} PRECEDING AND CURRENT ROW`;
  const buildRangeFrame = (from, to) => `ORDER BY t RANGE BETWEEN ${from} AND ${to}`;
  return [
    { window: `ROWS ${size}`, frame: rows, options: { rows: size } },
    {
      window: `PARTITION BY key ROWS ${size}`,
      frame: `PARTITION BY key ${rows}`,
      options: { rows: size },
      byKey: true,
    },
    {
      window: `RANGE ${size}`,
      frame: buildRangeFrame(`${size} PRECEDING`, "CURRENT ROW"),
      options: { range: size },
      closed: "both",
    },
    {
      window: `RANGE ${size}`,
      frame: buildRangeFrame(`${size - 1} PRECEDING`, "CURRENT ROW"),
      options: { range: size },
      closed: "right",
    },
    {
      window: `RANGE ${size}`,
      frame: buildRangeFrame(`${size} PRECEDING`, "1 PRECEDING"),
      options: { range: size },
      closed: "left",
    },
    { window: "NOW", frame: buildRangeFrame("CURRENT ROW", "CURRENT ROW"), options: { range: 0 }, closed: "both" },
    { window: "RANGE UNBOUNDED", frame: buildRangeFrame("UNBOUNDED PRECEDING", "CURRENT ROW"), closed: "both" },
  ];
}

for (let seed = 0; seed < 6; seed++) {
  const model = seed < 3 ? "circular" : "vector";

  test(`continuous windows and rolling (seed ${seed})`, async () => {
    const { random, tuples } = await loadRandomTable(seed);
    const getColumn = (name) => tuples.map((tuple) => tuple[name]);
    for (const { window, frame, options, byKey: isPartitioned, closed } of createFrames(random.int(1, 12))) {
      const expected = await runSql(
        `SELECT ${buildSqlSelectList(" OVER w")} FROM s WINDOW w AS (${frame}) ORDER BY id`,
      );
      const text = `SELECT ${isPartitioned ? "key, " : ""}${engineSelectList} FROM s [${window}]${isPartitioned ? " GROUP BY key" : ""}`;
      collectReports(text, { closed }, tuples, model).forEach(({ rows }, index) => {
        // SQL sees a row's later ties; a stream has seen them all only at the last.
        if (closed && tuples[index + 1]?.t === tuples[index].t) return;
        assertClose(
          getAggregateValues(rows.find(({ key }) => !isPartitioned || key === tuples[index].key)),
          expected[index],
          text,
        );
      });
      AGGREGATES.forEach(([call, , aggregate], aggregateIndex) => {
        if (!options || !aggregate) return;
        const extraOptions = {
          ...(closed && { closed, times: getColumn("t") }),
          ...(isPartitioned && { keys: getColumn("key") }),
        };
        const results = rolling(getColumn("value"), { ...options, ...aggregate, ...extraOptions });
        const actual = Array.from(results, (value) => (Number.isNaN(value) ? null : value));
        assertClose(
          actual,
          expected.map((row) => row[aggregateIndex]),
          `rolling ${call} over ${frame}`,
        );
      });
    }
  });

  test(`tumbling windows and an equality join (seed ${seed})`, async () => {
    const { tuples } = await loadRandomTable(seed);
    const end = "floor(t / 5) * 5 + 5";
    const buckets = await runSql(
      `SELECT ${end} AS e, ${buildSqlSelectList("")} FROM s GROUP BY e HAVING e <= ${tuples.at(-1).t} ORDER BY e`,
    );
    const reports = collectReports(
      `SELECT ${engineSelectList} FROM s [TUMBLE 5] HAVING count(*) > 0`,
      {},
      tuples,
      model,
    );
    assertClose(
      reports.flatMap(({ time, rows }) => rows.flatMap((row) => [time, ...getAggregateValues(row)])),
      buckets.flat(),
      "TUMBLE",
    );

    const pairs = await runSql("SELECT a.id, b.id FROM s a JOIN s b ON a.key = b.key AND abs(a.t - b.t) <= 4");
    const join = "SELECT ISTREAM a.id, b.id FROM s [RANGE 4] AS a, s [RANGE 4] AS b WHERE a.key = b.key";
    const actual = collectReports(join, {}, tuples, model).flatMap(({ rows }) =>
      rows.map((row) => [row["a.id"], row["b.id"]]),
    );
    assert.deepEqual(actual.sort(), pairs.sort());
  });

  test(`scalar functions, JOIN, ORDER BY and LIMIT (seed ${seed})`, async () => {
    const { tuples } = await loadRandomTable(seed);
    const texts = [
      `SELECT ${SCALARS.join(", ")} FROM s ORDER BY id`,
      "SELECT id, value AS v FROM s ORDER BY v DESC, 1 LIMIT 200",
      "SELECT id FROM s WHERE t > 5 ORDER BY key, value * -1 ASC, id DESC LIMIT 17",
      "SELECT count(*) AS n, avg(CASE WHEN value > 3 THEN 1 ELSE 0 END) AS rate FROM s GROUP BY key ORDER BY max(t) - min(t), key LIMIT 3",
      "SELECT a.id, b.id AS other FROM s a JOIN s b ON a.key = b.key AND a.value > b.value + 6 ORDER BY other DESC, a.id",
    ];
    for (const text of texts) {
      const { rows } = collectReports(text, {}, tuples, model).at(-1);
      assertClose(rows.flatMap(Object.values), (await runSql(text)).flat(), text);
    }
  });

  test(`sessions, and the top two of each tumbling window (seed ${seed})`, async () => {
    const { random, tuples } = await loadRandomTable(seed);
    const lastTime = tuples.at(-1).t;
    for (const partition of ["", "PARTITION BY key"]) {
      const gap = random.int(1, 8);
      const order = `OVER (${partition} ORDER BY id)`;
      const expected = await runSql(`
        WITH marked AS (SELECT *, coalesce(t - lag(t) ${order} > ${gap}, true)::INTEGER AS opens FROM s),
          numbered AS (SELECT *, sum(opens) ${order} AS session FROM marked)
        SELECT max(t) + ${gap} AS e, min(id) AS oldest, ${buildSqlSelectList("")} FROM numbered
        GROUP BY session${partition && ", key"} HAVING e <= ${lastTime} ORDER BY e, oldest`);
      const text = `SELECT min(id) AS oldest, ${engineSelectList} FROM s [${partition} SESSION ${gap}]`;
      const actual = collectReports(text, {}, tuples, model)
        .map(({ time, rows: [row] }) => [time, row.oldest, ...getAggregateValues(row)])
        .sort((left, right) => left[0] - right[0] || left[1] - right[1]);
      assertClose(actual.flat(), expected.flat(), text);
    }

    const expectedTopRows = await runSql(`
      SELECT floor(t / 20) * 20 + 20 AS e, count(*) AS n, min(id) AS oldest FROM s GROUP BY e, key HAVING e <= ${lastTime}
      QUALIFY row_number() OVER (PARTITION BY e ORDER BY n DESC, key) <= 2 ORDER BY e, n DESC, key`);
    const text = "SELECT count(*) AS n, min(id) FROM s [TUMBLE 20] GROUP BY key ORDER BY n DESC, key LIMIT 2";
    const actual = collectReports(text, {}, tuples, model).flatMap(({ time, rows }) =>
      rows.map((row) => [time, ...Object.values(row)]),
    );
    assert.deepEqual(actual, expectedTopRows);
  });
}
