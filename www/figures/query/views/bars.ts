import { svg } from "lit";
import type { Drawing } from "../../../draw/drawing.js";
import { formatCompact, formatRounded } from "../../../draw/format.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import { ValueFormatter } from "../../../draw/value.js";
import type { Histogram, Value } from "../../../lib/engine/types.js";
import type { ColumnDescription } from "../../../lib/language/types.js";
import { getValueFontSize } from "../axis.js";
import { formatValue } from "../format.js";
import type { RenderContext } from "../render-context.js";
import { renderCell } from "./cell.js";

const BASELINE_Y = 94;
const MAX_BINS = 100;

type Bounds = NonNullable<ColumnDescription["histogram"]>;

interface Bar {
  /** A frequency table's value, or the text of a bin's left edge. */
  name: Value;
  count: number;
  /** Whether the bar is a histogram bin, which is labelled at its left edge. */
  isBin?: boolean;
  tint?: string | undefined;
}

function getHistogramBars({ counts, below, above }: Histogram, { low, high }: Bounds): Bar[] {
  const binsPerBar = Math.ceil(counts.length / MAX_BINS);
  const formatBinEdge = (bin: number) =>
    formatRounded(Number((low + ((high - low) * bin) / counts.length).toPrecision(15)), 12);
  const bins: Bar[] = [];
  counts.forEach((count, bin) => {
    if (bin % binsPerBar === 0) bins.push({ name: formatBinEdge(bin), count: 0, isBin: true });
    (bins.at(-1) as Bar).count += count;
  });
  const outOfRangeColor = color.line;
  return [
    { name: "", count: below, tint: outOfRangeColor },
    ...bins,
    { name: formatBinEdge(counts.length), count: above, isBin: true, tint: outOfRangeColor },
  ];
}

/** A histogram, with grey underflow and overflow bars, or the most frequent values of a frequency table. */
export function renderBarChart(
  { execution, view, messages }: RenderContext,
  width: number,
  value: Value | undefined,
  maxCount: number,
  bounds: Bounds | null | undefined,
): Drawing {
  let bars: Bar[] = [];
  let hiddenCount = 0;
  if (value instanceof Map) {
    const mostFrequent = [...value].sort((a, b) => b[1] - a[1]).slice(0, width / 26);
    hiddenCount = value.size - mostFrequent.length;
    bars = mostFrequent
      .sort(([a], [b]) => ((a ?? "") < (b ?? "") ? -1 : 1))
      .map(([key, count]) => ({
        name: key,
        count,
        tint: execution.labels.getKeyTint(formatValue(key)),
      }));
  } else if (value && bounds) bars = getHistogramBars(value as Histogram, bounds);
  const pitch = Math.min(width / bars.length, value instanceof Map ? 56 : width);
  const size = getValueFontSize(view);
  const scaleMax = Math.max(maxCount, ...bars.map(({ count }) => count));
  const labelInterval = Math.ceil(
    Math.max(...bars.map(({ name, isBin }) => (isBin ? estimateTextWidth(name as string) + 6 : 1))) / pitch,
  );
  const formatter = new ValueFormatter(bars.map(({ name }) => name));
  const barElements = bars.map(({ name, count, isBin, tint }, index) => {
    const [x, height, gap] = [
      index * pitch,
      (count / scaleMax) * (BASELINE_Y - size - 9),
      pitch / (value instanceof Map ? 8 : 30),
    ];
    return svg`<g class="bar"><rect x=${x + gap} y=${BASELINE_Y - height} width=${pitch - 2 * gap} height=${height} rx="2"
        fill=${tint ?? color.result} fill-opacity=${tint ? 1 : 0.8} stroke=${tint ? color.muted : color.result} stroke-width=${Math.min(1, pitch / 10)} />
      ${renderLabel(x + pitch / 2, BASELINE_Y - height - size / 2 - 3, count && pitch > estimateTextWidth(formatCompact(scaleMax), size) + 4 ? formatCompact(count) : "", { size, bold: true, anchor: "middle" })}
      ${renderCell(x + (isBin ? 0 : pitch / 2), BASELINE_Y + 12, (index - 1) % labelInterval ? "" : name, formatter, { width: isBin ? width : pitch - 2, size: 13, anchor: "middle", fill: color.muted })}</g>`;
  });
  return {
    height: BASELINE_Y + 20,
    body: svg`${barElements}<path d="M0 ${BASELINE_Y}H${width}" stroke=${color.line} />
      ${renderLabel(width, 6, hiddenCount ? messages.more(String(hiddenCount)) : "", { anchor: "end", fill: color.muted })}`,
  };
}
