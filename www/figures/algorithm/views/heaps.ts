// Draws the two heaps sideways with their roots adjacent, so that values increase to the right and the median is
// central.

import { range } from "d3-array";
import { nothing, svg } from "lit";
import { formatCount } from "../../../draw/format.js";
import { color } from "../../../draw/palette.js";
import { renderLabel } from "../../../draw/text.js";
import type { Entry } from "../trace.js";
import { animateEntries, type EntryPosition, filterByPart, renderBox, renderNote, renderTile } from "./entries.js";
import { renderResultLine } from "./stream.js";
import type { StructureView } from "./structure.js";

const [LOW, HIGH, IN_TRANSIT] = [0, 1, 2] as const;
const MAX_LEVELS = 4;
const BOTTOM_MARGIN = 22;

function getLevel(index: number): number {
  return 31 - Math.clz32(index + 1);
}

export const heapsView: StructureView = {
  heightRange: 34,
  height: 168,
  renderStreamOverlay: renderResultLine,
  draw(context, box, streamLayout) {
    const { trace, messages, entries, operation } = context;
    const sizes = [Math.ceil(trace.width / 2), Math.floor(trace.width / 2)] as const;
    // While the window fills, a heap briefly holds one extra entry before rebalancing.
    const levelCount = Math.min(getLevel(sizes[HIGH]) + 1, MAX_LEVELS);
    const visibleNodeCount = 2 ** levelCount - 1;
    const [top, treeHeight] = [box.y + 12, box.height - BOTTOM_MARGIN - 12];
    const centre = { x: box.width / 2, y: top + treeHeight / 2 };
    const pitch = Math.min(92, (box.width - 12) / (2 * levelCount - 0.4));
    const [width, height] = [Math.min(52, pitch * 0.72), Math.min(40, treeHeight / 2 ** (levelCount - 1) - 3)];
    const getNodePosition = (side: number, index: number) => {
      const level = getLevel(index);
      const direction = side === LOW ? -1 : 1;
      const offsetRatio = 0.5 - (index + 1.5 - 2 ** level) / 2 ** level;
      return {
        x: centre.x + direction * (width / 2 + 8 + level * pitch),
        y: centre.y + direction * offsetRatio * treeHeight,
      };
    };
    const layOutEntries = (allEntries: Entry[]): EntryPosition[] => [
      ...[LOW, HIGH].flatMap((side) =>
        filterByPart(allEntries, side).map((entry, index) => {
          let ancestor = index;
          while (ancestor >= visibleNodeCount) ancestor = (ancestor - 1) >> 1;
          return { entry, ...getNodePosition(side, ancestor), hidden: index >= visibleNodeCount };
        }),
      ),
      ...filterByPart(allEntries, IN_TRANSIT).map((entry) => ({ entry, x: centre.x, y: top + height / 2 })),
    ];
    const animatedEntries = animateEntries(context, layOutEntries, {
      source: streamLayout?.source,
      getExitPoint: ({ x, y }) => ({ x, y: y + 30 }),
      // Curve the paths, so that two swapped entries do not overlap.
      getControlPoint: (a, b) => {
        const curvature = 44 / Math.hypot(b.x - a.x, b.y - a.y);
        return { x: (a.x + b.x) / 2 - (b.y - a.y) * curvature, y: (a.y + b.y) / 2 + (b.x - a.x) * curvature };
      },
    });
    const counts = [filterByPart(entries, LOW).length, filterByPart(entries, HIGH).length] as const;
    const renderTree = (side: 0 | 1) => {
      const indices = range(Math.min(visibleNodeCount, Math.max(sizes[side], counts[side])));
      const edges = indices.slice(1).map((index) => {
        const [child, parent] = [getNodePosition(side, index), getNodePosition(side, (index - 1) >> 1)];
        const controlX = (child.x + parent.x) / 2;
        return `M${child.x} ${child.y}C${controlX} ${child.y} ${controlX} ${parent.y} ${parent.x} ${parent.y}`;
      });
      const hiddenCount = counts[side] - visibleNodeCount;
      const name =
        messages.heaps[side](box.width >= 440 && hiddenCount <= 0) +
        (hiddenCount > 0 ? ` +${formatCount(hiddenCount)}` : "");
      const x = centre.x + (side === LOW ? -1 : 1) * Math.max(box.width / 4, 60);
      return svg`<path d=${edges.join("")} fill="none" stroke=${color.muted} stroke-opacity="0.6" stroke-width="1.5" />
        ${indices.map((index) => renderBox(getNodePosition(side, index), width, height, color.background))}
        ${renderNote({ x, y: box.y + box.height - 10 }, name)}`;
    };
    // The median is the root of the low heap, or the mean of the two roots.
    const [firstRootX, lastRootX] = [
      getNodePosition(LOW, 0).x,
      getNodePosition(counts[LOW] === counts[HIGH] ? HIGH : LOW, 0).x,
    ];
    const middle = { x: (firstRootX + lastRootX) / 2, y: centre.y };
    const median = svg`${renderBox(middle, lastRootX - firstRootX + width + 11, height + 11, "none", color.result)}
      ${renderLabel(middle.x + (firstRootX === lastRootX ? Math.max(0, 56 - width) / 2 + 4 : 0), centre.y + height / 2 + 18, messages.results["two-heaps"], { anchor: "middle", bold: true, fill: color.result })}`;
    return svg`${renderTree(0)}${renderTree(1)}${counts[LOW] > 0 && !operation ? median : nothing}
      ${animatedEntries.map((animatedEntry) => renderTile(context, animatedEntry, width, height))}`;
  },
};
