import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { memoryUsage, Rolling, rolling } from "sliding-window-lab";
import { assertClose, computeNaiveAggregate, computeNaiveWindows } from "../support/naive-rolling.js";
import { createRandom } from "../support/random.js";

const AGGREGATES = ["count", "sum", "mean", "min", "max", "variance", "stddev", "first", "last", "median", "quantile"];

function reviveNumber(_, value) {
  if (/^-?(NaN|Infinity)$/.test(value) && typeof value === "string") return Number(value);
  return typeof value === "string" && /^\d+n$/.test(value) ? BigInt(value.slice(0, -1)) : value;
}

function computeStreaming(values, { times, ...options }) {
  const window = new Rolling(options);
  const results = Array.from(values, (value, row) => {
    // Advancing first must make no difference.
    if (options.range !== undefined && row % 3 === 0) window.advanceTo(times[row]);
    const result = window.push(value, times?.[row]);
    assert.equal(window.value, result);
    return result;
  });
  window.dispose();
  return results;
}

const cases = JSON.parse(
  readFileSync(new URL("../fixtures/rolling-cases.json", import.meta.url), "utf8"),
  reviveNumber,
);
for (const { name, values, options, expected } of cases) {
  test(name, () => {
    const [batch, stream] = [rolling(values, options), computeStreaming(values, options)];
    assert.ok(batch instanceof Float64Array);
    assert.equal(batch.length, expected.length);
    expected.forEach((result, row) => {
      assertClose(batch[row], { result: result ?? Number.NaN }, `row ${row}`);
      const isLastOfItsTime = !options.times || options.times[row] !== options.times[row + 1];
      if (isLastOfItsTime) assertClose(stream[row], { result: result ?? Number.NaN }, `push ${row}`);
    });
  });
}

function generateValues(random, length) {
  const generateTypicalValue = random.pick([
    () => random.int(-3, 3),
    () => random.next() * 200 - 100,
    () => 1e9 + random.next(),
    () => random.pick([0, 0, 0, 0.1]),
    () => 0.1,
    () => random.next() * 1e-140,
  ]);
  const edgeValues = random.pick([
    [null, undefined, Number.NaN],
    [1e15, -7e33, null],
    [Infinity, -Infinity, null],
    [1e300, -1e200],
  ]);
  const edgeProbability = random.pick([0, 0.05, 0.05, 0.6]);
  return Array.from({ length }, () =>
    random.chance(edgeProbability) ? random.pick(edgeValues) : generateTypicalValue(),
  );
}

function generateOptions(random, seed) {
  const aggregate = AGGREGATES[seed % AGGREGATES.length];
  const window = random.chance(0.5)
    ? { rows: random.pick([1, 2, 3, 5, 8, 17, 40, 100]) }
    : { range: random.pick([0, 1, 2, 7, 30]), closed: random.pick([undefined, "both", "left", "right"]) };
  const p = aggregate === "quantile" ? random.pick([0, 0.125, 0.25, 0.75, 1]) : undefined;
  const minCount = random.chance(0.3) ? random.int(0, Math.min(window.rows ?? 5, 5)) : undefined;
  const ddof = ["variance", "stddev"].includes(aggregate) ? random.pick([undefined, 0, 1]) : undefined;
  return { aggregate, p, ddof, minCount, ...window };
}

/** Whole numbers in order, with ties and gaps. */
function generateTicks(random, length) {
  let tick = random.int(-40, 5);
  return Array.from({ length }, () => {
    tick += random.pick([0, 0, 1, 1, 1, 2, 3, random.chance(0.2) ? 50 : 1]);
    return tick;
  });
}

const EPOCH = Date.UTC(2024, 1, 28, 23, 59, 50);
function formatNanoseconds(nanoseconds) {
  const seconds = Math.floor(nanoseconds / 1e9);
  const fraction = String(nanoseconds - seconds * 1e9).padStart(9, "0");
  return `${new Date(EPOCH + seconds * 1000).toISOString().slice(0, 19)}.${fraction}Z`;
}

