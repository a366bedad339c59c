// Engine workloads for each input and output API. Comparisons that share a `summary` form one row of the summary table.

const API_LABELS = {
  columns: "columns, `subscribeColumns`",
  objects: "objects, `subscribeColumns`",
  pushAll: "`pushAll`, `subscribe`",
  push: "`push`, `subscribe`",
};

function createComparison(description, summary, job, peer, peerJob, target) {
  const formatTitle = (subject) => `\`Engine\` ${subject}: ${API_LABELS[job]}`;
  return { title: formatTitle(description), summary: formatTitle(summary), job, peer, peerJob, target };
}

function createSlidingWorkload(window, aggregate) {
  const createSlidingComparison = (...rest) => createComparison(`${window} ${aggregate}`, "sliding windows", ...rest);
  return {
    id: `engine-${window}-${aggregate}`,
    task: { window, aggregate, ...(window === "partitioned" && { keyCount: 1000 }) },
    inChromium: aggregate === "sum",
    lines: [
      createSlidingComparison("columns", "duckdb", "query", window === "partitioned" ? 2.5 : 3),
      createSlidingComparison("objects", "duckdb", "query", 1.5),
      { ...createSlidingComparison("pushAll", "duckdb", "query"), isReference: true },
      { ...createSlidingComparison("push", "duckdb", "query"), isReference: true },
    ],
  };
}

function createCompositeWorkload(window, description, { keyCount, target, loadingTarget, ...rest }) {
  const lines = [
    createComparison(description, description, "columns", "duckdb", "query", target),
    ...(loadingTarget
      ? [createComparison(description, description, "columns", "duckdb-loading", "query", loadingTarget)]
      : []),
    { ...createComparison(description, description, "pushAll", "duckdb", "query"), isReference: true },
  ];
  return { id: `engine-${window}`, task: { window, aggregate: "mean", keyCount }, lines, ...rest };
}

export const ENGINE_WORKLOADS = [
  ...["rows", "range", "partitioned"].flatMap((window) =>
    ["sum", "variance", "max", "median"].map((aggregate) => createSlidingWorkload(window, aggregate)),
  ),
  createCompositeWorkload("tumble", "GROUP BY with TUMBLE", { keyCount: 100, target: 0.6, loadingTarget: 2 }),
  createCompositeWorkload("slide", "GROUP BY with SLIDE", { keyCount: 100 }),
  createCompositeWorkload("join", "a join", { keyCount: "w", longest: () => 200_000 }),
  createCompositeWorkload("shared", "100 shared queries", { widths: [16, 1024], longest: () => 20_000 }),
];
