// Draws DGIM: each bucket's range on the stream, and below it the bucket's stored size and timestamp.

import { nothing, svg } from "lit";
import { formatCount } from "../../../draw/format.js";
import { clamp, lerp } from "../../../draw/motion.js";
import { color, getTupleColor } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import type { Entry } from "../trace.js";
import type { RenderContext } from "./context.js";
import { type AnimatedEntry, animateEntries, ORIGIN, renderBox, renderNote, renderNumber } from "./entries.js";
import { layOutRow } from "./row.js";
import { renderLink, type StreamLayout } from "./stream.js";
import type { StructureView } from "./structure.js";

const CHIP_HEIGHT = 58;

/** Buckets of equal size share a tint, so that three of one size are easy to spot. */
function getBucketTint({ amount }: Entry): string {
  return getTupleColor(Math.log2(amount));
}

/** The x range from a bucket's oldest 1 to its newest. DGIM does not store the oldest, so this scans the input. */
function getBucketRange(
  { trace }: RenderContext,
  streamLayout: StreamLayout,
  { tuple, amount }: Entry,
): [number, number] {
  let oldest = tuple;
  for (let ones = 1; ones < amount && oldest > streamLayout.first;) ones += trace.values.get(--oldest) as number;
  const halfWidth = streamLayout.pitch / 2 - Math.min(2.5, streamLayout.pitch / 8);
  return [
    clamp(streamLayout.getX(oldest) - halfWidth, 0, streamLayout.width),
    clamp(streamLayout.getX(tuple) + halfWidth, 0, streamLayout.width),
  ];
}

function renderBucketRanges(context: RenderContext, streamLayout: StreamLayout) {
  const { from, to, amount } = context;
  const renderRange = (entry: Entry, opacity: number) => {
    const [left, right] = getBucketRange(context, streamLayout, entry);
    return svg`<rect x=${left} y=${streamLayout.source.y - streamLayout.size / 2} width=${right - left} height=${streamLayout.size}
      rx=${Math.min(6, streamLayout.pitch / 4)} fill=${getBucketTint(entry)} opacity=${opacity} />`;
  };
  const includesEntry = (entries: Entry[], { tuple, amount }: Entry) =>
    entries.some((other) => other.tuple === tuple && other.amount === amount);
  return [
    from.filter((entry) => !includesEntry(to, entry)).map((entry) => renderRange(entry, 1 - amount)),
    to.map((entry) => renderRange(entry, includesEntry(from, entry) ? 1 : amount)),
  ];
}

function renderBucket(context: RenderContext, animatedEntry: AnimatedEntry, width: number) {
  const { amount, tuple } = animatedEntry.entry;
  // All buckets use the font size in which the newest timestamp fits.
  const size = Math.min(13, Math.floor((width - 3) / estimateTextWidth(context.messages.time(context.step), 1)));
  return svg`<g class="entry" transform="translate(${animatedEntry.x} ${animatedEntry.y})" opacity=${animatedEntry.opacity}>
    ${renderBox(ORIGIN, width, CHIP_HEIGHT, getBucketTint(animatedEntry.entry), animatedEntry.outlineColor)}
    ${renderNumber(context, { x: 0, y: -9 }, amount, [width], 24)}${renderLabel(0, 16, context.messages.time(tuple + 1), { size, anchor: "middle" })}</g>`;
}

export const bucketsView: StructureView = {
  heightRange: 0,
  height: 186,
  renderStreamBackground: renderBucketRanges,
  draw(context, box, streamLayout) {
    const { trace, messages, entries, operation, resultStep } = context;
    const centre = { x: box.width / 2, y: box.y + box.height * 0.7 - 52 };
    // Two buckets of each size, and a temporary third before a merge.
    const maxBucketCount = 2 * Math.floor(Math.log2(Math.max(1.5, trace.width / 3))) + 4;
    const minPitch = estimateTextWidth(messages.time(context.step), 10) + 10;
    const row = layOutRow(centre, box.width, maxBucketCount, minPitch, 68);
    const animatedEntries = animateEntries(context, row.layOutEntries, {
      source: streamLayout?.source,
      getExitPoint: (position, remaining) =>
        (operation?.action === "merge" && remaining.find(({ entry }) => entry.tuple > position.entry.tuple)) || {
          x: position.x - row.pitch,
          y: position.y,
        },
    });
    const links = animatedEntries.map(({ entry, x, y, opacity }) => {
      if (!streamLayout || y !== centre.y) return nothing;
      return renderLink(streamLayout, streamLayout.getX(entry.tuple), { x, y: y - CHIP_HEIGHT / 2 - 2 }, opacity);
    });
    const oldest = entries[0];
    const terms = row.layOutEntries(entries).map(({ entry, x, hidden }) => {
      if (hidden || operation) return nothing;
      const countedSize = entry === oldest ? Math.ceil(entry.amount / 2) : entry.amount;
      const y = centre.y + CHIP_HEIGHT / 2 + 19;
      return svg`${entry === oldest ? nothing : renderNote({ x: x - row.pitch / 2, y }, "+")}
        ${renderNumber(context, { x, y }, countedSize, [row.pitch - 13], 20, color.result)}
        ${countedSize < entry.amount ? renderNote({ x, y: y + 19 }, messages.half, color.result) : nothing}`;
    });
    const margin =
      centre.x - lerp(row.getHalfWidth(context.from.length), row.getHalfWidth(context.to.length), context.amount) - 6;
    const rowLabels = [messages.size, messages.newest, messages.countsAs].map((labelText, line) =>
      margin > 84 && !(operation && line === 2)
        ? renderLabel(margin, centre.y + ([-9, 16, 48][line] as number), labelText, {
            anchor: "end",
            fill: color.muted,
          })
        : nothing,
    );
    const exactCount = trace.getWindow(resultStep).reduce((ones, bit) => ones + bit, 0);
    const errorLabel = messages.estimateError(formatCount(exactCount), (trace.getResult(resultStep) ?? 0) - exactCount);
    return svg`${links}${row.renderOverflow(entries)}${terms}${animatedEntries.map((animatedEntry) => renderBucket(context, animatedEntry, row.pitch - 7))}
      ${entries.length === 0 ? renderNote(centre, messages.noBuckets) : rowLabels}
      ${resultStep > 0 ? renderLabel(centre.x, box.y + box.height - 12, errorLabel, { size: 14, anchor: "middle" }) : nothing}`;
  },
};
