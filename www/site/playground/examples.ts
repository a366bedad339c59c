// Synthetic data. Links contain the rows themselves, so these may change freely.

import { randomLcg, randomNormal } from "d3-random";
import { type Column, encodeTextColumn, type Table } from "../../table/columns.js";
import { buildStream, DEFAULT_SETTINGS, type Stream, type WorkspaceContent } from "./state.js";

export interface Example extends WorkspaceContent {
  step: number;
}

const START_TIME = Date.UTC(2025, 2, 3, 9);

const createNumericColumn = (name: string, values: number[], type: "number" | "time" = "number"): Column => ({
  name,
  type,
  values: Float64Array.from(values),
});

/** `times` are offsets from `START_TIME`, in units of `unitMs`. */
function createExampleStream(name: string, unitMs: number, times: number[], ...columns: Column[]): Stream {
  const time: Column = {
    name: "time",
    type: "time",
    values: Float64Array.from(times, (offset) => START_TIME + offset * unitMs),
  };
  return buildStream(name, { length: times.length, columns: [time, ...columns] }, { time: "time", unit: null });
}

/** Creates a text column with one of `choices` for each letter of `initials`. */
function createChoiceColumn(name: string, choices: string[], initials: string): Column {
  return encodeTextColumn(
    name,
    Array.from(initials, (initial) => choices.find((word) => word[0] === initial) ?? null),
  );
}

function createExample(step: number, streams: Stream[], ...queries: string[]): Example {
  return { ...DEFAULT_SETTINGS, step, streams, queries: queries.map((text) => ({ text, closed: "both" })) };
}

const SYMBOLS = ["TEA", "JAM"];

/** A year of daily temperatures: a seasonal cosine plus autocorrelated noise. */
function createWeatherStream(): Stream {
  const sampleNoise = randomNormal.source(randomLcg(0.4))(0, 2.4);
  const days = Array.from({ length: 365 }, (_, day) => day);
  let anomaly = 0;
  const temperatures = days.map((day) => {
    anomaly = 0.6 * anomaly + sampleNoise();
    return Math.round(10 * (11 - 10 * Math.cos((2 * Math.PI * (day - 15)) / 365) + anomaly)) / 10;
  });
  const dates = days.map((day) => Date.UTC(2025, 0, 1 + day));
  const columns = [createNumericColumn("day", dates, "time"), createNumericColumn("temp", temperatures)];
  return buildStream("weather", { length: days.length, columns }, { time: "day", unit: null });
}

