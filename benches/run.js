// npm run bench: compares the built package with its peers. See README.md in this directory.

import { join } from "node:path";
import { parseArgs } from "node:util";
import { install, root, run } from "../scripts/run.js";
import { compareContenders } from "./compare.js";
import { installBottleneck } from "./hosts/python.js";
import { formatProgressLine } from "./report.js";
import { mergeWithPrevious, renderResultsPage, writeResults } from "./results.js";
import { measureScaling, SCALING_BENCHMARKS } from "./scaling.js";
import { isMainInput, listInputs, PEERS, WORKLOADS } from "./works/index.js";
import { SHAPES, SIZES, WIDTHS } from "./works/sizes.js";

const HOSTS = {
  node: async () => (await import("./hosts/node.js")).openNode(),
  chromium: async () => (await import("./hosts/chromium.js")).openChromium(),
};
const FILTERS = {
  only: [...WORKLOADS, ...SCALING_BENCHMARKS].map(({ id }) => id),
  host: Object.keys(HOSTS),
  w: WIDTHS.map(String),
  n: SIZES.map(String),
  shape: ["random", ...SHAPES],
};

function exitWithError(message) {
  console.error(message);
  process.exit(1);
}

const { values: flags } = parseArgs({
  options: {
    ...Object.fromEntries(Object.keys(FILTERS).map((name) => [name, { type: "string" }])),
    shrink: { type: "string", default: "1" },
    "skip-build": { type: "boolean" },
    write: { type: "boolean" },
  },
});

/** A filter is a list with commas. `--only` matches any part of a work's name. */
function matchesFilter(name, value) {
  const matches = (pattern) => (name === "only" ? value.includes(pattern) : pattern === String(value));
  return flags[name]?.split(",").some(matches) ?? true;
}

for (const [name, allowedValues] of Object.entries(FILTERS)) {
  if (!allowedValues.some((value) => matchesFilter(name, value)))
    exitWithError(`--${name} takes ${allowedValues.join(", ")}; got ${flags[name]}`);
}
const sizeDivisor = Number(flags.shrink);
if (!(sizeDivisor >= 1)) exitWithError(`--shrink takes a number of at least 1; got ${flags.shrink}`);
if (sizeDivisor > 1 && flags.write)
  exitWithError("--shrink is for trying the benchmarks out, so its figures cannot be written");
const isPartialRun = Object.keys(FILTERS).some((name) => flags[name]);
const workloads = WORKLOADS.filter(({ id }) => matchesFilter("only", id));

if (!flags["skip-build"]) run("node scripts/build.js");
install(join(root, "benches"));
const usesBottleneck =
  matchesFilter("host", "node") && workloads.some(({ lines }) => lines.some(({ peer }) => peer === "bottleneck"));
const missingPeer = usesBottleneck && !installBottleneck() ? "bottleneck" : undefined;
if (missingPeer) console.warn(`Skipping ${PEERS[missingPeer].title}: it needs python3 with pip.`);

const results = { hosts: [], rows: [], scalings: [] };
const failures = [];

/** Records a failure and continues, so that the other results of a long run are kept. */
async function runAndRecordFailure(name, measure) {
  try {
    await measure();
  } catch (error) {
    failures.push(name);
    console.error(`${name} failed:`, error);
  }
}

async function measureWorkload(host, workload) {
  const isNode = host.name === "Node";
  const lines = workload.lines.filter(({ peer }) => peer !== missingPeer && (isNode || !PEERS[peer].nodeOnly));
  const cells = listInputs(workload).filter(
    (cell) =>
      (isNode || (workload.inChromium && isMainInput(cell))) &&
      ["w", "n", "shape"].every((field) => matchesFilter(field, cell[field])),
  );
  if (lines.length === 0) return;
  for await (const row of compareContenders(host, workload, lines, cells, sizeDivisor)) {
    console.log(formatProgressLine(row));
    results.rows.push(row);
  }
}

const start = performance.now();
for (const [, openHost] of Object.entries(HOSTS).filter(([name]) => matchesFilter("host", name))) {
  const host = await openHost();
  results.hosts.push(`${host.name} ${host.version}`);
  for (const workload of workloads)
    await runAndRecordFailure(`${workload.id} in ${host.name}`, () => measureWorkload(host, workload));
  await host.close();
}
for (const scaling of SCALING_BENCHMARKS.filter(
  ({ id }) => matchesFilter("only", id) && matchesFilter("host", "node"),
)) {
  await runAndRecordFailure(scaling.id, () => results.scalings.push(measureScaling(scaling, sizeDivisor)));
}

console.log(`\n${renderResultsPage(results)}\nMeasured in ${Math.round((performance.now() - start) / 1000)} s.`);
if (isPartialRun ? flags.write : sizeDivisor === 1) writeResults(isPartialRun ? mergeWithPrevious(results) : results);
if (failures.length > 0) exitWithError(`Failed: ${failures.join(", ")}`);
