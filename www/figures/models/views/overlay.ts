// Overlays on the cards: the arriving tuple and the hovered slot's tooltip.

import { nothing, svg } from "lit";
import { clamp, lerp } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import type { Configuration } from "../../../lib/windows.js";
import type { Card } from "./layout.js";
import { formatTupleValue, lerpPoint, renderMovingTile } from "./marks.js";
import type { Point, RenderContext, SlotLayout } from "./render-context.js";
import { computeTiming } from "./timing.js";

/** The arriving tuple on its way from the stream, or from above where that is not shown. */
export function renderArrivingTuple(context: RenderContext, card: Card, source: Point | undefined) {
  const { snapshot, progress } = context;
  const { write } = snapshot[card.model];
  const time = computeTiming(snapshot[card.model], progress);
  if (!write || time.written || time.approach === 0) return nothing;
  const { getCenter, size } = (card.row ?? card.ring) as SlotLayout;
  const slot = getCenter(write.slot);
  // The tile is smaller while it waits, so that it does not cover the counters.
  const waitingSize = clamp(size, 24, context.minFontSize ? 44 : 32);
  const waitingPosition = { x: slot.x, y: slot.y - (size + waitingSize) / 2 - 3 };
  const position = lerpPoint(lerpPoint(source ?? waitingPosition, waitingPosition, time.approach), slot, time.drop);
  const side = lerp(waitingSize, size, time.drop);
  // The stroke distinguishes the tile from those under it.
  const tile = { tuple: write.value, ...position, size: side, opacity: source ? 1 : time.approach };
  return renderMovingTile(context, tile, source && color.enter);
}

/** A slot's configuration and what `f` makes of it, in symbols and in words. */
export function describeHoveredSlot({ snapshot, messages, hoverTarget }: RenderContext): string[] {
  if (!hoverTarget) return [];
  const { model, slot, transition } = hoverTarget;
  if (!transition)
    return [messages.slot(slot), slot === snapshot[model].after.head ? messages.emptyHead : messages.empty];
  const formatConfiguration = ({ length, head, slot }: Configuration) => `<${length}, ${head}, ${slot}>`;
  const { from, to, rule } = transition;
  const value = formatTupleValue(snapshot, snapshot[model].after.slots[slot] as number);
  return [
    `P(${slot}) = <length, head, i> = ${formatConfiguration(from)}`,
    `f(P(${slot})) = ${to ? formatConfiguration(to) : "nil"}`,
    messages[rule](value),
  ];
}

export function renderSlotTooltip(context: RenderContext, cards: Card[], width: number) {
  const { hoverTarget } = context;
  const slots = hoverTarget && cards.find(({ model }) => model === hoverTarget.model)?.[hoverTarget.shape];
  if (!slots) return nothing;
  const lines = describeHoveredSlot(context);
  const { x, y } = slots.getCenter(hoverTarget.slot);
  const widthInEm = Math.max(...lines.map((line) => estimateTextWidth(line, 1)));
  const size = Math.min(width < 400 ? 12 : 13, (width - 16) / widthInEm);
  const boxWidth = widthInEm * size + 16;
  const height = lines.length * 19 + 12;
  const left = clamp(x - boxWidth / 2, 0, width - boxWidth);
  const top = y - slots.size / 2 - 10 - height;
  const getLineStyle = (index: number) => ({ size, fill: color.background, bold: index === 1 });
  return svg`<g class="inspector" aria-hidden="true">
    <rect x=${left} y=${top} width=${boxWidth} height=${height} rx="8" fill=${color.ink} />
    <path d="M${x - 6} ${top + height - 1}l6 7l6 -7" fill=${color.ink} />
    ${lines.map((line, index) => renderLabel(left + boxWidth / 2, top + 15 + index * 19, line, { ...getLineStyle(index), anchor: "middle" }))}</g>`;
}
