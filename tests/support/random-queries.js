// Random queries, each as text and as its meaning for the naive evaluator, and random streams.

const dropMissing = (values) => values.filter((value) => value !== null && value !== undefined && !Number.isNaN(value));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const requireMinCount = (minCount, compute) => (values) => (values.length < minCount ? null : compute(values));
const computeVariance = (values, ddof = 1) =>
  sum(values.map((value) => (value - sum(values) / values.length) ** 2)) / (values.length - ddof);
const createQuantile = (p) => (values) => {
  const sorted = values.toSorted((left, right) => left - right);
  const position = p * (values.length - 1);
  return sorted[Math.floor(position)] + (sorted[Math.ceil(position)] - sorted[Math.floor(position)]) * (position % 1);
};
const countMatching = (values, predicate) => values.filter(predicate).length;

/** By their text, with X for the argument. */
export const AGGREGATES = {
  "count(X)": (values) => values.length,
  "count(DISTINCT X)": (values) => new Set(values).size,
  "sum(X)": requireMinCount(1, sum),
  "avg(X)": requireMinCount(1, (values) => sum(values) / values.length),
  "min(X)": requireMinCount(1, (values) => Math.min(...values)),
  "max(X)": requireMinCount(1, (values) => Math.max(...values)),
  "variance(X)": requireMinCount(2, computeVariance),
  "stddev(X)": requireMinCount(2, (values) => Math.sqrt(computeVariance(values))),
  "var_pop(X)": requireMinCount(1, (values) => computeVariance(values, 0)),
  "stddev_pop(X)": requireMinCount(1, (values) => Math.sqrt(computeVariance(values, 0))),
  "median(X)": requireMinCount(1, createQuantile(0.5)),
  "quantile(X, 0.25)": requireMinCount(1, createQuantile(0.25)),
  "frequency(X)": (values) =>
    new Map(values.map((value) => [value, countMatching(values, (right) => right === value)])),
  "histogram(X, 0, 6, 3)": (values) => ({
    counts: [0, 2, 4].map((low) =>
      countMatching(values, (value) => value >= low && (value < low + 2 || (value === 6 && low === 4))),
    ),
    below: countMatching(values, (value) => value < 0),
    above: countMatching(values, (value) => value > 6),
  }),
};

/** Aggregates that follow the order of arrival, which the naive evaluator knows only for one window. */
export const POSITIONAL_AGGREGATES = {
  "first(X)": requireMinCount(1, (values) => values[0]),
  "last(X)": requireMinCount(1, (values) => values.at(-1)),
};

/** Scalar expressions over a nullable value X, with their reference implementations. */
const SCALARS = {
  "coalesce(X, 3)": (x) => x ?? 3,
  "round(X / 2)": (x) => (x === null ? null : Math.sign(x) * Math.round(Math.abs(x) / 2)),
  "round(sqrt(X) * 2)": (x) => (x === null || x < 0 ? null : Math.round(Math.sqrt(x) * 2)),
  "CASE WHEN X > 4 THEN 1 WHEN X IS NULL THEN 2 ELSE X END": (x) => (x > 4 ? 1 : (x ?? 2)),
  "CASE X % 3 WHEN 0 THEN 5 WHEN 1 THEN X END": (x) => (x === null ? null : ({ 0: 5, 1: x }[x % 3] ?? null)),
};

/** Session windows cannot be joined and have no slide. Each maps to `{ session: gap, partitionBy }`. */
export const SESSION_KINDS = ["session", "partitioned session", "session partitioned twice"];

export const WINDOW_KINDS = [
  "range",
  "now",
  "range unbounded",
  "tumble",
  "rows",
  "rows unbounded",
  "partition",
  "partition twice",
];

function generateWindow(random, kind, slide) {
  const size = random.int(1, 6);
  const slideClause = slide ? ` SLIDE ${slide}` : "";
  const [text, window] = {
    range: [`RANGE ${size - 1}${slideClause}`, { range: size - 1 }],
    now: slide ? [`RANGE 0${slideClause}`, { range: 0 }] : ["NOW", { range: 0, closed: "both" }],
    "range unbounded": [`RANGE UNBOUNDED${slideClause}`, { range: Infinity }],
    tumble: slide ? [`TUMBLE ${slide}`, { range: slide, closed: "left" }] : [`RANGE ${size * 4}`, { range: size * 4 }],
    rows: [`ROWS ${size}${slideClause}`, { rows: size }],
    "rows unbounded": [`ROWS UNBOUNDED${slideClause}`, { rows: Infinity }],
    partition: [`PARTITION BY key ROWS ${size}${slideClause}`, { rows: size, partitionBy: ["key"] }],
    "partition twice": [`PARTITION BY key, side ROWS 2${slideClause}`, { rows: 2, partitionBy: ["key", "side"] }],
    session: [`SESSION ${size}`, { session: size }],
    "partitioned session": [`PARTITION BY key SESSION ${size}`, { session: size, partitionBy: ["key"] }],
    "session partitioned twice": [
      `PARTITION BY key, side SESSION ${size * 2}`,
      { session: size * 2, partitionBy: ["key", "side"] },
    ],
  }[kind];
  return { text, ...window };
}

