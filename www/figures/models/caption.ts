import type { en } from "./locales/en.js";
import { formatTupleValue } from "./views/marks.js";
import { getCardModels, MODELS, type StepSnapshot } from "./views/render-context.js";

/** The caption for `snapshot`, covering only the models in `panels`. */
export function describeStep(snapshot: StepSnapshot, panels: ReadonlySet<string>, messages: typeof en): string {
  const { vector, circular, queue } = snapshot;
  const { write, evict, grow, move, before, after } = vector;
  const cardModels = getCardModels(panels);
  const models = cardModels.length === 0 && panels.has("chart") ? MODELS : cardModels;
  const formatTuple = ({ value }: { value: number }) => formatTupleValue(snapshot, value);
  const buildCaption = (event: string, vectorSentence: string, ringSentence: string) =>
    messages.sentences([event, ...models.map((model) => (model === "vector" ? vectorSentence : ringSentence))]);
  const moveCount = move?.count ?? 0;
  if (snapshot.step === 0) return queue ? messages.queueStart : messages.start;
  if (!write)
    return evict
      ? buildCaption(messages.removes(formatTuple(evict)), messages.closesUp(moveCount), messages.staysPut)
      : messages.nothingToRemove;
  if (grow) return messages.doubles(formatTuple(write), before.width, after.width);
  const ringSlot = circular.write?.slot ?? 0;
  if (queue)
    return buildCaption(
      messages.joins(formatTuple(write)),
      messages.writesAt.vector(write.slot),
      messages.writesAt.circular(ringSlot),
    );
  if (!evict)
    return messages.fills(
      formatTuple(write),
      cardModels.length > 0 ? write.slot : undefined,
      after.length === after.width,
    );
  return buildCaption(
    messages.slides(formatTuple(write), formatTuple(evict)),
    messages.shifts(moveCount, write.slot),
    messages.overwrites(ringSlot),
  );
}
