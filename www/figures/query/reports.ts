import { formatValue } from "../../lib/check.js";
import type { Report, WindowView } from "../../lib/engine/types.js";
import type { Column } from "../../table/columns.js";
import { runSliced, SLICE_MS, waitForNextTask } from "../../tasks/slices.js";
import type { TaskOptions } from "../../tasks/worker.js";
import type { QueryInit, QueryInput, StreamInput } from "./input.js";
import { createFigureError } from "./messages.js";
import { QueryRunner } from "./runner.js";
import { createTimeline, describeQueries } from "./setup.js";
import { resolveInput } from "./streams.js";

function selectQuery(input: QueryInput, index: number): QueryInput {
  const spec = input.queries[index];
  if (!spec) throw createFigureError(RangeError, "query-index", { value: formatValue(index) });
  return { ...input, queries: [spec] };
}

/**
 * Translates query `index` and its table to Flink SQL. It is async because the module fetches the engine on first use.
 */
export async function queryToFlink(init: QueryInit, index: number): Promise<string> {
  const input = resolveInput(init);
  const timeline = createTimeline(input);
  const runner = QueryRunner.create(selectQuery(input, index), timeline, { keepTuples: false });
  try {
    const query = runner.getQuery(0);
    const { stream } = query.windows(0)[0] as WindowView;
    const { table, time } = timeline.streams.find(({ name }) => name === stream) as StreamInput;
    const fields = describeQueries(selectQuery(input, index))[0]?.fields.map(({ name }) => name);
    // Flink reads only one form of TIMESTAMP, so a date is one only where the query needs that. The time field does not.
    const getFlinkType = ({ name, type }: Column) =>
      type === "number"
        ? "DOUBLE"
        : type === "time" && name !== time && fields?.includes(name)
          ? "TIMESTAMP(3)"
          : "STRING";
    return query.toFlink({
      types: Object.fromEntries(table.columns.map((column) => [column.name, getFlinkType(column)])),
    });
  } finally {
    runner.dispose();
  }
}

export interface ReportOptions extends TaskOptions {
  /** Called at the end if the query dropped tuples, with the stream and row index of each, in order of arrival. */
  onLate?(count: number, rows: { stream: string; index: number }[]): void;
}

/** Yields every report of query `index`, including those at end of stream, without blocking the event loop. */
export async function* queryReports(
  init: QueryInit,
  index: number,
  options: ReportOptions = {},
): AsyncGenerator<Report> {
  const { signal = new AbortController().signal, onProgress } = options;
  const input = resolveInput(init);
  const timeline = createTimeline({ ...input, end: true });
  const singleQueryInput = selectQuery(input, index);
  await runSliced(timeline.prepare(), signal, () => onProgress?.(0));
  const runner = QueryRunner.create(singleQueryInput, timeline, { keepTuples: false });
  let sliceDeadline = 0;
  for (const reports of runner.collectReports()) {
    // The trailing `undefined` lets a chunk without reports yield to the event loop too.
    for (const report of [...reports, undefined]) {
      if (performance.now() > sliceDeadline) {
        onProgress?.(runner.step / timeline.stepCount);
        await waitForNextTask();
        sliceDeadline = performance.now() + SLICE_MS;
      }
      signal.throwIfAborted();
      if (report) yield report;
    }
  }
  const lateTuples = timeline.lateTuples.list(0);
  const locateRow = (tuple: number) => ({
    stream: (timeline.streams[timeline.getStreamIndex(tuple)] as StreamInput).name,
    index: timeline.getRowIndex(tuple),
  });
  if (lateTuples.length > 0) options.onLate?.(lateTuples.length, lateTuples.map(locateRow));
}
