// The windows, `Rolling` and `rolling`.

import { MILLION, SHAPES, SIZES } from "./sizes.js";

/** `peers` has the target against each. `extras` are more lines, for a million random values only. */
function createWorkload(id, title, job, peers, { extras = [], ...rest } = {}) {
  const lines = Object.entries(peers).map(([peer, target]) => ({ title, job, peer, target }));
  const references = extras.map((line) => ({ title, job, isReference: true, ...line }));
  return { id, sizes: SIZES, inChromium: true, lines: [...lines, ...references], ...rest };
}

function createStreamingWorkload(aggregate, peers) {
  return createWorkload(`stream-${aggregate}`, `\`Rolling.push\` ${aggregate}`, "stream", peers, {
    task: { aggregate },
    shapes: SHAPES,
  });
}

function createBatchWorkload(aggregate, peers) {
  const title = `\`rolling\` ${aggregate}`;
  const extras = [
    { peer: "bottleneck" },
    { title: `${title}, into \`out\` or a Series`, job: "batchInto", peer: "polars" },
  ];
  return createWorkload(`batch-${aggregate}`, title, "batch", peers, { task: { aggregate }, shapes: SHAPES, extras });
}

function createKeyedWorkload(keyCount, keyType, peers) {
  const title = `\`rolling\`, ${keyCount.toLocaleString("en")} ${keyType} keys`;
  return createWorkload(`keys-${keyType}-${keyCount}`, title, "keyed", peers, { task: { keyCount, keyType } });
}

export const LIBRARY_WORKLOADS = [
  createWorkload("circular-push", "`CircularWindow.push`", "ringPush", { mnemonist: 1 }),
  createWorkload("circular-push-all", "`CircularWindow.pushAll`", "ringPushAll", { mnemonist: 3 }),
  createWorkload(
    "vector-push",
    "`VectorWindow.push`",
    "vectorPush",
    { "copy-within": 1 },
    { longest: (w) => w + Math.ceil(5e8 / w) },
  ),
  createStreamingWorkload("mean", { stdlib: 2 }),
  createStreamingWorkload("variance", { stdlib: 3 }),
  createStreamingWorkload("max", { stdlib: 1.5 }),
  createStreamingWorkload("median", { "moving-median": ({ w }) => (w === 16 ? 1.5 : 20) }),
  createBatchWorkload("mean", { stdlib: 4, polars: 3 }),
  createBatchWorkload("variance", { stdlib: 5, polars: 3 }),
  createBatchWorkload("max", { stdlib: 3, polars: 3 }),
  createBatchWorkload("median", { polars: 2 }),
  createWorkload(
    "range",
    "`rolling` mean with `range`",
    "range",
    { duckdb: 2 },
    { task: { window: "range", aggregate: "mean" }, shapes: ["gappy"] },
  ),
  createKeyedWorkload(1000, "integer", { polars: 2 }),
  createKeyedWorkload(100_000, "integer", { polars: 2 }),
  createKeyedWorkload(1000, "string", { rings: 1.5 }),
  createKeyedWorkload(100_000, "string", { rings: 1.5 }),
  createWorkload(
    "keys-split",
    "`rolling`, 1,000 string keys split from a text",
    "keyed",
    { rings: 1.5 },
    { task: { keyCount: 1000, keyType: "split" }, sizes: [MILLION], widths: [1024] },
  ),
  createWorkload("objects", "`rolling` mean of objects", "rowObjects", { arquero: 5, plot: 5 }),
];
