// The challenges, and the inputs that each is tested on.

import { cross, range } from "d3-array";
import { randomLcg } from "d3-random";
import { DEQUEUE_TOKEN } from "../models/source.js";

export const CHALLENGE_NAMES = ["vector-push", "ring-push", "ring-get", "queue-push", "window-max"] as const;
export type ChallengeName = (typeof CHALLENGE_NAMES)[number];

export interface TestCase {
  /** A queue starts with this width. */
  width: number;
  values: (number | typeof DEQUEUE_TOKEN)[];
}

export interface Challenge {
  functionName: string;
  parameters: [string, string];
  /** The input that is shown before a run, and after one that passes. */
  example: TestCase;
  listTests(): TestCase[];
  /** The sizes at which the cost is measured: widths, or a queue's final lengths. */
  costSizes: number[];
  /** The cost at `size` is that of the worst of these inputs. */
  listCostTests(size: number): TestCase[];
}

/** Of two failing inputs of equal length the earlier is shown, so the widths that are easiest to read come first. */
const WIDTHS = [4, 3, 5, 2, 6, 7, 8, 9, 13, 16, 17, 1];
const COST_WIDTHS = [8, 31, 64, 97, 128];

/** Distinct for each `index`, so that a value identifies its tuple. Index 12 gives 0, which is falsy. */
const getDistinctValue = (index: number) => ((41 + 37 * index) % 97) + index - (index % 97);

const createCase = (width: number, length: number, getValue = getDistinctValue): TestCase => ({
  width,
  values: range(length).map(getValue),
});

/** Each "+" of `pattern` is a push, and each "-" a dequeue. */
const createQueueCase = (width: number, pattern: string): TestCase => ({
  width,
  values: [...pattern].map((symbol, index) => (symbol === "+" ? getDistinctValue(index) : DEQUEUE_TOKEN)),
});

function listMaximumCases(width: number): TestCase[] {
  const random = randomLcg(width);
  const generators = [
    (index: number) => 3 * width - index,
    (index: number) => index - width,
    (index: number) => (index % width === width - 1 ? width + index : width - (index % width)),
    () => Math.floor(random() * 9) - 4,
  ];
  return generators.map((getValue) => createCase(width, 3 * width + 2, getValue));
}

const pushChallenge: Challenge = {
  functionName: "push",
  parameters: ["storage", "value"],
  example: createCase(5, 8),
  listTests: () => WIDTHS.map((width) => createCase(width, 3 * width + 2)),
  costSizes: COST_WIDTHS,
  listCostTests: (width) => [createCase(width, 2 * width)],
};

export const CHALLENGES: Record<ChallengeName, Challenge> = {
  "vector-push": { ...pushChallenge, example: createCase(4, 6) },
  "ring-push": pushChallenge,
  "ring-get": {
    functionName: "get",
    parameters: ["storage", "index"],
    example: createCase(5, 7),
    listTests: () => WIDTHS.flatMap((width) => range(1, 2 * width + 1).map((length) => createCase(width, length))),
    costSizes: COST_WIDTHS,
    listCostTests: (width) => [createCase(width, width + 3)],
  },
  "queue-push": {
    ...pushChallenge,
    example: createQueueCase(4, "+++--+++++"),
    listTests: () =>
      WIDTHS.filter((width) => width < 8).flatMap((width) =>
        range(width + 1).map((dequeueCount) =>
          createQueueCase(
            width,
            `${"+".repeat(width)}${"-".repeat(dequeueCount)}${"+".repeat(width + 1)}${"++-".repeat(2 * width)}`,
          ),
        ),
      ),
    costSizes: [33, 129, 258, 384, 510],
    listCostTests: (length) => [createQueueCase(2, "++++-".repeat(length / 3))],
  },
  "window-max": {
    functionName: "push",
    parameters: ["state", "value"],
    example: { width: 4, values: [24, 22, 19, 17, 21, 18, 25, 20] },
    listTests() {
      // Every sequence of four of these values, which includes ties and negative maxima.
      const pairs = cross([5, 8, -3], [5, 8, -3]);
      const shortCases = cross([3, 2], cross(pairs, pairs), (width, values) => ({ width, values: values.flat() }));
      return [...shortCases, ...WIDTHS.flatMap(listMaximumCases)];
    },
    costSizes: COST_WIDTHS,
    listCostTests: listMaximumCases,
  },
};