/** Ways to write a tick, and a number of ticks. */
const TIME_FORMATS = [
  { time: (tick) => tick, range: (ticks) => ticks, list: Int32Array },
  { time: (tick) => tick / 10, range: (ticks) => ticks / 10, list: Float64Array },
  { time: (tick) => (1_700_000_000_000 + tick) / 1000, range: (ticks) => ticks / 1000, list: Float64Array },
  { time: (tick) => 2n ** 62n + BigInt(tick), range: (ticks) => `${ticks}ns`, list: BigInt64Array },
  { time: (tick) => BigInt(tick), range: (ticks) => BigInt(ticks), list: BigInt64Array },
  { time: (tick) => new Date(EPOCH + tick * 60_000), range: (ticks) => `${ticks}m`, list: Array },
  {
    time: (tick) => new Date(EPOCH + tick * 1000).toISOString().slice(0, 19),
    range: (ticks) => `${ticks} seconds`,
    list: Array,
  },
  { time: (tick) => formatNanoseconds(tick * 60), range: (ticks) => `${ticks * 60}ns`, list: Array },
  { time: (tick) => formatNanoseconds(tick * 333_333), range: (ticks) => `${ticks * 333_333}ns`, list: Array },
  { time: (tick) => new Date(EPOCH + tick), range: (ticks) => `${ticks * 1000}us`, list: Array },
  { time: (tick) => 1_700_000_000 + tick * 60, range: (ticks) => `${ticks}m`, timeUnit: "s", list: Float64Array },
  { time: (tick) => 1.7e15 + tick * 1000, range: (ticks) => `${ticks}ms`, timeUnit: "us", list: Float64Array },
  { time: (tick) => BigInt(EPOCH + tick * 1000), range: (ticks) => `${ticks}s`, timeUnit: "ms", list: BigInt64Array },
];

function applyRandomTimeFormat(random, options) {
  const timeFormat = random.pick(TIME_FORMATS);
  const times = options.times && random.pick([Array, timeFormat.list]).from(options.times, timeFormat.time);
  return {
    ...options,
    times,
    timeUnit: timeFormat.timeUnit,
    range: options.rows ? undefined : timeFormat.range(options.range),
  };
}

function assertWindows(results, windows, options, seed) {
  assert.equal(results.length, windows.length);
  windows.forEach((window, row) => {
    assertClose(results[row], computeNaiveAggregate(window, options), `seed ${seed}, ${options.aggregate}, row ${row}`);
  });
}

test("rolling agrees with a naive evaluator", () => {
  const KEYS = [
    [1, 2, 3],
    [0, -0, 0.5, -1e300, Number.NaN],
    [-5, 2 ** 40, 7],
    ["a", "1", 1, "", null, undefined, "__proto__"],
  ];
  for (let seed = 0; seed < 1500; seed++) {
    const random = createRandom(seed);
    const length = random.int(0, random.pick([15, 70, 70]));
    const [values, options] = [generateValues(random, length), generateOptions(random, seed)];
    if (!options.rows || random.chance(0.3)) options.times = generateTicks(random, length);
    if (options.times && random.chance(0.5)) options.times = options.times.map(() => random.pick(options.times));
    const keys = random.pick(KEYS);
    if (random.chance(0.4)) options.keys = values.map(() => random.pick(keys));
    options.center = random.chance(0.3);
    assertWindows(
      rolling(values, applyRandomTimeFormat(random, options)),
      computeNaiveWindows(values, options),
      options,
      seed,
    );
  }
});

test("Rolling agrees with a naive evaluator", () => {
  for (let seed = 0; seed < 700; seed++) {
    const random = createRandom(seed);
    const length = random.int(1, 90);
    const values = generateValues(random, length);
    const options = { ...generateOptions(random, seed), times: generateTicks(random, length) };
    const windows = computeNaiveWindows(values, options, { includesLaterTies: false });
    assertWindows(computeStreaming(values, applyRandomTimeFormat(random, options)), windows, options, seed);
  }
});

test("long inputs are right across chunks, and after a huge value late in them", () => {
  for (let seed = 0; seed < 72; seed++) {
    const random = createRandom(seed);
    const values = generateValues(random, 9001);
    if (seed % 3 === 0) values[random.int(0, 9000)] = null;
    if (seed % 2) values[random.int(4000, 8000)] = 1e305;
    const rows = random.pick([1, 7, 16, 64, 65, 300, 1025, 2600]);
    const aggregate = AGGREGATES[seed % AGGREGATES.length];
    const options = {
      aggregate,
      rows,
      p: aggregate === "quantile" ? 0.875 : undefined,
      minCount: random.pick([0, rows >> 1]),
    };
    const batch = rolling(values, options);
    const otherResults = [
      computeStreaming(values, options),
      rolling(values, { ...options, rows: undefined, range: rows - 1, times: [...values.keys()] }),
    ];
    const [centeredResults, followingCount] = [rolling(values, { ...options, center: true }), (rows - 1) >> 1];
    for (let row = values.length - 1; row >= 0; row -= random.int(1, 2 * rows + 40)) {
      const expected = computeNaiveAggregate(values.slice(Math.max(0, row - rows + 1), row + 1), options);
      for (const results of [batch, ...otherResults]) assertClose(results[row], expected, `seed ${seed}, row ${row}`);
      const centeredValues = values.slice(Math.max(0, row + followingCount - rows + 1), row + followingCount + 1);
      assertClose(
        centeredResults[row],
        computeNaiveAggregate(centeredValues, options),
        `seed ${seed}, centred row ${row}`,
      );
    }
  }
});

