// Recognises the usual mistakes from the operations of the failing call.

import type { ChallengeName, TestCase } from "./challenges.js";
import type { Difference } from "./compare.js";
import type { en } from "./locales/en.js";
import { type Frame, isFinalFrame } from "./protocol.js";

export type Hint = keyof typeof en.hints;

/** `frames` ends with the failing call. The first rule that matches gives the hint. */
export function findHint(
  challenge: ChallengeName,
  testCase: TestCase,
  frames: Frame[],
  { field }: Difference,
): Hint | undefined {
  const last = frames.at(-1) as Frame;
  const before = frames.findLast((frame) => frame.call < last.call && isFinalFrame(frame)) ?? {
    ...testCase,
    head: 0,
    length: 0,
  };
  const callFrames = frames.filter(({ call }) => call === last.call);
  const filterOperations = (...names: Frame["operation"][]) =>
    callFrames.filter(({ operation }) => names.includes(operation));
  const [width, head, length] = [Number(last.width), Number(last.head), Number(last.length)];
  const indices = [head, ...filterOperations("read", "write", "move").map(({ key }) => Number(key))];
  const [moves, [write]] = [filterOperations("move"), filterOperations("write")];
  const [isVector, isQueue, isGet] = [
    challenge === "vector-push",
    challenge === "queue-push",
    challenge === "ring-get",
  ];
  const wasFull = before.length === before.width;
  const rules: Partial<Record<Hint, unknown>> =
    challenge === "window-max"
      ? {
          "no-return": last.value === "undefined",
          // A global variable keeps the values of earlier tests, so a first call can fail. Its rerun may pass,
          // which leaves only frames with no fields.
          "outside-state": last.fields.length <= 1 && (last.call > 0 || last.value !== 0),
          "not-expired": testCase.values
            .slice(0, Math.max(0, last.call + 1 - testCase.width))
            .includes(last.value as number),
          "zero-start": last.value === 0,
        }
      : {
          "ring-moves": field === "moves",
          "invalid-index": filterOperations("read", "write", "move").some(({ key }) => !/^-?\d+$/.test(key)),
          "slots-append": !isQueue && before.length === 0 && Number(write?.key) === width,
          "negative-remainder": !isVector && indices.some((index) => index < 0),
          "no-doubling": isQueue && wasFull && last.width === before.width,
          "no-wrap": !isVector && !(isQueue && wasFull) && indices.some((index) => index >= width),
          "no-return": isGet && last.value === "undefined",
          "from-oldest": isGet && field === "result",
          "no-write": !isGet && !last.slots.includes(testCase.values[last.call] as number) && !write,
          "no-unwrap": isQueue && wasFull && (field === "order" || field === "range"),
          "advance-first":
            field !== "head" &&
            field !== "length" &&
            write &&
            write.head !== before.head &&
            Number(write.key) === write.head,
          "length-past-width": !isQueue && length > width,
          "shift-direction":
            isVector &&
            field === "slot" &&
            moves.some(({ key, source }) => source !== null && Number(key) > Number(source)),
          "shift-order": isVector && field === "slot" && Number(moves[1]?.key) < Number(moves[0]?.key),
          "no-shift": isVector && field === "slot" && wasFull && moves.length === 0,
          "not-assigned": (field === "head" || field === "length") && !callFrames.some(({ key }) => key === field),
          "vector-head": isVector && field === "head",
        };
  return (Object.keys(rules) as Hint[]).find((hint) => rules[hint]);
}

/** Browsers word an exception differently, but all give its class and the name at fault. */
export function findExceptionHint(message: string, sourceLine = ""): Hint | undefined {
  if (/^ReferenceError.*\b(slots|width|head|length)\b/.test(message)) return "no-prefix";
  if (/^TypeError.*\bundefined\b/.test(message)) return "undefined-field";
  // A private field cannot be read through a Proxy.
  if (/^TypeError.*private/.test(message)) return "outside-state";
  return /[\u2018-\u201d\u3001\u3002\u3010\u3011\uff01-\uff5e]/.test(sourceLine.replace(/\/\/.*/, ""))
    ? "full-width"
    : undefined;
}
