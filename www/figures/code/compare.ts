// Finds the first difference between the student's trace and the model's.

import type { ChallengeName, TestCase } from "./challenges.js";
import { type Frame, isFinalFrame, type Scalar } from "./protocol.js";
import { type Expectation, listExpectations } from "./reference.js";

/** A queue may have this many times the slots that it has ever needed. */
const MAX_GROWTH_FACTOR = 4;

export interface Difference {
  /** `"order"` is a queue's value at `index` from the oldest, and `"range"` a `head` that is no slot's index. */
  field: "slot" | "head" | "length" | "width" | "result" | "order" | "range" | "growth" | "moves";
  expected: Scalar;
  actual: Scalar;
  slot?: number;
  index?: number;
}

export function isIndex(value: unknown, length: number): value is number {
  return Number.isInteger(value) && (value as number) >= 0 && (value as number) < length;
}

function compareField(field: Difference["field"], expected: Scalar, actual: Scalar): Difference | undefined {
  return expected === actual ? undefined : { field, expected, actual };
}

function compareQueue(frame: Frame, contents: number[], maxLength: number): Difference | undefined {
  const { slots, width, head, length } = frame;
  if (length !== contents.length) return compareField("length", contents.length, length);
  if (!isIndex(width, MAX_GROWTH_FACTOR * maxLength + 1) || width < Math.max(1, length))
    return { field: "growth", expected: length, actual: width };
  if (!isIndex(head, width)) return { field: "range", expected: width - 1, actual: head };
  for (const [index, expected] of contents.entries()) {
    const slot = (head - length + index + width) % width;
    if (slots[slot] !== expected) return { field: "order", index, slot, expected, actual: slots[slot] ?? null };
  }
  return undefined;
}

function compareCall(frame: Frame, { storage, result }: Expectation): Difference | undefined {
  if (result !== undefined && frame.value !== result) return compareField("result", result, frame.value);
  if (!storage) return undefined;
  for (let slot = 0; slot < Math.max(storage.slots.length, frame.slots.length); slot++) {
    const difference = compareField("slot", storage.slots[slot] ?? null, frame.slots[slot] ?? null);
    if (difference) return { ...difference, slot };
  }
  return (["head", "length", "width"] as const)
    .map((name) => compareField(name, storage[name], frame[name]))
    .find(Boolean);
}

/** Returns the last frame of the first call that fails, with its `difference` unless the call threw. */
export function findFailingCall(
  challenge: ChallengeName,
  testCase: TestCase,
  frames: Frame[],
): { frame: Frame; difference?: Difference } | undefined {
  const expectations = listExpectations(challenge, testCase);
  let maxLength = testCase.width;
  for (const frame of frames.filter(isFinalFrame)) {
    if (frame.operation === "throw" || frame.operation === "limit") return { frame };
    const expectation = expectations[frame.call] as Expectation;
    maxLength = Math.max(maxLength, expectation.contents?.length ?? 0);
    const difference = expectation.contents
      ? compareQueue(frame, expectation.contents, maxLength)
      : (compareCall(frame, expectation) ??
        (challenge === "ring-push" ? compareField("moves", 0, frame.moves) : undefined));
    if (difference) return { frame, difference };
  }
  return undefined;
}
