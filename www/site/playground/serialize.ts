// Converts streams to and from their IndexedDB form. Structured cloning of a long column would block the main thread,
// so long columns are copied into a Blob in chunks.

import type { Column, Table } from "../../table/columns.js";
import { waitForNextTask } from "../../tasks/slices.js";
import type { Stream } from "./state.js";

const CELLS_PER_TASK = 50_000;

/** A column's `codes` or `values`, in memory or in serialized form. */
type CellBuffer = Int32Array | Float64Array | Blob;

/** Applies `convertCells` to each column's buffer. A buffer shared by several tables is converted once. */
async function mapCells(
  streams: readonly Stream[],
  convertCells: (cells: CellBuffer, column: Column) => Promise<CellBuffer>,
) {
  const convertedBuffers = new Map<CellBuffer, CellBuffer>();
  const mapTable = async (table: Table): Promise<Table> => {
    const columns: Column[] = [];
    for (const column of table.columns) {
      const [field, cells] = column.type === "text" ? ["codes", column.codes] : ["values", column.values];
      if (!convertedBuffers.has(cells)) convertedBuffers.set(cells, await convertCells(cells, column));
      columns.push({ ...column, [field]: convertedBuffers.get(cells) });
    }
    return { ...table, columns };
  };
  const mapStream = async (stream: Stream): Promise<Stream> => ({
    ...stream,
    table: await mapTable(stream.table),
    dated: await mapTable(stream.dated),
    sorted: { ...stream.sorted, table: await mapTable(stream.sorted.table) },
    undragged: stream.undragged && (await mapStream(stream.undragged)),
    // A `File` only references data on disk, which may change, so it is not stored.
    source: stream.source?.content instanceof Blob ? undefined : stream.source,
  });
  const mappedStreams: Stream[] = [];
  for (const stream of streams) mappedStreams.push(await mapStream(stream));
  return mappedStreams;
}

export function serializeStreams(streams: readonly Stream[]): Promise<unknown> {
  return mapCells(streams, async (cells) => {
    if (cells instanceof Blob || cells.length <= CELLS_PER_TASK) return cells;
    const parts: Blob[] = [];
    for (let start = 0; start < cells.length; start += CELLS_PER_TASK) {
      await waitForNextTask();
      parts.push(new Blob([cells.subarray(start, start + CELLS_PER_TASK) as BlobPart]));
    }
    return new Blob(parts);
  });
}

export function deserializeStreams(serializedStreams: unknown): Promise<Stream[]> {
  return mapCells(serializedStreams as Stream[], async (cells, { type }) => {
    if (!(cells instanceof Blob)) return cells;
    return new (type === "text" ? Int32Array : Float64Array)(await cells.arrayBuffer());
  });
}
