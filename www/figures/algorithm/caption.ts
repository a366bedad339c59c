// The caption that describes the operations of one arrival.

import { formatExact, formatRounded } from "../../draw/format.js";
import type { Messages } from "./locales/en.js";
import type { Action, AlgorithmTrace } from "./trace.js";

/** Above this many discarded values, the caption gives their count instead of a list. */
const MAX_LISTED_VALUES = 3;

export function formatCaption(trace: AlgorithmTrace, step: number, messages: Messages): string {
  const { captions } = messages;
  if (step === 0) return captions.start[trace.algorithm];
  const { before, events, after } = trace.getArrival(step);
  const getTuples = (targetAction: Action) =>
    events.filter(({ action }) => action === targetAction).map(({ tuple }) => tuple);
  const formatValue = (tuple: number) => formatExact(trace.values.get(tuple) as number);
  const [value, result] = [formatValue(step - 1), formatRounded(trace.getResult(step), 16, 12)];
  const [expiredTuple] = getTuples("expire");
  const sentenceBuilders = {
    deque() {
      const discardedValues = getTuples("discard").map(formatValue);
      return [
        expiredTuple !== undefined && captions.frontExpired(formatValue(expiredTuple)),
        discardedValues.length > 0
          ? captions.backDiscarded(
              value,
              discardedValues.length,
              discardedValues.length > MAX_LISTED_VALUES ? [] : discardedValues,
            )
          : captions.pushedBack(value),
        captions.max(result),
      ];
    },
    "two-stacks"() {
      const flipCount = getTuples("flip").length;
      return [
        flipCount > 0
          ? captions.flipped(flipCount, formatValue(expiredTuple as number))
          : expiredTuple !== undefined && captions.popped(formatValue(expiredTuple)),
        captions.pushedOnStack(value),
        captions.sum(result),
      ];
    },
    "two-heaps"() {
      const [[replacedTuple], [movedTuple]] = [getTuples("replace"), getTuples("cross")];
      const side = events[0]?.entries?.find(({ tuple }) => tuple === step - 1)?.part ?? 0;
      const siftCount = getTuples("sift").length;
      return [
        replacedTuple === undefined
          ? captions.inserted(value, side)
          : captions.replaced(value, formatValue(replacedTuple)),
        getTuples("exchange").length > 0 && captions.rootsSwapped,
        movedTuple !== undefined && captions.rebalanced(formatValue(movedTuple)),
        siftCount > 0 && captions.sifted(siftCount),
        captions.median(result),
      ];
    },
    dgim() {
      const mergeCount = getTuples("merge").length;
      const exactCount = trace.getWindow(step).reduce((ones, bit) => ones + bit, 0);
      return [
        expiredTuple !== undefined && captions.bucketExpired(before[0]?.amount ?? 0),
        trace.values.get(step - 1) ? captions.one : captions.zero,
        mergeCount > 0 && captions.merged(mergeCount),
        captions.estimate(after.length, result, exactCount),
      ];
    },
  };
  return messages.joinSentences(sentenceBuilders[trace.algorithm]().filter((sentence) => sentence !== false));
}
