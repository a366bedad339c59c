// The card of the student's storage, whose slots and pointers may hold any value.

import { nothing, svg } from "lit";
import { ease } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import { lerpPoint, renderMovingTile } from "../../models/views/marks.js";
import type { RenderContext, WindowState } from "../../models/views/render-context.js";
import { StreamLog } from "../../stream-log.js";
import { isIndex } from "../compare.js";
import type { Frame, Scalar } from "../protocol.js";
import { renderCallStatus, renderCardFrame, type StepContext, truncateText } from "./card.js";
import {
  type CardBox,
  layoutSlots,
  POINTER_PANELS,
  renderHeader,
  renderMissingSlot,
  renderSlotOutline,
  renderSlots,
  type Slots,
} from "./slots.js";

export function createStudentCard(step: StepContext, modelContext: RenderContext, box: CardBox) {
  const { playback, frame, previousFrame, failure, progress, messages, isCallEnd, argument } = step;
  const { operation, key } = frame;
  const isQueue = playback.challenge === "queue-push";
  // A value that is not in the stream is appended to it, since the views identify a value by its index there.
  const labels: (number | string)[] = [...playback.testCase.values];
  const values = new StreamLog([...labels]);
  const toTuple = (value: Scalar = null) => {
    if (value === null) return null;
    const label = typeof value === "string" ? truncateText(value, 5) : value;
    if (!labels.includes(label)) {
      labels.push(label);
      values.append(label);
    }
    return labels.indexOf(label);
  };
  const countSlots = ({ slots }: Frame) => (isQueue ? Math.max(1, slots.length) : playback.testCase.width);
  const slotCount = countSlots(frame);
  const [slots, previousSlots] = [frame, previousFrame].map((frame) =>
    layoutSlots(modelContext, box, countSlots(frame)),
  ) as [Slots, Slots];
  const accessedSlot = /read|write|move/.test(operation) ? (Number.isNaN(Number(key)) ? key : Number(key)) : undefined;
  const isWrite = accessedSlot !== undefined && operation !== "read";
  const isResized = slotCount !== countSlots(previousFrame);
  const fraction = ease(progress, 0, 0.9);

  // Each value that this operation put in a slot travels there from its previous slot, or else from above.
  const movingTiles: unknown[] = [];
  const renderTravel = (context: RenderContext, value: Scalar, slot: Scalar) => {
    const sourceSlot =
      operation === "write" ? -1 : previousFrame.slots.indexOf(value, operation === "move" ? Number(frame.source) : 0);
    const end = slots.getCenter(slot);
    const { x, y } = lerpPoint(
      sourceSlot < 0 ? { x: end.x, y: end.y - 44 } : previousSlots.getCenter(sourceSlot),
      end,
      fraction,
    );
    const arcHeight = sourceSlot < 0 ? 0 : Math.sin(fraction * Math.PI) * 16;
    movingTiles.push(
      renderMovingTile(context, {
        tuple: toTuple(value) as number,
        x,
        y: y - arcHeight,
        size: slots.size,
        opacity: sourceSlot < 0 ? fraction : 1,
      }),
    );
  };
  const context = {
    ...modelContext,
    snapshot: { ...modelContext.snapshot, values, slotCount, queue: false },
    progress,
  };
  const tuples = Array.from({ length: slotCount }, (_, slot) => {
    const [value = null, previousValue = null] = [frame.slots[slot], previousFrame.slots[slot]];
    if (fraction === 1 || value === null || !(isResized || value !== previousValue)) return toTuple(value);
    renderTravel(context, value, slot);
    return isResized ? null : toTuple(previousValue);
  });
  const hasValidHead = isIndex(frame.head, slotCount);
  const toState = ({ head, length }: Frame): WindowState => ({
    width: slotCount,
    slots: tuples,
    order: [],
    oldest: undefined,
    cost: frame,
    head: Number(isIndex(head, slotCount) ? head : frame.head),
    // The views underline `length` slots from slot 0, which is not where a queue starts.
    length: isQueue ? 0 : Math.max(0, Math.min(slotCount, Number(length) || 0)),
  });
  const change = {
    before: toState(previousFrame),
    after: toState(frame),
    advance: { type: "advance", head: 0, length: 0 } as const,
  };
  Object.assign(context.snapshot, { vector: change, circular: change });
  // The views advance their pointers from 0.55 to 0.85 of a step.
  const slotsContext = {
    ...context,
    progress: 0.55 + 0.3 * progress,
    panels: hasValidHead ? POINTER_PANELS : new Set<string>(),
  };
  const missingSlot = [accessedSlot, failure?.slot, frame.head].find(
    (index) => index !== undefined && !isIndex(index, slotCount),
  );
  const lastRead = playback.frames.findLast((other) => other.call === frame.call && other.operation === "read");
  const markedSlot = failure?.field === "result" && lastRead ? Number(lastRead.key) : failure?.slot;
  const outOfRangeSlot =
    missingSlot !== undefined ? missingSlot : isIndex(markedSlot, slotCount) ? undefined : markedSlot;
  const result =
    playback.challenge === "ring-get" && playback.hasTrace && isCallEnd && argument != null && operation === "return"
      ? frame.value
      : undefined;
  const render = (
    height: number,
  ) => svg`<g class="student">${renderCardFrame(box.width, height, messages.yours, color.ink)}
    ${renderHeader(step, context, box.width, frame, result, operation === "assign" ? key : undefined)}
    ${renderSlots(step, slotsContext, slots)}
    ${outOfRangeSlot === undefined ? nothing : renderMissingSlot(slots, outOfRangeSlot, outOfRangeSlot === accessedSlot ? frame.value : (frame.slots[Number(outOfRangeSlot)] ?? null), outOfRangeSlot === frame.head)}
    ${isIndex(accessedSlot, slotCount) ? renderSlotOutline(slots, accessedSlot, !isWrite ? color.ink : operation === "move" ? color.vector : color.enter) : nothing}
    ${isIndex(markedSlot, slotCount) ? renderSlotOutline(slots, markedSlot, color.error) : nothing}
    ${movingTiles}${renderCallStatus(step, height)}</g>`;
  return { height: slots.height, render };
}
