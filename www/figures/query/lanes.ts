// The rows that tuples are drawn in, and the windows over each.

import { range } from "d3-array";
import type { WindowView } from "../../lib/engine/types.js";
import { formatValue } from "./format.js";
import type { LayoutStatistics } from "./layout-statistics.js";
import { memoize } from "./memo.js";
import type { Timeline } from "./timeline.js";

const MAX_KEYS = 6;
const KEY_SAMPLE_SIZE = 199;

/** A query's index, and a window's index in its FROM clause. */
export interface WindowId {
  query: number;
  window: number;
}

export interface Lane {
  /** `undefined` for the overflow lane, which takes the keys beyond `MAX_KEYS`. */
  name: string | undefined;
  /** The name in lines, one for each column of a key. */
  nameLines: string[];
  stream: number;
  /** Whether the lane shows one key of a partitioned window, or the overflow keys. */
  isPartition: boolean;
  windows: WindowId[];
  /** Whether its windows are labelled; only the first lane of a partitioning does that. */
  isLabelled: boolean;
  /** The lanes of a live partitioning share a fixed height, however many keys appear. This is its fraction. */
  heightFraction?: number;
  hasTuple(tuple: number): boolean;
}

/** A lane for each stream, for each side of a self-join, and for each key of a partitioning. */
export function planLanes(timeline: Timeline, statistics: LayoutStatistics): Lane[] {
  return timeline.streams.flatMap(({ name }, stream) => {
    const groups = new Map<string, { view?: WindowView; windows: WindowId[] }>();
    statistics.queries.forEach(({ windows }, query) => {
      let joinSide = 0;
      windows.forEach((view, window) => {
        if (view.stream !== name) return;
        const id = JSON.stringify([joinSide++, view.partitionBy]);
        groups.set(id, { view, windows: [...(groups.get(id)?.windows ?? []), { query, window }] });
      });
    });
    const hasTuple = (tuple: number) => timeline.getStreamIndex(tuple) === stream;
    if (groups.size === 0) groups.set("", { windows: [] });
    return [...groups.values()].flatMap(({ view, windows }) => {
      const title = groups.size > 1 && view ? view.alias : name;
      const lane: Lane = {
        name: title,
        nameLines: [title],
        stream,
        windows,
        hasTuple,
        isPartition: false,
        isLabelled: true,
      };
      return view?.partitionBy.length ? splitByKey(lane, view, timeline, statistics) : lane;
    });
  });
}

function splitByKey(streamLane: Lane, view: WindowView, timeline: Timeline, statistics: LayoutStatistics): Lane[] {
  const getKeyParts = (tuple: number) =>
    view.partitionBy.map((column) => formatValue(timeline.getCell(tuple, column), 17));
  const getKey = (tuple: number) => getKeyParts(tuple).join(", ");
  const { length } = timeline.getTable(streamLane.stream);
  const sampledTuples = range(0, length, Math.max(1, length / KEY_SAMPLE_SIZE)).map((row) =>
    timeline.getTupleIndex(streamLane.stream, Math.floor(row)),
  );
  // A row-based window never evicts a key, so at the end it has every key.
  const candidateTuples = [...sampledTuples, ...view.tuples];
  // The map outlives this call, so that a key of a live stream keeps its lane.
  const partsByKey = memoize(
    timeline,
    "keys",
    [streamLane.stream, view.partitionBy],
    () => new Map<string, string[]>(),
  );
  for (const tuple of candidateTuples)
    if (partsByKey.size <= MAX_KEYS) partsByKey.set(getKey(tuple), getKeyParts(tuple));
  const foundKeys = [...partsByKey.keys()];
  const keys = foundKeys.slice(0, MAX_KEYS).sort(new Intl.Collator("en", { numeric: true }).compare);
  const createLane = (name: string | undefined, index: number): Lane => ({
    ...streamLane,
    name,
    nameLines: partsByKey.get(name as string) ?? [],
    isPartition: true,
    isLabelled: index === 0,
    hasTuple: (tuple) =>
      streamLane.hasTuple(tuple) && (name === undefined ? !keys.includes(getKey(tuple)) : getKey(tuple) === name),
  });
  const hasAllKeys = timeline.isLive
    ? keys.length > 0
    : view.size === view.tuples.length || statistics.maxStorageCount <= foundKeys.length;
  const lanes = [...keys, ...(foundKeys.length <= MAX_KEYS && hasAllKeys ? [] : [undefined])].map(createLane);
  return timeline.isLive ? lanes.map((lane) => ({ ...lane, heightFraction: 1 / lanes.length })) : lanes;
}
