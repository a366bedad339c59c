// Calls the student's function with a Proxy that counts and records each access. It runs in the Worker.

import { type Frame, MAX_SLOT_COUNT, type Scalar, type TraceRequest } from "./protocol.js";
import { captureFields, countValues, isList, isObject, toScalar } from "./snapshot.js";

/** A call with more operations than this is treated as an endless loop. */
const MAX_CALL_OPERATIONS = 100_000;
/** Later operations of a call are counted but not recorded. */
const MAX_CALL_FRAMES = 80;
/** In a `state`, an array serves as a deque, so each of these counts as one operation. */
const DEQUE_METHODS = ["push", "pop", "shift", "unshift"];
const SLOT_KEY_PATTERN = /^(-?\d|NaN|undefined|null)/;

type Target = Record<string | symbol, unknown>;
export type StudentFunction = (state: unknown, argument: number) => unknown;
/** Returns the innermost line of the student's code in the stack of `error`, or 0. */
export type LineLocator = (error: unknown) => number;

class CaseTracer {
  readonly frames: Frame[] = [];
  readonly #state: Target;
  readonly #isStorage: boolean;
  readonly #findLine: LineLocator;
  readonly #counts = { reads: 0, writes: 0, moves: 0, operations: 0 };
  readonly #proxies = new WeakMap<object, object>();
  readonly #targets = new WeakMap<object, object>();
  /** The arguments of earlier calls. They are distinct, so writing one of them to a slot is a move. */
  readonly #storedValues = new Set<unknown>();
  /** The slot that each value was last read from in this call. */
  readonly #sourceSlots = new Map<unknown, Scalar>();
  /** The values of an array that this call assigned to `slots`, as far as they have been counted. */
  #countedValues: Set<unknown> | undefined;
  #call = 0;
  #argument: number | null = null;
  #operationLimit = 0;
  #frameLimit = 0;

  constructor(initial: object, findLine: LineLocator) {
    this.#state = structuredClone(initial) as Target;
    this.#isStorage = "slots" in initial;
    this.#findLine = findLine;
  }

