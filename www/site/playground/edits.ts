// The edits that the page's own controls make.

import { createDefaultQuery } from "./defaults.js";
import { createErrorNotice, createProblemNotice } from "./error-notices.js";
import { runWorkerJob } from "./jobs.js";
import { applyDefaultLateness, resetAllowedLateness } from "./lateness.js";
import type { Playground } from "./playground.js";
import { getHeaderTimeUnit, type Query, type Stream, type TimeColumnConfig, type Workspace } from "./state.js";

const replaceItem = <Item>(items: readonly Item[], previous: Item, ...replacements: Item[]) =>
  items.flatMap((item) => (item === previous ? replacements : [item]));

export function addQuery(page: Playground): void {
  const stream = page.workspace.streams.at(-1);
  const query: Query = stream ? createDefaultQuery(stream) : { text: "", closed: "both" };
  page.applyChange({ queries: [...page.workspace.queries, applyDefaultLateness(query, page.workspace.order)] });
}

export function setOrder(page: Playground, order: Workspace["order"]): void {
  const queries = page.workspace.queries.map((query) => applyDefaultLateness(query, order));
  page.applyChange({ order, queries, ...(order === "time" && { slack: 0 }) });
}

export function editQuery(page: Playground, query: Query, change: Partial<Query>): void {
  const editedQuery = { ...query, ...change };
  const isTyped = "text" in change;
  const coalesceKey = isTyped ? `query ${page.workspace.queries.indexOf(query)}` : undefined;
  page.figureController.recordReplacement(query, editedQuery);
  page.applyChange({ queries: replaceItem(page.workspace.queries, query, editedQuery) }, { isTyped, coalesceKey });
}

export function removeQuery(page: Playground, query: Query): void {
  page.applyChange({ queries: replaceItem(page.workspace.queries, query) });
  page.announceChange((messages) => messages.queryRemoved);
}

/** Also removes the stream's default query, if the user has not edited it. */
export function removeStream(page: Playground, stream: Stream): void {
  const defaultQueryText = createDefaultQuery(stream).text;
  const queries = page.workspace.queries.filter(({ text }) => text !== defaultQueryText);
  page.applyChange({ streams: replaceItem(page.workspace.streams, stream), queries });
  page.announceChange((text) => text.streamRemoved(stream.name));
}

/** Also renames the stream in the queries. Returns false if `name` is empty or already in use. */
export function renameStream(page: Playground, stream: Stream, name: string): boolean {
  const { streams, queries } = page.workspace;
  if (name === "" || streams.some((otherStream) => otherStream !== stream && otherStream.name === name)) {
    page.status.showNotice(createProblemNotice((messages) => messages.badName));
    return false;
  }
  const renameInQuery = (query: Query) => ({
    ...query,
    text: SlidingWindowLab.renameStream(query.text, stream.name, name),
  });
  page.applyChange({ streams: replaceItem(streams, stream, { ...stream, name }), queries: queries.map(renameInQuery) });
  return true;
}

/**
 * Returns the change that replaces the stream that has `previous.table` with `next`. An unedited default query is
 * regenerated, since its columns or window may no longer fit.
 */
export function replaceStream(workspace: Workspace, previous: Stream, next: Stream): Partial<Workspace> {
  const currentStream = workspace.streams.find(({ table }) => table === previous.table);
  if (!currentStream) return {};
  const renamedStream = { ...next, name: currentStream.name };
  const defaultQueryText = createDefaultQuery(currentStream).text;
  const queries = workspace.queries.map((query) =>
    query.text === defaultQueryText ? { ...query, text: createDefaultQuery(renamedStream).text } : query,
  );
  // Slack and allowed lateness are in the time column's unit, so they are reset when that column or its unit changes.
  const hasSameTimeColumn = next.time === currentStream.time && next.unit === currentStream.unit;
  return {
    streams: replaceItem(workspace.streams, currentStream, renamedStream),
    queries,
    ...(!hasSameTimeColumn && { slack: 0, timeUnit: getHeaderTimeUnit(next), queries: resetAllowedLateness(queries) }),
  };
}

export function setTimeColumn(
  page: Playground,
  stream: Stream,
  timeColumn: TimeColumnConfig,
  extraChanges: Partial<Workspace> = {},
): void {
  page.status.runTask(
    (messages) => messages.sorting,
    async (taskOptions) => {
      const { dated, sorted } = await runWorkerJob("sort", { table: stream.table, ...timeColumn }, taskOptions);
      page.applyChange({
        ...replaceStream(page.workspace, stream, { ...stream, ...timeColumn, dated, sorted }),
        ...extraChanges,
      });
    },
    createErrorNotice,
  );
}
