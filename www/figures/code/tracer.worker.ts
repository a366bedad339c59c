// The first part of the Worker's script. `buildWorkerScript` declares the two constants, and appends the student's code.

import { traceCases } from "./tracer.js";

declare const getStudentFunction: () => never;
/** The number of lines before the student's code. */
declare const lineOffset: number;

function findLine(error: unknown): number {
  const locations = String((error as Error | undefined)?.stack).matchAll(/:(\d+):\d+\)?$/gm);
  return Array.from(locations, ([, line]) => Number(line) - lineOffset).find((line) => line > 0) ?? 0;
}

addEventListener("message", ({ data }) =>
  postMessage(JSON.stringify(traceCases(getStudentFunction(), data, findLine, console))),
);
postMessage("ready");