const getField = (tuple, name) => (dropMissing([tuple[name]]).length ? tuple[name] : null);
const compareNonNull = (left, right, predicate) => left !== null && right !== null && predicate(left, right);

function generateCondition(random, aliases) {
  const parts = [];
  const getValue = (match, alias) => getField(match[alias], "value");
  aliases.slice(1).forEach((alias, index) => {
    const otherAlias = aliases[random.int(0, index)];
    if (random.chance(0.7)) {
      parts.push([
        `${alias}.key = ${otherAlias}.key`,
        (match) => compareNonNull(getField(match[alias], "key"), getField(match[otherAlias], "key"), Object.is),
      ]);
    }
    if (random.chance(0.3)) {
      parts.push([
        `${alias}.value < ${otherAlias}.value + 2`,
        (match) => compareNonNull(getValue(match, alias), getValue(match, otherAlias), (a, b) => a < b + 2),
      ]);
    }
  });
  const alias = random.pick(aliases);
  if (random.chance(0.3)) {
    parts.push([
      `(${alias}.value >= 2 OR ${alias}.key IS NULL)`,
      (match) => getValue(match, alias) >= 2 || getField(match[alias], "key") === null,
    ]);
  }
  return { parts: parts.map(([part]) => part), holds: (match) => parts.every(([, holds]) => holds(match)) };
}

function generateProjection(random, aliases, aggregate) {
  const [first, last] = [aliases[0], aliases.at(-1)];
  if (aggregate === "*") {
    const qualifyName = (alias, name) => (aliases.length > 1 ? `${alias}.${name}` : name);
    const getEntries = (match, alias) =>
      Object.keys(match[alias]).map((name) => [qualifyName(alias, name), getField(match[alias], name)]);
    return {
      select: "*",
      rest: "",
      rows: (matches) =>
        matches.map((match) => Object.fromEntries(aliases.flatMap((alias) => getEntries(match, alias)))),
    };
  }
  const scalar = random.chance(0.3) ? random.pick(Object.keys(SCALARS)) : "X";
  const argument = scalar.replaceAll("X", `${last}.value`);
  const value = (match) => (SCALARS[scalar] ?? ((x) => x))(getField(match[last], "value"));
  if (aggregate === "columns") {
    const row = (match) => ({ k: getField(match[first], "key"), v: value(match) });
    // One window gives its rows oldest first, which settles ties.
    const sortBy = aliases.length === 1 && random.chance(0.5) ? ["v"] : ["v", "k"];
    return { select: `${first}.key AS k, ${argument} AS v`, rest: "", sortBy, rows: (matches) => matches.map(row) };
  }
  const compute = AGGREGATES[aggregate] ?? POSITIONAL_AGGREGATES[aggregate];
  const groupColumn = random.pick([undefined, "key", "side"]);
  const minCount = random.chance(0.3) ? 2 : 0;
  return {
    select: `${groupColumn ? `${first}.${groupColumn} AS k, ` : ""}${aggregate.replace("X", argument)} AS x, count(*) AS n`,
    rest: `${groupColumn ? ` GROUP BY ${first}.${groupColumn}` : ""}${minCount ? ` HAVING n >= ${minCount}` : ""}`,
    groupColumn,
    sortBy: groupColumn ? ["n", "k"] : ["n"],
    rows(matches) {
      const groups = new Map(groupColumn ? [] : [[null, []]]);
      for (const match of matches) {
        const key = groupColumn ? getField(match[first], groupColumn) : null;
        groups.set(key, [...(groups.get(key) ?? []), value(match)]);
      }
      const row = ([k, values]) => ({ ...(groupColumn && { k }), x: compute(dropMissing(values)), n: values.length });
      return [...groups].map(row).filter(({ n }) => n >= minCount);
    },
  };
}

const TYPE_ORDER = ["boolean", "number", "string"];

/** Missing values come last in both directions. */
function compareValues(left, right, sign) {
  if (left === null || right === null) return (left === null) - (right === null);
  const types = TYPE_ORDER.indexOf(typeof left) - TYPE_ORDER.indexOf(typeof right);
  return sign * (types || (left > right) - (left < right));
}

/** ORDER BY columns that leave no tie whose order is unknown, and perhaps LIMIT. */
function generateOrderBy(random, names) {
  const keys = names.map((name) => ({ name, sign: random.pick([1, -1]) }));
  const limit = random.pick([undefined, 0, 1, 1, 2, 3]);
  const sortTerms = keys.map(({ name, sign }) => name + (sign < 0 ? " DESC" : random.pick(["", " ASC"])));
  const compare = (left, right) =>
    keys.reduce((order, { name, sign }) => order || compareValues(left[name], right[name], sign), 0);
  return {
    text: ` ORDER BY ${sortTerms.join(", ")}${limit === undefined ? "" : ` LIMIT ${limit}`}`,
    apply: (rows) => rows.toSorted(compare).slice(0, limit),
  };
}

