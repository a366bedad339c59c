// Draws the stream as it scrolls through the window. For the deque and the heaps, a tile's height shows its value.

import { extent, range } from "d3-array";
import { nothing, type SVGTemplateResult, svg } from "lit";
import { formatCount } from "../../../draw/format.js";
import { clamp, lerp } from "../../../draw/motion.js";
import { color, getTupleColor } from "../../../draw/palette.js";
import { createLinearScale } from "../../../draw/scale.js";
import { renderLabel } from "../../../draw/text.js";
import type { Point, RenderContext } from "./context.js";
import { renderNumber } from "./entries.js";

const MAX_PITCH = 46;
/** Below this spacing, values are drawn as lines without labels. */
const MIN_TILE_PITCH = 10;
const TITLE_HEIGHT = 22;
const INSET = 5;

/** The stream's geometry, which the structure views align their marks with. */
export interface StreamLayout {
  width: number;
  pitch: number;
  /** The height of the shortest tile. */
  size: number;
  /** The bounds of the window's outline. */
  left: number;
  right: number;
  top: number;
  bottom: number;
  /** The range of visible tuples. `end` is exclusive. */
  first: number;
  end: number;
  getX(tuple: number): number;
  /** The y coordinate of the top of the tile for `value`. */
  getY(value: number): number;
  /** The centre of the newest tuple's label. */
  source: Point;
}

/** `heightRange` is the height difference between the tiles of the largest and the smallest value. */
export function layOutStream(
  { trace, step, scrollProgress, minCellSize }: RenderContext,
  width: number,
  y: number,
  heightRange: number,
): StreamLayout {
  // DGIM's oldest bucket extends past the window's left edge, so it needs a wider margin.
  const leftMargin = trace.algorithm === "dgim" ? trace.width * (width < 420 ? 0.15 : 0.3) : trace.width / 12;
  const [slotsBefore, slotsAfter] = [Math.max(width < 420 ? 1 : 1.5, leftMargin), Math.max(1.5, trace.width / 12)];
  const pitch = Math.min(Math.max(MAX_PITCH, minCellSize + 6), width / (slotsBefore + trace.width + slotsAfter));
  const left = clamp(
    (width - trace.width * pitch) / 2,
    slotsBefore * pitch,
    width - (trace.width + slotsAfter) * pitch,
  );
  const right = left + trace.width * pitch;
  const size = clamp(pitch - 6, 26, 36);
  const baselineY = y + TITLE_HEIGHT + INSET + heightRange + size;
  const [pastCount, futureCount] = [Math.ceil(right / pitch) + 1, Math.ceil((width - right) / pitch)];
  // The scale covers the visible values. They are halved, so that the difference of two huge values cannot overflow.
  const getExtent = (step: number) =>
    extent(
      trace.values.slice(Math.max(0, step - pastCount), Math.max(step + futureCount, pastCount)),
      (value) => value / 2,
    );
  const [[previousLow = 0, previousHigh = 0], [low = 0, high = 0]] = [getExtent(step - 1), getExtent(step)];
  const scale = createLinearScale(
    [lerp(low, previousLow, 1 - scrollProgress), lerp(high, previousHigh, 1 - scrollProgress)],
    [0, heightRange],
  );
  const getX = (tuple: number) => right + (tuple - step + 1.5 - scrollProgress) * pitch;
  return {
    width,
    pitch,
    size,
    left,
    right,
    top: y + TITLE_HEIGHT,
    bottom: baselineY + INSET,
    first: Math.max(0, step - pastCount),
    end: Math.min(trace.values.length, step + futureCount),
    getX,
    getY: (value) => baselineY - size - clamp(scale(value / 2), 0, heightRange),
    source: { x: right - pitch / 2, y: baselineY - size / 2 },
  };
}

/** A tuple is stored in the structure (`kept`), in the window but not stored (`inside`), or `outside` the window. */
type TupleStatus = "kept" | "inside" | "outside";

function createStatusLookup({ trace, step, scrollProgress, entries }: RenderContext): (tuple: number) => TupleStatus {
  const end = scrollProgress < 0.5 ? step - 1 : step;
  const storedTuples = new Set(trace.algorithm === "dgim" ? [] : [step - 1, ...entries.map(({ tuple }) => tuple)]);
  return (tuple) =>
    tuple >= end || tuple < end - trace.width ? "outside" : storedTuples.has(tuple) ? "kept" : "inside";
}

