// The ES module entry. It defines the element, and imports each figure on first use.

import type { QueryInit, QueryInput } from "../figures/query/input.js";
import type { ReportOptions } from "../figures/query/reports.js";
import type { Report } from "../lib/engine/types.js";
import { defineElement } from "./define.js";

export type { SVGOptions, TagOptions } from "../element/arguments.js";
export { type FigureState, SlidingWindowElement } from "../element/element.js";
export type { EmbedRequest } from "../element/embed-request.js";
export type { SlidingWindowAttributes, SlidingWindowProperties } from "../element/properties.js";
export { revealPlugin } from "../embed/reveal.js";
export type { QueryInit, QueryInput };

/** Yields every report of the query at `index` in `input`. Yields to the event loop every few milliseconds. */
export async function* queryReports(input: QueryInit, index: number, options?: ReportOptions): AsyncGenerator<Report> {
  yield* (await import("../figures/query/reports.js")).queryReports(input, index, options);
}

/** Returns the query at `index` in `input`, and its table, in Flink SQL. */
export async function queryToFlink(input: QueryInit, index: number): Promise<string> {
  return (await import("../figures/query/reports.js")).queryToFlink(input, index);
}

defineElement({
  models: async () => (await import("../figures/models/index.js")).models,
  race: async () => (await import("../figures/race/index.js")).race,
  query: async () => (await import("../figures/query/index.js")).queryFigure,
  exercise: async () => (await import("../figures/exercise/index.js")).exercise,
  algorithm: async () => (await import("../figures/algorithm/index.js")).algorithm,
  code: async () => (await import("../figures/code/index.js")).codeFigure,
  exerciseOption: async () => (await import("../embed/exercise/option.js")).ExerciseOption,
  pictures: async () => (await import("../embed/pictures/form.js")).createPicturesForm,
});
