import { nothing, svg } from "lit";
import type { Drawing } from "../../../draw/drawing.js";
import { color } from "../../../draw/palette.js";
import { renderLabel } from "../../../draw/text.js";
import type { LineMarker } from "../editor.js";
import { truncateText } from "./card.js";

const MAX_LINE_COUNT = 60;
const MAX_LINE_LENGTH = 120;
/** In em. A Chinese character takes two columns. */
const COLUMN_WIDTH = 0.61;

/** The code as SVG, which replaces the editor in an export. The font shrinks until the longest line fits `width`. */
export function renderListing(code: string, marker: LineMarker | undefined, width: number): Drawing {
  const lines = code
    .trimEnd()
    .replaceAll("\t", "  ")
    .split("\n", MAX_LINE_COUNT)
    .map((line) => truncateText(line, MAX_LINE_LENGTH));
  const columnCount = 4 + Math.max(...lines.map((line) => line.replace(/[\u2e80-\uffff]/g, "  ").length));
  const size = Math.min(14, width / (columnCount * COLUMN_WIDTH));
  const [lineHeight, columnWidth] = [1.5 * size, COLUMN_WIDTH * size];
  const renderLine = (line: string, index: number) => {
    const y = (index + 0.5) * lineHeight;
    return svg`${index + 1 === marker?.line ? svg`<rect y=${index * lineHeight} width=${width} height=${lineHeight} fill=${marker.isError ? color.error : color.window} fill-opacity="0.14" />` : nothing}
      ${renderLabel(2.5 * columnWidth, y, index + 1, { size, anchor: "end", fill: color.muted })}
      ${renderLabel((4 + line.search(/\S|$/)) * columnWidth, y, line.trim(), { size, mono: true })}`;
  };
  return { height: lines.length * lineHeight, body: svg`${lines.map(renderLine)}` };
}
