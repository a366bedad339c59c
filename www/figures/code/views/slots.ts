// The layout and marks of a storage's card. The slots themselves are drawn by the views of the models figure.

import { nothing, svg } from "lit";
import { formatCount } from "../../../draw/format.js";
import { color } from "../../../draw/palette.js";
import { renderLabel } from "../../../draw/text.js";
import { renderBadge } from "../../models/views/marks.js";
import type { Point, RenderContext } from "../../models/views/render-context.js";
import { layoutRing, renderRing } from "../../models/views/ring.js";
import { layoutRow, renderRow } from "../../models/views/row.js";
import { computeTiming } from "../../models/views/timing.js";
import { isIndex } from "../compare.js";
import type { Frame, Scalar } from "../protocol.js";
import { getModel } from "../reference.js";
import { CARD_PADDING, renderVariables, type StepContext, truncateText } from "./card.js";

const HEADER_HEIGHT = 67;
const RING_RADIUS = 90;
/** The space at each end of a row for an index that is out of range. */
const OUT_OF_RANGE_MARGIN = 40;
export const POINTER_PANELS = new Set(["pointers"]);

export interface CardBox {
  width: number;
  hasRing: boolean;
}

/** Lays out `slotCount` slots as a ring or a row. */
export function layoutSlots(context: RenderContext, { width, hasRing }: CardBox, slotCount: number) {
  const sizedContext = { ...context, panels: POINTER_PANELS, snapshot: { ...context.snapshot, slotCount } };
  const center = { x: width / 2, y: HEADER_HEIGHT + RING_RADIUS + 6 };
  // Eight slots need the margin's space to stay on one line of a phone.
  const margin = CARD_PADDING + (slotCount === 7 || slotCount === 8 ? 16 : OUT_OF_RANGE_MARGIN);
  const ring = hasRing ? layoutRing(sizedContext, center, RING_RADIUS) : undefined;
  const row = layoutRow(sizedContext, slotCount, margin, HEADER_HEIGHT, width - 2 * margin);
  const slots = ring ?? row;
  const size = Math.min(slots.size, 60);
  return {
    ring,
    row,
    size,
    height: HEADER_HEIGHT + (ring ? 2 * RING_RADIUS + 36 : row.height + 6),
    /** An index that is out of range has a position beside the slots. */
    getCenter(index: Scalar): Point {
      if (isIndex(index, slotCount)) return slots.getCenter(index);
      const side = Number(index) < 0 ? -1 : 1;
      if (ring) return { x: center.x + side * (RING_RADIUS + 30), y: center.y + 40 };
      const { x, y } = row.getCenter(side < 0 ? 0 : slotCount - 1);
      return { x: x + side * (size / 2 + 23), y };
    },
  };
}
export type Slots = ReturnType<typeof layoutSlots>;

export function renderSlots({ playback }: StepContext, context: RenderContext, { ring, row }: Slots) {
  const model = getModel(playback.challenge);
  const time = computeTiming(context.snapshot[model], context.progress);
  return ring ? renderRing(context, ring, time) : renderRow(context, model, row, time);
}

export function renderSlotOutline(slots: Slots, slot: number, stroke: string) {
  const { x, y } = slots.getCenter(slot);
  const size = slots.size + (slots.ring ? -3 : 4);
  return svg`<rect class=${stroke === color.error ? "differs" : nothing} x=${x - size / 2} y=${y - size / 2} width=${size} height=${size}
    rx=${size * (slots.ring ? 0.5 : 0.2)} fill="none" stroke=${stroke} stroke-width="3" />`;
}

/** A dashed cell for an `index` that the array does not have. */
export function renderMissingSlot(slots: Slots, index: Scalar, value: Scalar, isHead: boolean) {
  const { x, y } = slots.getCenter(index);
  return svg`<rect x=${x - 16} y=${y - 16} width="32" height="32" rx="6" fill="none" stroke=${color.error} stroke-width="1.5" stroke-dasharray="4 3" />
    ${renderLabel(x, y, typeof value === "number" ? value : "?", { anchor: "middle", bold: true, fill: color.error })}
    ${renderLabel(x, y + 28, truncateText(index, 6), { anchor: "middle", fill: color.error })}
    ${isHead ? renderBadge({ x, y: y - 30 }, "head", color.error) : nothing}`;
}

export function renderHeader(
  step: StepContext,
  context: RenderContext,
  width: number,
  state: Pick<Frame, "head" | "length" | "width" | "writes" | "moves">,
  result: Scalar | undefined,
  changedName?: string,
) {
  const { failure, playback, messages } = step;
  const differingName = { range: "head", growth: "width" }[failure?.field as string] ?? failure?.field;
  const getStroke = (name: string) => (name === differingName ? color.error : name === changedName && color.ink);
  const createVariable = (name: "head" | "length" | "width", fill: string) => ({
    name,
    value: state[name],
    fill,
    stroke: getStroke(name),
  });
  const writesText = width < 300 ? "" : `${context.messages.writes} ${formatCount(state.writes)} · `;
  return svg`${
    playback.challenge === "ring-get"
      ? nothing
      : svg`<text x=${width - CARD_PADDING} y="26" text-anchor="end" font-size="13" fill=${color.muted}>${writesText}<tspan class="moves"
          font-weight="650" fill=${differingName === "moves" ? color.error : color.vector}>${`${context.messages.moves} ${formatCount(state.moves)}`}</tspan></text>`
  }
    ${renderVariables(CARD_PADDING, 47, [
      createVariable("head", color.enter),
      createVariable("length", color.window),
      result === undefined
        ? createVariable("width", color.muted)
        : { name: messages.returned, value: result, fill: color.result, stroke: getStroke("result") },
    ])}`;
}
