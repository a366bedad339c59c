// Imports tables and saved files into the playground.

import { readFileBytes } from "../../table/decode.js";
import { waitForNextTask } from "../../tasks/slices.js";
import type { TaskOptions } from "../../tasks/worker.js";
import { createDefaultQuery, createStreamName } from "./defaults.js";
import { removeStream, replaceStream } from "./edits.js";
import { createErrorNotice, createFileErrorNotice, createProblemNotice } from "./error-notices.js";
import { runWorkerJob } from "./jobs.js";
import { applyDefaultLateness } from "./lateness.js";
import { fromSnapshot } from "./load.js";
import type { Playground } from "./playground.js";
import { requestPersistence } from "./records.js";
import {
  DEFAULT_SETTINGS,
  generateId,
  getHeaderTimeUnit,
  MAX_QUERIES,
  MAX_STREAMS,
  type Snapshot,
  type Stream,
  type TableSource,
} from "./state.js";
import { type Action, type LocalizedString, scaleProgress } from "./status.js";

/** The step shown after an import, late enough for the windows to be non-empty. */
const INITIAL_STEP = 60;
/** The fraction of the progress bar used for parsing; the rest is for loading the figure. */
const READ_PROGRESS_SHARE = 0.6;
/** Files up to this size are stored with their table, so that they can be parsed with other options after a reload. */
const MAX_RETAINED_FILE_BYTES = 2e6;

const getInitialStep = ({ table }: Stream) => Math.min(INITIAL_STEP, table.length);

function openAsNewWorkspace(page: Playground, stream: Stream): void {
  const content = {
    ...DEFAULT_SETTINGS,
    model: page.workspace.model,
    timeUnit: getHeaderTimeUnit(stream),
    streams: [stream],
    queries: [createDefaultQuery(stream)],
  };
  page.openWorkspace({ workspace: { ...content, id: generateId(), isOwn: true }, step: getInitialStep(stream) });
}

/** Moves the last stream into a new workspace. The current workspace stays in storage. */
export function detachLastStream(page: Playground): void {
  const stream = page.workspace.streams.at(-1) as Stream;
  removeStream(page, stream);
  openAsNewWorkspace(page, stream);
}

/** Opens a new workspace if the current one is an example; otherwise appends the stream to it. */
function addTable(page: Playground, unnamedStream: Stream, label: string): void {
  const { streams, queries, example, order } = page.workspace;
  const stream = { ...unnamedStream, name: createStreamName(label, example ? [] : streams) };
  const defaultQueries = queries.length < MAX_QUERIES ? [applyDefaultLateness(createDefaultQuery(stream), order)] : [];
  if (example) openAsNewWorkspace(page, stream);
  else
    page.applyChange(
      {
        streams: [...streams, stream],
        queries: [...queries, ...defaultQueries],
        ...(streams.length === 0 && { timeUnit: getHeaderTimeUnit(stream) }),
      },
      { step: getInitialStep(stream) },
    );
}

function validateImport(page: Playground, { table }: Stream, replacedStream?: Stream): LocalizedString | undefined {
  if (table.length === 0) return (messages) => messages.noRows;
  return !replacedStream && page.workspace.streams.length === MAX_STREAMS
    ? (messages) => messages.tooManyStreams
    : undefined;
}

/** Applies `parseResult` to the workspace and returns the message that describes the import. */
function applyImport(
  page: Playground,
  parseResult: Snapshot | Stream,
  source: TableSource,
  replacedStream?: Stream,
): LocalizedString {
  if ("streams" in parseResult) {
    page.switchLanguage(parseResult.language);
    page.openWorkspace(fromSnapshot(parseResult, true));
    page.savedWorkspaces.add(page.workspace);
    return (messages) => messages.opened;
  }
  if (replacedStream) page.applyChange(replaceStream(page.workspace, replacedStream, { ...parseResult, source }));
  else addTable(page, { ...parseResult, source }, source.label);
  const outOfOrder = page.workspace.order === "time" ? parseResult.sorted.outOfOrder : 0;
  return (messages) => messages.imported(parseResult.table.length, outOfOrder, parseResult.skipped?.count ?? 0);
}

async function importSource(
  page: Playground,
  source: TableSource,
  taskOptions: TaskOptions,
  replacedStream?: Stream,
): Promise<void> {
  page.status.clearNotice(source.label);
  const { content, ...parseOptions } = source;
  const bytes = content instanceof Blob ? await readFileBytes(content) : content.slice(0);
  const parseResult = await runWorkerJob(
    "open",
    { ...parseOptions, bytes },
    { ...scaleProgress(taskOptions, 0, READ_PROGRESS_SHARE), transfer: [bytes] },
  );
  const errorMessage = "streams" in parseResult ? undefined : validateImport(page, parseResult, replacedStream);
  if (errorMessage) return page.status.showNotice({ ...createProblemNotice(errorMessage), file: source.label });
  // Yields between receiving the Worker's result and rendering it, to keep both tasks short.
  await waitForNextTask();
  taskOptions.signal?.throwIfAborted();
  const message = applyImport(page, parseResult, source, replacedStream);
  const { workspace } = page;
  // Undoes synchronously on abort, so that the user's next action applies to the previous workspace.
  taskOptions.signal?.addEventListener("abort", () => page.workspace === workspace && page.undo());
  await page.figureController.waitUntilReady(scaleProgress(taskOptions, READ_PROGRESS_SHARE, 1));
  await Promise.all([page.saveWorkspace(), page.urlState.writeUrl()]);
  const isAdditionalStream = !replacedStream && !("streams" in parseResult) && workspace.streams.length > 1;
  const detachAction: Action = { label: (messages) => messages.openAlone, run: () => detachLastStream(page) };
  if (page.workspace !== workspace) return;
  const isFirstSave = page.storage.getSaveStatus(workspace) === "kept" && requestPersistence();
  page.announceChange(
    (messages, language) => `${message(messages, language)} ${isFirstSave ? messages.mayBeEvicted : ""}`.trim(),
    ...(isAdditionalStream ? [detachAction] : []),
  );
}

/** Parses `source` as a new stream, or as a replacement for `replacedStream`. */
export function openSource(page: Playground, source: TableSource, replacedStream?: Stream): Promise<boolean> {
  return page.status.runTask(
    (messages) => messages.reading(source.label),
    (taskOptions) => importSource(page, source, taskOptions, replacedStream),
    (error) => createFileErrorNotice(error, source, (updatedSource) => openSource(page, updatedSource, replacedStream)),
  );
}

/** Opens a saved playground, or imports a table as a new stream. Resolves to false on an error or cancellation. */
function openBlob(page: Playground, file: Blob, label: string, encoding: string): Promise<boolean> {
  let source: TableSource | undefined;
  return page.status.runTask(
    (messages) => messages.reading(label),
    async (taskOptions) => {
      source = {
        content: file.size > MAX_RETAINED_FILE_BYTES ? file : await readFileBytes(file),
        label,
        encoding,
        options: {},
      };
      await importSource(page, source, taskOptions);
    },
    (error) =>
      source
        ? createFileErrorNotice(error, source, (updatedSource) => openSource(page, updatedSource))
        : { ...createErrorNotice(error), file: label },
  );
}

/** Imports each file independently: an error in one file does not block the others. */
export function openFiles(page: Playground, files: Iterable<File>): void {
  for (const file of files) openBlob(page, file, file.name, page.encoding);
}

export function openText(page: Playground, text: string): Promise<boolean> {
  return openBlob(page, new Blob([text]), "", "utf-8");
}
