// The messages between the page and the Worker that runs the student's code.

export const MAX_SLOT_COUNT = 2048;
export const MAX_FIELD_COUNT = 6;
export const MAX_ITEM_COUNT = 16;
export const MAX_TEXT_LENGTH = 200;
const MAX_FRAME_COUNT = 5000;

/** A finite number, `null` for an empty slot, or a short description of any other value. */
export type Scalar = number | string | null;

export interface Storage {
  slots: Scalar[];
  width: Scalar;
  head: Scalar;
  length: Scalar;
}

export interface TraceRequest {
  /** `initial` is the first argument of each call, and `args` has the second; `null` dequeues instead of calling. */
  cases: { initial: Storage | { width: number }; args: (number | null)[] }[];
  /** The index of the first call whose operations are recorded. Without it, each call gives only its last frame. */
  traceFrom?: number;
}

/** The last frame of each call has one of these operations. */
export const FINAL_OPERATIONS = ["return", "dequeue", "throw", "limit"] as const;
const OPERATIONS = [...FINAL_OPERATIONS, "read", "write", "move", "resize", "assign", "method", "log"] as const;

/** One operation of the student's code, and the state after it. */
export interface Frame extends Storage {
  operation: (typeof OPERATIONS)[number];
  /** The index in `args`. */
  call: number;
  /** The line of the student's code, from 1; 0 if it is unknown. */
  line: number;
  /** The slot index or property path that the operation accessed. */
  key: string;
  value: Scalar;
  /** The slot that a moved value was read from. */
  source: Scalar;
  /** The properties of a `state` that is not a `Storage`. */
  fields: { name: string; value: Scalar | Scalar[]; omittedCount: number }[];
  /** The number of values that are reachable from `state` after the last call. */
  valueCount: number;
  /** Counts since the first call. `operations` includes every property access. */
  reads: number;
  writes: number;
  moves: number;
  operations: number;
}

export function isFinalFrame({ operation }: Frame): boolean {
  return FINAL_OPERATIONS.some((name) => name === operation);
}

function parseList<Item>(list: unknown, maxLength: number, parseItem: (item: never) => Item): Item[] {
  if (!Array.isArray(list) || list.length > maxLength) throw new TypeError(`expected at most ${maxLength} items`);
  return (list as never[]).map((item) => parseItem(item));
}

const parseText = (value: unknown) => (typeof value === "string" ? value.slice(0, MAX_TEXT_LENGTH) : "");
const parseCount = (value: unknown) => (Number.isSafeInteger(value) ? Math.max(0, value as number) : 0);
const parseScalar = (value: unknown) =>
  value === null || Number.isFinite(value) ? (value as Scalar) : parseText(value);

function parseFrame(frame: Frame): Frame {
  if (!OPERATIONS.includes(frame.operation)) throw new TypeError("unknown operation");
  return {
    operation: frame.operation,
    call: parseCount(frame.call),
    line: parseCount(frame.line),
    key: parseText(frame.key),
    value: parseScalar(frame.value),
    source: parseScalar(frame.source),
    slots: parseList(frame.slots, MAX_SLOT_COUNT, parseScalar),
    width: parseScalar(frame.width),
    head: parseScalar(frame.head),
    length: parseScalar(frame.length),
    fields: parseList(frame.fields, MAX_FIELD_COUNT, ({ name, value, omittedCount }: Frame["fields"][number]) => ({
      name: parseText(name),
      value: Array.isArray(value) ? parseList(value, MAX_ITEM_COUNT, parseScalar) : parseScalar(value),
      omittedCount: parseCount(omittedCount),
    })),
    valueCount: parseCount(frame.valueCount),
    reads: parseCount(frame.reads),
    writes: parseCount(frame.writes),
    moves: parseCount(frame.moves),
    operations: parseCount(frame.operations),
  };
}

/**
 * Parses the frames of each case. The student's code shares the Worker and can forge `reply`, so every field is copied
 * with its type and size checked. Throws unless each call has a final frame, in order, up to the first that failed.
 */
export function parseReply(reply: string, { cases }: TraceRequest): Frame[][] {
  const traces = parseList(JSON.parse(reply), cases.length, (frames) => parseList(frames, MAX_FRAME_COUNT, parseFrame));
  for (const [index, { args }] of cases.entries()) {
    let call = 0;
    for (const frame of traces[index] ?? []) {
      if (frame.call !== call || call >= args.length) throw new TypeError(`unexpected call index ${frame.call}`);
      if (isFinalFrame(frame)) call++;
    }
    const lastOperation = traces[index]?.at(-1)?.operation;
    if (lastOperation === "limit") return traces.slice(0, index + 1);
    if (call < args.length && lastOperation !== "throw") throw new TypeError(`case ${index} is incomplete`);
  }
  return traces;
}