  run(studentFunction: StudentFunction, args: (number | null)[], traceFrom = Infinity): void {
    for (const [call, argument] of args.entries()) {
      this.#call = call;
      this.#argument = argument;
      this.#operationLimit = this.#counts.operations + MAX_CALL_OPERATIONS;
      this.#frameLimit = call < traceFrom ? 0 : this.frames.length + MAX_CALL_FRAMES;
      this.#sourceSlots.clear();
      this.#countedValues = undefined;
      try {
        if (argument === null) this.#dequeue();
        else {
          const result = studentFunction(this.#wrap(this.#state, ""), argument);
          // The function may have written to its new array through its own reference, which has no Proxy.
          this.#countAssignedSlots();
          this.#storedValues.add(argument);
          const valueCount = call === args.length - 1 ? countValues(this.#state) : 0;
          this.#addFrame("return", { value: toScalar(result), valueCount });
        }
      } catch (error) {
        const operation = this.#counts.operations > this.#operationLimit ? "limit" : "throw";
        this.#addFrame(operation, { value: String(error), line: this.#findLine(error) });
        return;
      }
    }
  }

  log(values: unknown[]): void {
    const describe = (value: unknown) => (isObject(value) ? JSON.stringify(this.#unwrap(value)) : String(value));
    if (this.frames.length < this.#frameLimit) this.#record("log", "", values.map(describe).join(" "));
  }

  #record(operation: Frame["operation"], key: string, value: unknown, source: Scalar = null): void {
    if (this.frames.length >= this.#frameLimit) return;
    const scalar = operation === "log" ? String(value) : toScalar(value);
    this.#addFrame(operation, { key, value: scalar, source, line: this.#findLine(new Error()) });
  }

  #addFrame(operation: Frame["operation"], details: Partial<Frame>): void {
    const { slots, width, head, length } = this.#state;
    this.frames.push({
      operation,
      call: this.#call,
      slots:
        this.#isStorage && isList(slots)
          ? Array.from(slots.slice(0, MAX_SLOT_COUNT), (value) => toScalar(value ?? null))
          : [],
      width: toScalar(width),
      head: toScalar(head),
      length: toScalar(length),
      fields: this.#frameLimit && !this.#isStorage ? captureFields(this.#state) : [],
      ...this.#counts,
      ...details,
    } as Frame);
  }

  #dequeue(): void {
    const storage = this.#state as { slots: unknown[]; width: number; head: number; length: number };
    storage.slots[(storage.head - storage.length + storage.width) % storage.width] = null;
    storage.length--;
    this.#addFrame("dequeue", {});
  }

  #countOperations(count = 1): void {
    this.#counts.operations += count;
    if (this.#counts.operations > this.#operationLimit) throw new RangeError("operation limit exceeded");
  }

  #countAssignedSlots(): void {
    const { slots } = this.#state;
    if (!this.#countedValues || !isList(slots)) return;
    for (const value of new Set(slots.slice(0, MAX_SLOT_COUNT))) {
      if (this.#countedValues.has(value)) continue;
      this.#countedValues.add(value);
      if (this.#storedValues.has(value)) this.#counts.moves++;
      else if (value === this.#argument) this.#counts.writes++;
    }
  }

  #unwrap(value: unknown): unknown {
    return (isObject(value) && this.#targets.get(value)) || value;
  }

  #wrap(value: unknown, path: string): unknown {
    if (!isObject(value) || this.#targets.has(value)) return value;
    if (!this.#proxies.has(value)) {
      const proxy = new Proxy(value, {
        get: (target, key) => this.#readProperty(target, key, path),
        set: (target, key, newValue) => this.#writeProperty(target, key, path, this.#unwrap(newValue)),
      });
      this.#proxies.set(value, proxy);
      this.#targets.set(proxy, value);
    }
    return this.#proxies.get(value);
  }

  #readProperty(target: Target, key: string | symbol, path: string): unknown {
    const value = target[key];
    if (typeof value === "function")
      return key === "constructor" ? value : this.#wrapMethod(target, String(key), path, value as () => unknown);
    this.#countOperations();
    if (this.#isStorage && isList(target) && SLOT_KEY_PATTERN.test(String(key))) {
      this.#counts.reads++;
      const isCurrentArray = target === this.#state.slots;
      this.#sourceSlots.set(value, isCurrentArray ? Number(key) : null);
      if (isCurrentArray) this.#record("read", String(key), value);
    }
    return isObject(value) ? this.#wrap(value, joinPath(target, key, path)) : value;
  }

  /** Other methods run on the Proxy, so `indexOf` or `copyWithin` costs what it reads and writes. */
  #wrapMethod(target: Target, name: string, path: string, method: (...args: unknown[]) => unknown): unknown {
    const isDequeMethod = !this.#isStorage && Array.isArray(target) && DEQUE_METHODS.includes(name);
    // The methods of a Map, a Set, a typed array or an iterator reject a Proxy as `this`.
    if (!isDequeMethod && !(Symbol.toStringTag in target)) return method;
    return (...args: unknown[]) => {
      const isLinear = name === "forEach" || (ArrayBuffer.isView(target) && name !== "at");
      this.#countOperations(isLinear ? Number(target.length ?? target.size ?? 1) : Math.max(1, args.length));
      const result = method.apply(
        target,
        args.map((argument) => this.#unwrap(argument)),
      );
      if (isDequeMethod || name === "set" || name === "delete")
        this.#record("method", `${path}.${name}`, args.length ? args.at(-1) : result);
      return this.#wrap(result, path);
    };
  }

  #writeProperty(target: Target, key: string | symbol, path: string, value: unknown): true {
    this.#countOperations();
    const previousValue = target[key];
    target[key] = value;
    if (!this.#isStorage) {
      this.#counts.writes++;
      this.#record("assign", joinPath(target, key, path), value);
    } else if (target === this.#state.slots) {
      if (key !== "length") this.#writeSlot(String(key), value);
      else if (value !== previousValue) this.#record("resize", "slots", value);
    } else if (target === this.#state) {
      if (key !== "slots" || !isList(value)) this.#record("assign", String(key), value);
      else if (value !== previousValue) {
        this.#countedValues = new Set();
        this.#countAssignedSlots();
        this.#record("resize", "slots", value.length);
      }
    }
    return true;
  }

  #writeSlot(key: string, value: unknown): void {
    const isMove = value != null && (this.#storedValues.has(value) || this.#sourceSlots.has(value));
    if (value != null) this.#counts[isMove ? "moves" : "writes"]++;
    this.#countedValues?.add(value);
    this.#record(isMove ? "move" : "write", key, value, this.#sourceSlots.get(value));
  }
}

/** Only the end of a path is kept, since that of a linked list grows with each node. */
function joinPath(target: object, key: string | symbol, path: string): string {
  return (isList(target) ? `${path}[${String(key)}]` : path ? `${path}.${String(key)}` : String(key)).slice(-40);
}

/** Returns the frames of each case, up to the first that reaches the operation limit. */
export function traceCases(
  studentFunction: StudentFunction,
  { cases, traceFrom }: TraceRequest,
  findLine: LineLocator,
  studentConsole: Pick<Console, "log">,
): Frame[][] {
  const traces = [];
  for (const { initial, args } of cases) {
    const tracer = new CaseTracer(initial, findLine);
    studentConsole.log = (...values) => tracer.log(values);
    tracer.run(studentFunction, args, traceFrom);
    traces.push(tracer.frames);
    if (tracer.frames.at(-1)?.operation === "limit") break;
  }
  return traces;
}
