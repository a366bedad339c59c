import { LimitError } from "../lib/errors.js";
import { runJob, type TaskOptions } from "../tasks/worker.js";
import { decodeText, readFileBytes } from "./decode.js";
import { TableError } from "./error.js";
import script from "./load.worker.js?source";
import { type LoadedTable, type LoadOptions, prepareTable } from "./prepare.js";

export type { LoadedTable, LoadOptions };

/** Text up to this length is parsed faster than a Worker starts. */
const MAX_SYNC_TEXT_LENGTH = 100_000;

/** Reads a table, or a file in UTF-8, and sorts it. A small text is read at once, and anything else in a Worker. */
export function loadTable(
  source: string | Blob,
  options: LoadOptions = {},
  taskOptions?: TaskOptions,
): LoadedTable | Promise<LoadedTable> {
  if (typeof source === "string" && source.length <= MAX_SYNC_TEXT_LENGTH) return prepareTable(source, options);
  // Node has no Worker, and no page to keep responsive.
  if (typeof Worker === "undefined") {
    if (typeof source === "string") return prepareTable(source, options);
    return readFileBytes(source).then((bytes) => prepareTable(decodeText(bytes), options));
  }
  const loadInWorker = (content: string | ArrayBuffer) =>
    runJob<LoadedTable>(
      script,
      { content, options },
      { ...taskOptions, transfer: typeof content === "string" ? [] : [content] },
      [TableError, LimitError],
    );
  return typeof source === "string" ? loadInWorker(source) : readFileBytes(source).then(loadInWorker);
}