/** FROM and WHERE, with commas or with JOIN. */
function generateFromClause(random, windows, conditions) {
  const sources = windows.map(({ stream, text, alias }) => `${stream} [${text}] ${random.pick(["AS ", ""])}${alias}`);
  const joinConditions = sources.length > 1 && random.chance(0.5) ? conditions.slice(0, random.int(0, 3)) : [];
  const whereConditions = conditions.slice(joinConditions.length);
  const from = joinConditions.length
    ? `${sources.slice(0, -1).join(", ")} JOIN ${sources.at(-1)} ON ${joinConditions.join(" AND ")}`
    : sources.join(", ");
  return whereConditions.length ? `${from} WHERE ${whereConditions.join(" AND ")}` : from;
}

/**
 * `aggregate` is a key of AGGREGATES or POSITIONAL_AGGREGATES, "*" or "columns". Each of `kinds` is a window in FROM.
 * With `hasOrderBy`, every projection except "*" gets an ORDER BY clause.
 */
export function generateQuery(random, { kinds, slide, closed, aggregate, hasOrderBy = false, isRstream = false }) {
  const windows = kinds.map((kind, index) => ({
    ...generateWindow(random, kind, slide),
    alias: "abc"[index],
    stream: index === 0 ? "s" : random.pick(["s", "r"]),
  }));
  const aliases = windows.map(({ alias }) => alias);
  const [condition, result] = [generateCondition(random, aliases), generateProjection(random, aliases, aggregate)];
  const order =
    hasOrderBy && result.sortBy ? generateOrderBy(random, result.sortBy) : { text: "", apply: (rows) => rows };
  // ISTREAM and DSTREAM of a variance depend on its last digit, which the naive formula does not reproduce.
  const requiresRstream = isRstream || /var|stddev/.test(aggregate) || SESSION_KINDS.includes(kinds[0]);
  const output = requiresRstream ? "RSTREAM" : random.pick(["RSTREAM", "ISTREAM", "DSTREAM"]);
  const select = random.chance(0.2) ? `(${result.select})` : ` ${result.select}`;
  const from = generateFromClause(random, windows, condition.parts);
  const origin = random.int(-2, 2);
  const reportEmpty = slide > 0 && "range" in windows[0] && random.chance(0.2);
  const preservesArrivalOrder = kinds.length === 1 && ["*", "columns"].includes(aggregate);
  return {
    text: `SELECT ${output}${select} FROM ${from}${result.rest}${order.text}`,
    options: { origin, reportEmpty, ...(from.includes("RANGE") && { closed }) },
    isOrdered: (preservesArrivalOrder || order.text !== "") && output === "RSTREAM",
    isRanked: order.text !== "",
    groupColumn: result.groupColumn,
    holds: condition.holds,
    isFilter: preservesArrivalOrder && order.text === "",
    ...{ windows, slide, closed, origin, output, reportEmpty },
    evaluate: (matches) => order.apply(result.rows(matches.filter(condition.holds))),
  };
}

export const PROJECTIONS = [...Object.keys(AGGREGATES), "*", "columns"];
export const CLOSED_MODES = ["both", "right", "left"];

export function generateArbitraryQuery(random, windowCount) {
  const slide = random.pick([0, 0, 1, 2, 5]);
  // Windows that slide together are all of time or all of rows.
  const pool = slide ? random.pick([WINDOW_KINDS.slice(0, 4), WINDOW_KINDS.slice(4)]) : WINDOW_KINDS;
  const kinds = Array.from({ length: windowCount }, () => random.pick(pool));
  return generateQuery(random, {
    kinds,
    slide,
    closed: random.pick(CLOSED_MODES),
    aggregate: random.pick(PROJECTIONS),
  });
}

/** Pushes and advances in order of time, with ties, gaps, bursts and missing values. */
export function generateSteps(random, count) {
  const steps = [];
  let t = random.int(-8, 3);
  while (steps.length < count) {
    t += random.pick([0, 0, 0, 1, 1, 1, 2, 3, random.int(4, 30)]);
    if (random.chance(0.12)) {
      steps.push({ advanceTo: t++ });
      continue;
    }
    const value = random.chance(0.15) ? random.pick([null, undefined, Number.NaN]) : random.int(-1, 7);
    const tuple = {
      t,
      value,
      side: random.chance(0.5),
      ...(random.chance(0.9) && { key: random.pick(["a", "b", "丙", 1]) }),
    };
    steps.push({ stream: random.chance(0.75) ? "s" : "r", tuple });
  }
  return steps;
}
