// Properties of a query, from the engine's description of it.

import type { Length, QueryDescription } from "../../lib/language/types.js";
import { hasTimeType, type Query, type WorkspaceContent } from "./state.js";

const descriptionCache = new WeakMap<Query, QueryDescription | undefined>();

/** Returns undefined for an invalid query. */
export function getDescription(query: Query): QueryDescription | undefined {
  if (!descriptionCache.has(query)) {
    try {
      descriptionCache.set(query, SlidingWindowLab.describeQuery(query.text));
    } catch {
      descriptionCache.set(query, undefined);
    }
  }
  return descriptionCache.get(query);
}

/** Returns the query's syntax or name error, if it has one. */
export function findQueryError({ text }: Query, { streams }: WorkspaceContent): Error | undefined {
  const columns = streams.map(({ name, table }) => [name, table.columns.map((column) => column.name)]);
  try {
    SlidingWindowLab.describeQuery(text, streams.length > 0 ? { streams: Object.fromEntries(columns) } : {});
    return undefined;
  } catch (error) {
    return error as Error;
  }
}

export const getWindows = (query: Query) => getDescription(query)?.windows ?? [];

/** Returns the names of the result's columns, with `*` expanded. */
export function getResultColumns(query: Query, { streams }: WorkspaceContent): string[] {
  const { columns = [], windows = [] } = getDescription(query) ?? {};
  if (columns.length > 0) return columns.map(({ name }) => name);
  return windows.flatMap(({ stream, alias }) => {
    const streamColumns = streams.find(({ name }) => name === stream)?.table.columns ?? [];
    return streamColumns.map(({ name }) => (windows.length > 1 ? `${alias}.${name}` : name));
  });
}

/** The widths, slides and gaps that are lengths of time. */
export function getDurations(query: Query): Length[] {
  return getWindows(query).flatMap(({ kind, width, slide }) =>
    kind === "rows" ? [] : [width, slide].filter((length) => length !== null),
  );
}

/** Whether event time triggers the reports of `query`. A tuple window with SLIDE is triggered by a count instead. */
export const isTimeTriggered = (query: Query): boolean =>
  getWindows(query).some(({ kind, slide }) => kind === "session" || (kind !== "rows" && slide !== null));

/** Whether `query` has a duration such as `5 MINUTES` while the times are plain numbers. */
export const needsTimeUnit = (query: Query, { streams }: WorkspaceContent): boolean =>
  hasTimeType("number", streams) && getDurations(query).some(({ unit }) => unit !== null);

/** Whether `query` cannot run until the user chooses `timeUnit`. */
export const isAwaitingTimeUnit = (query: Query, content: WorkspaceContent): boolean =>
  content.timeUnit === null && needsTimeUnit(query, content);
