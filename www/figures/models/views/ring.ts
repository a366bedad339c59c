// The circular model's slots, bent round. The seam is at the bottom, so links from the flat array never cross.

import { range } from "d3-array";
import { nothing, type SVGTemplateResult, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import { lerp } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import { renderLabel } from "../../../draw/text.js";
import {
  computeColorRuns,
  lerpPoint,
  renderArrowhead,
  renderBadge,
  renderCached,
  renderSecondaryLabel,
  renderValueLabel,
} from "./marks.js";
import { MAX_CELLS, type Point, type RenderContext, type SlotLayout, type WindowState } from "./render-context.js";
import type { Row } from "./row.js";
import type { Timing } from "./timing.js";

/** Above this slot count, values, indices and links are omitted. */
const MAX_LABELLED_SLOTS = 16;

export interface Ring extends SlotLayout {
  center: Point;
  outerRadius: number;
  innerRadius: number;
  /** Whether the oldest tuple's marker has a label. */
  hasOldestLabel: boolean;
  /** A point at `radius`, where slot `i` runs from position `i` to `i + 1`. */
  getPoint(position: number, radius: number): Point;
}

export function layoutRing(
  { snapshot: { slotCount }, minFontSize }: RenderContext,
  center: Point,
  outerRadius: number,
  hasOldestLabel = false,
): Ring {
  const innerRadius = Math.round(outerRadius * (minFontSize ? 0.58 : 0.61));
  const getPoint = (position: number, radius: number) => {
    const angle = (2 * Math.PI * position) / slotCount;
    return { x: center.x - radius * Math.sin(angle), y: center.y + radius * Math.cos(angle) };
  };
  return {
    size: outerRadius - innerRadius,
    outline: `M${center.x} ${center.y + outerRadius}a${outerRadius} ${outerRadius} 0 1 1 0.01 0z`,
    center,
    outerRadius,
    innerRadius,
    hasOldestLabel,
    getPoint,
    getCenter: (slot) => getPoint(slot + 0.5, (outerRadius + innerRadius) / 2),
    findSlot: (point) => {
      const turns = Math.atan2(center.x - point.x, point.y - center.y) / (2 * Math.PI);
      return Math.floor(((turns + 1) % 1) * slotCount);
    },
  };
}

function formatPoint({ x, y }: Point): string {
  return `${x.toFixed(1)} ${y.toFixed(1)}`;
}

/** From the path's present point, in two halves, since one arc command cannot draw a whole circle. */
function buildArcPath(ring: Ring, from: number, to: number, radius: number): string {
  const buildHalfArc = (position: number) =>
    `A${radius} ${radius} 0 0 ${+(to > from)} ${formatPoint(ring.getPoint(position, radius))}`;
  return buildHalfArc((from + to) / 2) + buildHalfArc(to);
}

function buildSectorPath(ring: Ring, from: number, to: number): string {
  const { outerRadius, innerRadius, getPoint } = ring;
  return `M${formatPoint(getPoint(from, outerRadius))}${buildArcPath(ring, from, to, outerRadius)}L${formatPoint(getPoint(to, innerRadius))}${buildArcPath(ring, to, from, innerRadius)}z`;
}

/** The stored tuples, with one path for each tint, the gaps between slots, and the values. */
function renderRingContents(context: RenderContext, ring: Ring, slots: WindowState["slots"]): SVGTemplateResult {
  const { snapshot } = context;
  const paths = new Map<string, string>();
  for (const { from, to, fill } of computeColorRuns(snapshot, slots))
    paths.set(fill, (paths.get(fill) ?? "") + buildSectorPath(ring, from, to));
  const edges = snapshot.slotCount > MAX_CELLS ? [] : range(slots.length);
  const gaps = edges.map(
    (edge) =>
      `M${formatPoint(ring.getPoint(edge, ring.innerRadius))}L${formatPoint(ring.getPoint(edge, ring.outerRadius))}`,
  );
  const size = Math.min(
    ring.size + (context.minFontSize ? 7 : 5),
    (Math.PI * (ring.outerRadius + ring.innerRadius)) / snapshot.slotCount,
  );
  const renderValue = (tuple: number | null, slot: number) =>
    tuple === null
      ? nothing
      : renderValueLabel(context, tuple, ring.getPoint(slot + 0.5, ring.innerRadius + ring.size / 2), size);
  return svg`${[...paths].map(([fill, outline]) => svg`<path d=${outline} fill=${fill} />`)}
    <path d=${gaps.join("")} stroke=${color.surface} stroke-width=${snapshot.slotCount > MAX_LABELLED_SLOTS ? 1.5 : 3} />
    ${snapshot.slotCount > MAX_LABELLED_SLOTS ? nothing : slots.map(renderValue)}`;
}

/** Lines that tie each slot of the flat array to the same slot of the ring. */
export function renderLinks(
  { snapshot, hoverTarget }: RenderContext,
  row: Row,
  ring: Ring,
  time: Timing,
): SVGTemplateResult {
  const buildLinkPath = (slot: number) => {
    const { x, y } = row.getCenter(slot);
    const start = { x, y: y + row.size / 2 + (row.hasIndexLabels ? 23 : 6) };
    const end = ring.getPoint(slot + 0.5, ring.outerRadius + 2);
    // 0 at the top of the ring and 1 at the bottom. The lower a slot, the wider its link swings.
    const depth = Math.abs((2 * slot + 1) / snapshot.slotCount - 1);
    const side = Math.sign(end.x - ring.center.x) || 1;
    const clearanceX =
      ring.center.x + side * Math.max(side * (x - ring.center.x), (ring.outerRadius + 70) * Math.sqrt(depth));
    const controlPoint = lerpPoint(
      { x: end.x, y: (start.y + end.y) / 2 },
      { x: clearanceX, y: end.y + 44 * depth ** 3 },
      Math.min(1, 2 * depth) ** 2,
    );
    return `M${formatPoint(start)}C${formatPoint({ x: depth > 0.4 ? clearanceX : x, y: lerp(start.y, end.y, 0.55) })} ${formatPoint(controlPoint)} ${formatPoint(end)}`;
  };
  const activeSlot =
    hoverTarget?.model === "circular" ? hoverTarget.slot : time.written ? snapshot.circular.write?.slot : undefined;
  const linkedSlots = snapshot.slotCount <= MAX_LABELLED_SLOTS && row.hasIndexLabels ? range(snapshot.slotCount) : [];
  // From a row that wraps, a link would cross other slots.
  const hasActiveLink = activeSlot !== undefined && row.columns === snapshot.slotCount;
  return svg`<path d=${linkedSlots.map(buildLinkPath).join("")} fill="none" stroke=${color.line} stroke-width="1.3" />
    <path d=${hasActiveLink ? buildLinkPath(activeSlot) : ""} fill="none" stroke-width="1.8"
      stroke=${hoverTarget?.model === "circular" ? color.ink : color.enter} />`;
}

function renderPointers(context: RenderContext, ring: Ring, { advance, grown }: Timing): SVGTemplateResult {
  const { snapshot, isComparison, messages } = context;
  const { before, after, grow } = snapshot.circular;
  const { slotCount, queue } = snapshot;
  // A pointer only ever turns forwards, except while it goes round with the tuples of a ring that doubles.
  const interpolatePosition = (from: number, to: number) => lerp(from, to < from ? to + slotCount : to, advance) + 0.5;
  const toDegrees = (position: number) => (360 * position) / slotCount;
  const first = before.oldest ?? before.head;
  const head = grow
    ? lerp(2 * (first + grow.count) + 0.5, grow.count, grown) + interpolatePosition(grow.count, after.head) - grow.count
    : interpolatePosition(before.head, after.head);
  const oldest = grow ? lerp(2 * first + 1, 0.5, grown) : interpolatePosition(first, after.oldest ?? after.head);
  const start = grow ? lerp(2 * first, 0, grown) : queue ? oldest - 0.5 : 0;
  const length = lerp(before.length, after.length, advance) * (2 - grown);
  const tipRadius =
    ring.innerRadius - (slotCount > MAX_LABELLED_SLOTS || isComparison ? 8 : context.minFontSize ? 18 : 21);
  const labelPosition = ring.getPoint(oldest, ring.outerRadius + 22);
  const size = Math.max(12, context.minFontSize, Math.round(ring.innerRadius / 5.5));
  return svg`${isComparison ? nothing : svg`<path d="M${formatPoint(ring.getPoint(start, ring.innerRadius - 4))}${buildArcPath(ring, start, start + length, ring.innerRadius - 4)}" fill="none" stroke=${color.window} stroke-width="2.5" />`}
    <path d="M${formatPoint(ring.center)}L${formatPoint(ring.getPoint(head, tipRadius - 6))}" stroke=${color.enter} stroke-width="3" />
    ${renderArrowhead(ring.getPoint(head, tipRadius), toDegrees(head), color.enter)}
    <circle cx=${ring.center.x} cy=${ring.center.y} r=${size * (context.minFontSize ? 1.5 : 1.6)} fill=${color.enter} />
    ${renderLabel(ring.center.x, ring.center.y, "head", { size, anchor: "middle", bold: true, fill: color.background })}
    ${
      isComparison || (advance < 0.5 ? before : after).oldest === undefined
        ? nothing
        : svg`${renderArrowhead(ring.getPoint(oldest, ring.outerRadius + 2), toDegrees(oldest) + 180, color.leave)}
          ${ring.hasOldestLabel ? renderBadge({ x: labelPosition.x + (labelPosition.x - ring.center.x) * 0.13, y: labelPosition.y }, messages.oldest, color.leave) : nothing}`
    }`;
}

/** As a full ring doubles, its tuples turn until the oldest is in slot 0, and close up into half of it. */
function renderGrowingRing(context: RenderContext, ring: Ring, grown: number): SVGTemplateResult {
  const { order, oldest = 0 } = context.snapshot.circular.before;
  const getPoint = (position: number, radius: number) =>
    ring.getPoint(lerp(2 * (oldest + position), position, grown), radius);
  return renderRingContents(context, { ...ring, getPoint }, order);
}

export function renderRing(context: RenderContext, ring: Ring, time: Timing): SVGTemplateResult {
  const { snapshot, hoverTarget, panels, isComparison, minFontSize } = context;
  const { before, after, evict, write, grow } = snapshot.circular;
  const { slots } = time.written ? after : before;
  const hasIndexLabels = !isComparison && snapshot.slotCount <= MAX_LABELLED_SLOTS && time.grown === 1;
  const renderIndexLabel = (slot: number) => {
    const { x, y } = ring.getPoint(slot + 0.5, ring.innerRadius - (minFontSize ? 12 : 14));
    return renderSecondaryLabel(context, x, y, slot, 11, "middle");
  };
  const renderSlotOutline = (slot: number, stroke: string) =>
    svg`<path d=${buildSectorPath(ring, slot, slot + 1)} fill="none" stroke=${stroke} stroke-width="2.5" stroke-linejoin="round" />`;
  return svg`<g class="ring" aria-hidden="true">
    <circle cx=${ring.center.x} cy=${ring.center.y} r=${ring.innerRadius + ring.size / 2} fill="none" stroke=${color.background} stroke-width=${ring.size} />
    ${grow && !time.written ? renderGrowingRing(context, ring, time.grown) : guard([slots, ring.outline, minFontSize, isComparison], () => renderRingContents(context, ring, slots))}
    ${evict && !time.written ? svg`<path d=${buildSectorPath(ring, evict.slot, evict.slot + 1)} fill=${color.background} fill-opacity=${time.evict} />` : nothing}
    ${guard([hasIndexLabels, snapshot.slotCount, ring.outline, minFontSize], () => range(hasIndexLabels ? snapshot.slotCount : 0).map(renderIndexLabel))}
    ${write && time.written ? renderSlotOutline(write.slot, color.enter) : nothing}
    ${isComparison || panels.has("pointers") ? renderCached(context, [ring.outline, time.advance, time.grown], () => renderPointers(context, ring, time)) : nothing}
    ${hoverTarget?.model === "circular" ? renderSlotOutline(hoverTarget.slot, color.ink) : nothing}
    </g>${renderCached(context, [ring.outline], () => context.renderHitArea?.("circular", "ring", ring))}`;
}
