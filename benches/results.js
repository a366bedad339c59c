// The page of full results, and what docs/performance.md shows of them.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/run.js";
import { hardware, writeRegions } from "./document.js";
import { BOTTLENECK_VERSION } from "./hosts/python.js";
import * as report from "./report.js";

const OUTPUT_DIRECTORY = join(root, "target", "bench");
const RESULTS_PATH = join(OUTPUT_DIRECTORY, "results.json");

/** Returns the previously written results, with matching entries replaced by `partialResults`. */
export function mergeWithPrevious(partialResults) {
  if (!existsSync(RESULTS_PATH))
    throw new Error("--write with a part needs the results of a whole run on this machine");
  const previousResults = JSON.parse(readFileSync(RESULTS_PATH, "utf8"));
  const merge = (field, getKey) => [
    ...new Map([...previousResults[field], ...partialResults[field]].map((item) => [getKey(item), item])).values(),
  ];
  return {
    hosts: merge("hosts", String),
    rows: merge("rows", ({ host, title, peer, n, shape, w }) => String([host, title, peer, n, shape, w])),
    scalings: merge("scalings", ({ title }) => title),
  };
}

function describeMachine({ hosts, rows }) {
  const { dependencies } = JSON.parse(readFileSync(join(root, "benches", "package.json"), "utf8"));
  const hasBottleneck = rows.some((row) => row.peer === "bottleneck");
  const peers = Object.entries({ ...dependencies, ...(hasBottleneck && { bottleneck: BOTTLENECK_VERSION }) });
  return [
    `- Hardware: ${hardware}.`,
    `- Hosts: ${hosts.join(", ")}.`,
    `- Peers: ${peers.map((peer) => peer.join(" ")).join(", ")}.`,
  ].join("\n");
}

export function renderResultsPage(results) {
  const { rows, scalings } = results;
  const [node, chromium] = ["Node", "Chromium"].map((host) => rows.filter((row) => row.host === host));
  const widthsNote = "The ratios are at w = 16 / 1,024 / 65,536, and every target is 1×.";
  const sections = [
    [
      "A million random values in Node",
      "In brackets are our nanoseconds for each value, and the peer's.",
      report.renderMainTable(node),
    ],
    ["A million random values in Chromium", "Targets are set for Node only.", report.renderMainTable(chromium)],
    [
      "Other data in Node",
      `Sorted and falling data are ramps. In gappy data a tenth of the values are missing, and times have ties and gaps. ${widthsNote}`,
      report.renderShapesTable(node),
    ],
    ["Short inputs in Node", `Making the window is part of the time. ${widthsNote}`, report.renderSizesTable(node)],
    [
      "Where a peer wins",
      "These are the inputs on which a peer was over 5% faster, at the worst width.",
      report.renderLossesTable(rows),
    ],
    [
      "Ten times the work",
      "The windows and the number of keys grow with the input. Memory held is JavaScript's heap plus WebAssembly's, in Node.",
      report.renderScalingTable(scalings),
    ],
  ];
  const introduction = `# Benchmark results

\`npm run bench\` writes this page; [README.md](README.md) says how it measures. A ratio is our speed over the peer's, and \`w\` is
the window's width. **Bold** is short of the target, and † marks a run on fewer values than the heading says.`;
  const nonEmptySections = sections.filter((section) => section[2]).map((section) => `## ${section.join("\n\n")}`);
  return `${[introduction, describeMachine(results), ...nonEmptySections].join("\n\n")}\n`;
}

export function writeResults(results) {
  mkdirSync(OUTPUT_DIRECTORY, { recursive: true });
  writeFileSync(RESULTS_PATH, JSON.stringify(results));
  writeFileSync(join(root, "benches", "results.md"), renderResultsPage(results));
  const { rows } = results;
  writeRegions({ machine: describeMachine(results), summary: report.renderSummaryTable(rows) });
}
