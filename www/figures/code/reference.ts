// What the Rust models give for a test case.

import { range } from "d3-array";
import { CircularWindow, type Model, type SlidingWindow, VectorWindow } from "../../lib/windows.js";
import { AlgorithmTrace } from "../algorithm/trace.js";
import { DEQUEUE_TOKEN } from "../models/source.js";
import type { ChallengeName, TestCase } from "./challenges.js";
import type { Storage, TraceRequest } from "./protocol.js";

/** The expected outcome of one call. */
export interface Expectation {
  storage?: Storage;
  /** A queue's values, oldest first. Its slots may differ from the model's. */
  contents?: number[];
  result?: number;
}

export function getModel(challenge: ChallengeName): Model {
  return challenge === "vector-push" ? "vector" : "circular";
}

/** The second argument of each call; `null` is a dequeue. */
export function listArguments(challenge: ChallengeName, { width, values }: TestCase): (number | null)[] {
  if (challenge === "ring-get") return range(Math.min(width, values.length));
  return values.map((value) => (value === DEQUEUE_TOKEN ? null : value));
}

function captureStorage(window: SlidingWindow): Storage {
  return { slots: window.slots(), width: window.width, head: window.head, length: window.length };
}

function withWindow<Result>(model: Model, width: number, use: (window: SlidingWindow) => Result): Result {
  const window = model === "vector" ? new VectorWindow(width) : new CircularWindow(width);
  try {
    return use(window);
  } finally {
    window.dispose();
  }
}

function applyValue(challenge: ChallengeName, window: SlidingWindow, value: TestCase["values"][number]): void {
  if (value === DEQUEUE_TOKEN) window.shift();
  else if (challenge === "queue-push") window.enqueue(value);
  else window.push(value);
}

/** The first argument of the first call. */
export function getInitialState(
  challenge: ChallengeName,
  { width, values }: TestCase,
): TraceRequest["cases"][number]["initial"] {
  if (challenge === "window-max") return { width };
  return withWindow(getModel(challenge), width, (window) => {
    if (challenge === "ring-get") window.pushAll(values as number[]);
    return captureStorage(window);
  });
}

export function listExpectations(challenge: ChallengeName, testCase: TestCase): Expectation[] {
  const { width, values } = testCase;
  if (challenge === "window-max") {
    const trace = new AlgorithmTrace("deque", width, values as number[]);
    const expectations = values.map((_, index) => ({ result: trace.getResult(index + 1) as number }));
    trace.dispose();
    return expectations;
  }
  return withWindow(getModel(challenge), width, (window) => {
    if (challenge === "ring-get") {
      window.pushAll(values as number[]);
      const storage = captureStorage(window);
      return range(window.length).map((index) => ({ storage, result: window.at(index) as number }));
    }
    return values.map((value) => {
      applyValue(challenge, window, value);
      return challenge === "queue-push" ? { contents: window.toArray() } : { storage: captureStorage(window) };
    });
  });
}

/** The index of the first call that the cost includes. A window that is still filling moves nothing. */
export function getFirstMeasuredCall(challenge: ChallengeName, { width }: TestCase): number {
  return challenge === "queue-push" || challenge === "ring-get" ? 0 : width;
}

/** The cost of the measured calls in the slow and the fast reference: vector and ring, or rescan and deque. */
export function countReferenceCosts(challenge: ChallengeName, testCase: TestCase): number[] {
  const { width, values } = testCase;
  // Either model reads one slot for each index.
  if (challenge === "ring-get") return [width, width];
  if (challenge === "window-max") {
    const trace = new AlgorithmTrace("deque", width, values as number[]);
    const costs = [
      trace.countRescanOperations(values.length) - trace.countRescanOperations(width),
      trace.countOperations(values.length) - trace.countOperations(width),
    ];
    trace.dispose();
    return costs;
  }
  return (["vector", "circular"] as const).map((model) =>
    withWindow(model, width, (window) => {
      for (const value of values) applyValue(challenge, window, value);
      return window.cost.moves;
    }),
  );
}