function renderTiles(context: RenderContext, streamLayout: StreamLayout) {
  const { values, algorithm } = context.trace;
  const getStatus = createStatusLookup(context);
  const isBit = algorithm === "dgim";
  const tileWidth = streamLayout.pitch - clamp(streamLayout.pitch * 0.16, 2, 6);
  return range(streamLayout.first, streamLayout.end).map((tuple) => {
    const [x, value, status] = [streamLayout.getX(tuple), values.get(tuple) as number, getStatus(tuple)];
    const opacity = clamp((Math.min(x, streamLayout.width - x) - tileWidth / 2) / (streamLayout.pitch * 0.6), 0, 1);
    if (opacity === 0) return nothing;
    const foreground = (isBit ? value === 1 && tuple < context.step : status === "kept") ? color.ink : color.muted;
    const top = streamLayout.getY(value);
    const background = svg`<rect x=${x - tileWidth / 2} y=${top} width=${tileWidth} height=${streamLayout.bottom - INSET - top}
      rx=${tileWidth * 0.17} fill=${status === "kept" ? getTupleColor(tuple) : status === "inside" ? "none" : color.background}
      stroke=${status === "inside" ? color.muted : "none"} stroke-opacity="0.55" stroke-dasharray="3 3" />`;
    const number = renderNumber(
      context,
      { x, y: streamLayout.source.y },
      value,
      [isBit ? streamLayout.pitch * 0.66 : tileWidth, streamLayout.size],
      20,
      foreground,
    );
    return svg`<g opacity=${opacity}>${isBit ? nothing : background}${isBit || tileWidth >= 13 ? number : nothing}</g>`;
  });
}

/** Draws one path per status, so that the element count does not depend on the number of values. */
function renderStrokes(context: RenderContext, streamLayout: StreamLayout): SVGTemplateResult {
  const { values, algorithm } = context.trace;
  const getStatus = createStatusLookup(context);
  const paths = { kept: "", inside: "", outside: "" };
  for (const tuple of range(streamLayout.first, streamLayout.end, Math.ceil(1.5 / streamLayout.pitch))) {
    const [x, value] = [streamLayout.getX(tuple), values.get(tuple) as number];
    if (x < 0 || x > streamLayout.width || (algorithm === "dgim" && value === 0)) continue;
    paths[getStatus(tuple)] += `M${x.toFixed(1)} ${streamLayout.bottom - INSET}V${streamLayout.getY(value).toFixed(1)}`;
  }
  const renderPath = (path: string, foreground: string, opacity: number) =>
    svg`<path d=${path} stroke=${foreground} stroke-opacity=${opacity} stroke-width=${Math.max(1, streamLayout.pitch * 0.6)} />`;
  return svg`${renderPath(paths.outside, color.line, 1)}${renderPath(paths.inside, color.muted, 0.55)}${renderPath(paths.kept, color.ink, 0.75)}`;
}

export function renderStream(context: RenderContext, streamLayout: StreamLayout): SVGTemplateResult {
  const { left, right, top, bottom, width } = streamLayout;
  const { messages, trace } = context;
  return svg`<g class="stream" aria-hidden="true">${streamLayout.pitch < MIN_TILE_PITCH ? renderStrokes(context, streamLayout) : renderTiles(context, streamLayout)}</g>
    <rect x=${left} y=${top} width=${right - left} height=${bottom - top} rx="9" fill="none" stroke=${color.window} stroke-width="2" />
    ${renderLabel((left + right) / 2, top - 12, messages.window(formatCount(trace.width)), { anchor: "middle", bold: true, fill: color.window })}
    ${width < 360 ? nothing : renderLabel(width, top - 12, messages.stream, { anchor: "end", fill: color.muted })}`;
}

/** A horizontal line across the window at the height of the result. */
export function renderResultLine({ trace, resultStep }: RenderContext, streamLayout: StreamLayout) {
  const result = trace.getResult(resultStep);
  if (result === null) return nothing;
  return svg`<path d="M${streamLayout.left + 3} ${streamLayout.getY(result)}H${streamLayout.right - 3}" stroke=${color.result} stroke-width="2" stroke-dasharray="6 4" />`;
}

/** A curve from the tuple at `x` to its entry at `end`. */
export function renderLink(streamLayout: StreamLayout, x: number, end: Point, opacity: number): SVGTemplateResult {
  const [start, middle] = [streamLayout.bottom + 2, (streamLayout.bottom + end.y) / 2];
  return svg`<path d="M${x} ${start}C${x} ${middle} ${end.x} ${middle} ${end.x} ${end.y}" fill="none"
    stroke=${color.muted} stroke-opacity=${0.45 * opacity} stroke-width="1.5" />`;
}
