// What is measured, against whom, and the ratio of speeds that we aim for.
//
// A work is one task, which all its contenders do side by side. Each of its lines compares one of our
// jobs with one peer's. A job is a function that a module of contenders/ exports.

import { ENGINE_WORKLOADS } from "./engine.js";
import { LIBRARY_WORKLOADS } from "./library.js";
import { LIVE_WORKLOADS } from "./live.js";
import { MILLION, WIDTHS } from "./sizes.js";

export const WORKLOADS = [...LIBRARY_WORKLOADS, ...ENGINE_WORKLOADS, ...LIVE_WORKLOADS];

/** Each key is a module in contenders/. `widest` is the maximum window width that the peer supports. */
export const PEERS = {
  mnemonist: { title: "mnemonist" },
  "copy-within": { title: "copyWithin" },
  stdlib: { title: "@stdlib" },
  "moving-median": { title: "moving-median" },
  polars: { title: "nodejs-polars", nodeOnly: true, widest: 32_767 },
  duckdb: { title: "duckdb-wasm" },
  rings: { title: "hand-written rings and a Map" },
  "duckdb-loading": { title: "duckdb-wasm, loading included" },
  perspective: { title: "Perspective", nodeOnly: true },
  arquero: { title: "arquero" },
  plot: { title: "Observable Plot" },
  bottleneck: { title: "bottleneck (C, from Python)", nodeOnly: true },
};

export const isMainInput = ({ n, shape }) => n === MILLION && shape === "random";

/** Lists the inputs: random data at each of `sizes` and a million values of each of `shapes`, at each of `widths`. */
export function listInputs({ widths = WIDTHS, sizes = [MILLION], shapes = [] }) {
  const inputs = [...sizes.map((n) => ({ n, shape: "random" })), ...shapes.map((shape) => ({ n: MILLION, shape }))];
  return inputs.flatMap((input) => widths.map((w) => ({ ...input, w })));
}

/** `target` applies to a million random values. On any other input the target ratio is 1. */
export function getTargetRatio({ target }, cell) {
  if (target === undefined) return undefined;
  if (!isMainInput(cell)) return 1;
  return typeof target === "function" ? target(cell) : target;
}