test("quantiles of clustered, ordered and repeated values are the same in both drivers", () => {
  const random = createRandom(2);
  for (const generateValue of [
    () => random.pick([-1, 1]) * 2 ** (random.next() * 60),
    () => 1 + 2 ** -random.int(0, 52) + random.int(0, 40) * Number.EPSILON,
    () => random.pick([1, 2, 2, 3, null, Infinity]),
    (_, row) => row,
    (_, row) => -(row >> 2),
    (_, row) => (row % 3000 < 1500 ? random.next() : null),
  ]) {
    const values = Array.from({ length: 9000 }, generateValue);
    for (const rows of [2, 25, 128, 700, 4000]) {
      const options = { aggregate: "quantile", rows, p: random.pick([0, 0.07, 0.5, 0.9, 1]) };
      assert.deepEqual([...rolling(values, options)], computeStreaming(values, options));
    }
  }
});

test("many keys and unsorted times each get their own window", () => {
  const random = createRandom(1);
  const rows = Array.from({ length: 30_000 }, (_, row) => ({
    row,
    time: random.next() - 0.5,
    key: random.int(0, 9000) * 1e6,
  }));
  const getColumn = (name) => rows.map((row) => row[name]);
  const sums = rolling(getColumn("row"), {
    rows: 2,
    aggregate: "sum",
    times: getColumn("time"),
    keys: getColumn("key"),
  });
  const previousRowByKey = new Map();
  for (const { row, key } of rows.toSorted((a, b) => a.time - b.time)) {
    assert.equal(sums[row], row + (previousRowByKey.get(key) ?? 0));
    previousRowByKey.set(key, row);
  }
});

// The NumAcc data sets are from the Statistical Reference Datasets of the US National Institute of
// Standards and Technology (NIST). The deviations expected here are the exact ones of the doubles.
const createNumAccData = (middle, low, high) => [middle, ...Array.from({ length: 500 }, () => [low, high]).flat()];
for (const [name, values, certified] of [
  ["NumAcc1", [10000001, 10000003, 10000002], 1],
  ["NumAcc2", createNumAccData(1.2, 1.1, 1.3), 0.1],
  ["NumAcc3", createNumAccData(1000000.2, 1000000.1, 1000000.3), 0.1],
  ["NumAcc4", createNumAccData(10000000.2, 10000000.1, 10000000.3), 0.10000000055879354],
]) {
  test(`NIST's ${name} keeps its digits, whatever came before it`, () => {
    const options = { aggregate: "stddev", rows: values.length };
    const exact = computeNaiveAggregate(values, options);
    assert.ok(Math.abs(exact.result / certified - 1) < (name === "NumAcc3" ? 1e-9 : 1e-14));
    for (const before of [0, 1, 400, 1500]) {
      const input = [...Array(before).fill(-1e15), ...values];
      const rangeOptions = { aggregate: "stddev", range: values.length - 1, times: [...input.keys()] };
      for (const run of [rolling, computeStreaming]) {
        for (const window of [options, rangeOptions]) assertClose(run(input, window).at(-1), exact, `${before} before`);
      }
    }
  });
}

test("out is filled and returned, also where it overlaps values", () => {
  const options = { rows: 3, aggregate: "sum" };
  const createValues = () => Float64Array.from({ length: 10_000 }, (_, row) => row % 17);
  const expected = rolling(createValues().subarray(5, 9000), options);
  for (const offset of [0, 5, 9]) {
    const memory = createValues();
    const out = memory.subarray(offset, offset + expected.length);
    assert.equal(rolling(memory.subarray(5, 9000), { ...options, out }), out);
    assert.deepEqual(out, expected);
  }
  const values = createValues();
  rolling(values, options);
  assert.deepEqual(values, createValues());
});

test("the widest window takes memory only as it fills", () => {
  const before = memoryUsage().live;
  const window = new Rolling({ rows: 2 ** 24, aggregate: "variance" });
  assert.equal(window.length, 0);
  assert.deepEqual(
    [1, null, 3].map((value) => window.push(value)),
    [Number.NaN, Number.NaN, 2],
  );
  assert.equal(window.length, 3);
  assert.ok(memoryUsage().live - before < 10_000);
  window.dispose();
  assert.deepEqual([...rolling(Uint8Array.of(1, 3), { rows: 2 ** 24, aggregate: "mean" })], [1, 2]);
});

test("a time window gives back the memory of a burst", () => {
  for (const aggregate of ["mean", "median"]) {
    const before = memoryUsage().live;
    const window = new Rolling({ range: 5, closed: "left", aggregate });
    for (let row = 0; row < 50_000; row++) window.push(row, 0);
    for (let time = 1; time < 50_000; time++) window.push(1, time);
    assert.equal(window.length, 5);
    assert.ok(memoryUsage().live - before < 10_000);
    window.dispose();
    assert.ok(memoryUsage().live <= before);
  }
});