export const EXAMPLES = {
  sensors: createExample(
    12,
    [
      createExampleStream(
        "sensors",
        60_000,
        [0, 1, 3, 4, 6, 7, 9, 10, 12, 13, 15, 16, 18, 20, 21, 23, 24, 26, 27, 29],
        createChoiceColumn("room", ["hall", "lab"], "hlhlhllhlhlhllhlhlhl"),
        createNumericColumn("temp", [19, 21, 19, 22, 20, 24, 27, 20, 33, 21, 36, 22, 31, 27, 21, 24, 20, 22, 19, 21]),
      ),
    ],
    "SELECT avg(temp) AS mean\nFROM sensors [RANGE 5 MINUTES]",
    "SELECT room, max(temp) AS peak\nFROM sensors [RANGE 10 MINUTES]\nGROUP BY room",
  ),
  trades: createExample(
    11,
    [
      createExampleStream(
        "quotes",
        1000,
        [0, 1, 5, 8, 11, 14, 18, 21, 25, 27],
        createChoiceColumn("symbol", SYMBOLS, "TJTJTTJTJT"),
        createNumericColumn("bid", [41, 17, 42, 16, 44, 43, 18, 45, 19, 44]),
      ),
      createExampleStream(
        "trades",
        1000,
        [2, 4, 7, 10, 12, 16, 19, 23, 26, 29],
        createChoiceColumn("symbol", SYMBOLS, "TJTJTJJTJT"),
        createNumericColumn("price", [42, 17, 43, 18, 46, 17, 19, 45, 21, 46]),
      ),
    ],
    "SELECT t.symbol, t.price - q.bid AS spread\nFROM trades [RANGE 6 SECONDS] AS t,\n     quotes [RANGE 6 SECONDS] AS q\nWHERE t.symbol = q.symbol",
  ),
  traffic: createExample(
    20,
    [
      createExampleStream(
        "requests",
        1000,
        [2, 8, 8, 9, 9, 10, 10, 11, 12, 17, 23, 27, 28, 29, 29, 30, 30, 31, 31, 32, 38, 45],
        createChoiceColumn("page", ["home", "search", "cart"], "hshhshchshshhschhschsh"),
        createNumericColumn(
          "ms",
          [12, 30, 14, 18, 45, 38, 61, 55, 92, 70, 28, 11, 16, 41, 52, 47, 66, 98, 85, 58, 31, 13],
        ),
      ),
    ],
    "SELECT count(*) AS sliding\nFROM requests [RANGE 10 SECONDS]",
    "SELECT count(*) AS tumbling\nFROM requests [TUMBLE 10 SECONDS]",
  ),
  late: {
    ...createExample(10, [
      createExampleStream(
        "taps",
        1000,
        [1, 3, 2, 6, 8, 4, 9, 12, 7, 14, 11, 13],
        createNumericColumn("fare", [2, 3, 2, 4, 3, 5, 2, 3, 6, 2, 4, 3]),
      ),
    ]),
    queries: [
      {
        text: "SELECT count(*) AS taps, sum(fare) AS fares\nFROM taps [TUMBLE 5 SECONDS]",
        closed: "both",
        allowedLateness: 0,
      },
    ],
    order: "arrival",
    slack: 2000,
  } satisfies Example,
  sessions: createExample(
    13,
    [
      createExampleStream(
        "clicks",
        60_000,
        [0, 1, 2, 4, 5, 8, 9, 12, 13, 15, 16, 20, 22, 23, 24, 29, 30],
        createChoiceColumn("visitor", ["ann", "bo"], "aababbaababbbabaa"),
        createNumericColumn("items", [1, 2, 1, 1, 3, 1, 2, 1, 1, 4, 2, 1, 1, 2, 3, 1, 2]),
      ),
    ],
    "SELECT visitor, count(*) AS clicks\nFROM clicks [PARTITION BY visitor\n             SESSION 3 MINUTES]\nGROUP BY visitor",
  ),
  ranking: createExample(
    14,
    [
      createExampleStream(
        "log",
        1000,
        [1, 2, 4, 5, 7, 8, 10, 11, 13, 14, 16, 17, 19, 20, 22, 24, 25, 27],
        createChoiceColumn("page", ["home", "search", "cart", "pay"], "hshcshpscppshpcshs"),
        createNumericColumn(
          "status",
          [200, 200, 200, 200, 404, 200, 500, 200, 200, 500, 500, 200, 200, 500, 200, 200, 200, 200],
        ),
      ),
    ],
    "SELECT page, count(*) AS hits\nFROM log [RANGE 10 SECONDS]\nGROUP BY page\nORDER BY hits DESC LIMIT 3",
    "SELECT round(avg(CASE\n  WHEN status >= 500 THEN 100\n  ELSE 0 END)) AS percent_failed\nFROM log [RANGE 10 SECONDS]",
  ),
  year: createExample(200, [createWeatherStream()], "SELECT avg(temp) AS mean\nFROM weather [RANGE 30 DAYS]"),
};

export type ExampleName = keyof typeof EXAMPLES;

const isSameTable = (a: Table, b: Table) =>
  a.length === b.length && a.columns.length === b.columns.length && JSON.stringify(a) === JSON.stringify(b);

/** Finds the example that `streams` come from by content, since a link has rows and no example name. */
export function findExample(streams: readonly Stream[]): ExampleName | undefined {
  const matchesExample = (name: ExampleName) =>
    streams.every((candidate) => EXAMPLES[name].streams.some(({ table }) => isSameTable(table, candidate.table)));
  return streams.length > 0 ? (Object.keys(EXAMPLES) as ExampleName[]).find(matchesExample) : undefined;
}
