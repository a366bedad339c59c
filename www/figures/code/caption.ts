// The text for a step, and for the outcome of a run.

import { CHALLENGES } from "./challenges.js";
import type { Difference } from "./compare.js";
import type { Failure } from "./judge.js";
import type { Messages } from "./locales/en.js";
import type { Playback } from "./playback.js";
import type { Frame, Scalar } from "./protocol.js";

const MAX_LISTED_VALUES = 10;

export function formatCall({ challenge }: Playback, argument: number): string {
  const { functionName, parameters } = CHALLENGES[challenge];
  return `${functionName}(${parameters[0]}, ${argument})`;
}

/** An operation in the notation of code, for the end of its line. */
export function formatOperation({ operation, key, value }: Frame): string {
  if (operation === "read") return `slots[${key}] → ${value}`;
  if (operation === "write" || operation === "move") return `slots[${key}] = ${value}`;
  if (operation === "assign") return `${key} = ${value}`;
  if (operation === "resize") return `slots.length = ${value}`;
  if (operation === "method")
    return /(pop|shift)$/.test(key) && !key.endsWith("unshift") ? `${key}() → ${value}` : `${key}(${value})`;
  return operation === "log" ? String(value) : "";
}

function describeCause(failure: Failure, messages: Messages): string {
  const { code, field, line, message } = failure;
  if (field) {
    const formatValue = (value: Scalar | undefined) => (value === null ? messages.nothing : String(value));
    return messages.differences[field](
      formatValue(failure.actual),
      formatValue(failure.expected),
      failure as Difference,
    );
  }
  const location = line ? messages.line(line) : "";
  return code === "too-slow" ? messages.tooSlow : location + (code === "timeout" ? messages.timeout : (message ?? ""));
}

export function describeVerdict(playback: Playback, messages: Messages): string {
  const { failure, testCount = 0 } = playback.verdict ?? {};
  if (!failure) return messages.passed(testCount);
  if (failure.hint && !failure.input && failure.hint !== "rescan" && failure.hint !== "slow-growth")
    return messages.notChecked;
  const cause = describeCause(failure, messages);
  if (!failure.input) return cause;
  const { width, values } = failure.input;
  const listedValues = values.length > MAX_LISTED_VALUES ? [...values.slice(0, 3), "…", ...values.slice(-3)] : values;
  return messages.sentences([messages.input(width, `[${listedValues.join(", ")}]`), cause]);
}

export function describeStep(playback: Playback, step: number, messages: Messages): string {
  const { frame, argument, isCallEnd, failure } = playback.getStep(step);
  if (argument === undefined)
    return playback.hasTrace ? messages.start : playback.verdict ? messages.noTrace : messages.idle;
  if (argument === null) return messages.dequeues;
  const call = formatCall(playback, argument);
  if (!playback.hasTrace) return messages.modelOnly(call);
  if (failure) return messages.sentences([messages.fails(call), describeCause(failure, messages)]);
  if (isCallEnd)
    return /get|max/.test(playback.challenge) ? messages.returns(call, String(frame.value)) : messages.matches(call);
  const { operation, key, source, line } = frame;
  const value = String(frame.value);
  const description =
    operation === "read" || operation === "write" || operation === "resize" || operation === "log"
      ? messages.operations[operation](value, key)
      : operation === "move"
        ? messages.operations.move(value, key, source)
        : formatOperation(frame);
  return (line ? messages.line(line) : "") + description;
}
