// Line styles and the legend, shared by the chart and the overview.

import { nothing, type SVGTemplateResult, svg } from "lit";
import type { Drawing } from "../../../draw/drawing.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import type { QueryExecution } from "../execution.js";
import { truncateText } from "../format.js";

/** Dash patterns keep lines distinguishable in greyscale. */
const DASH_PATTERNS = [undefined, "7 4", "2 4", "9 4 2 4"];
const LINE_HEIGHT = 20;

export interface LineStyle {
  stroke: string;
  /** The colour of the group key, drawn as a wide stroke under the line. */
  tint?: string | undefined;
  dash?: string | undefined;
  width: number;
  /** If true, the line is drawn in `tint` with a dark outline, for contrast against grey. */
  hasOutline?: boolean;
}

/** The style of line `index` of a chart. A known group `key` determines the tint and, unless `hasColumns`, the dash. */
export function getLineStyle({ labels }: QueryExecution, index: number, key = "", hasColumns = false): LineStyle {
  const tint = labels.getKeyTint(key);
  const dash = DASH_PATTERNS[(hasColumns ? index : (labels.getKeyIndex(key) ?? index)) % DASH_PATTERNS.length];
  return tint
    ? { stroke: color.muted, tint, dash, width: 1.25 }
    : { stroke: index % 2 ? color.ink : color.result, dash, width: 2 };
}

export function renderLine(d: string, { stroke, tint, dash, width, hasOutline }: LineStyle): SVGTemplateResult {
  if (tint && hasOutline) {
    return svg`${renderLine(d, { stroke: color.ink, width: width + 1.75 })}${renderLine(d, { stroke: tint, width })}`;
  }
  return svg`${tint ? svg`<path d=${d} fill="none" stroke=${tint} stroke-width="6" stroke-linejoin="round" />` : nothing}
    <path d=${d} fill="none" stroke=${stroke} stroke-width=${width} stroke-dasharray=${dash ?? nothing} stroke-linejoin="round" />`;
}

export interface LegendEntry {
  name: string;
  lineStyle?: LineStyle | undefined;
  fill?: string;
}

function measureEntry({ name, lineStyle }: LegendEntry, width: number): number {
  return (lineStyle ? 26 : 0) + estimateTextWidth(truncateText(name, Math.min(260, width - 30))) * 1.05;
}

/** The number of lines that `entries` wrap to, at most three. */
export function countLegendLines(width: number, entries: LegendEntry[]): number {
  let [x, lineCount] = [0, 1];
  for (const entry of entries) {
    if (x > 0 && x + measureEntry(entry, width) > width) [x, lineCount] = [0, lineCount + 1];
    x += measureEntry(entry, width) + 16;
  }
  return Math.min(lineCount, 3);
}

/** Draws `entries` on `lineCount` lines. Entries that do not fit are added to `hiddenCount` and shown as a count. */
export function renderLegend(
  width: number,
  entries: LegendEntry[],
  lineCount: number,
  formatMoreLabel: (count: string) => string,
  hiddenCount = 0,
): Drawing {
  const isTruncated = hiddenCount > 0 || countLegendLines(width, entries) > lineCount || lineCount === 3;
  let [x, row] = [0, 0];
  const entryElements = entries.flatMap(({ name, lineStyle, fill }, index) => {
    const [fittedName, indent] = [truncateText(name, Math.min(260, width - 30)), lineStyle ? 26 : 0];
    const entryWidth = measureEntry({ name, lineStyle }, width);
    const reservedWidth =
      isTruncated && row >= lineCount - 1 && (hiddenCount > 0 || index < entries.length - 1) ? 70 : 0;
    if (x > 0 && x + entryWidth + reservedWidth > width) [x, row] = [0, row + 1];
    if (row >= lineCount) return [];
    const [left, y] = [x, 8 + row * LINE_HEIGHT];
    x += entryWidth + 16;
    return svg`${lineStyle ? renderLine(`M${left} ${y}h20`, lineStyle) : nothing}${renderLabel(left + indent, y, fittedName, { bold: !!fill, fill: fill ?? color.muted })}`;
  });
  const left = hiddenCount + entries.length - entryElements.length;
  const overflowLabel =
    left > 0
      ? renderLabel(width, 8 + (lineCount - 1) * LINE_HEIGHT, formatMoreLabel(String(left)), {
          anchor: "end",
          fill: color.muted,
        })
      : nothing;
  return { height: lineCount * LINE_HEIGHT - 2, body: svg`<g class="legend">${entryElements}${overflowLabel}</g>` };
}
