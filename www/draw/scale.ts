import { nice, ticks } from "d3-array";
import { type SVGTemplateResult, svg } from "lit";
import { formatNumber } from "./format.js";
import { color } from "./palette.js";
import { renderLabel } from "./text.js";

export type Interval = readonly [number, number];

/** Maps data to pixels. */
export interface Scale {
  (value: number): number;
  invert(position: number): number;
  domain: Interval;
  range: Interval;
}

/** An empty domain maps to the middle of the range. */
export function createLinearScale(domain: Interval, range: Interval): Scale {
  const mapInterval = ([a, b]: Interval, [c, d]: Interval, value: number) =>
    c + (a === b ? 0.5 : (value - a) / (b - a)) * (d - c);
  const invert = (position: number) => mapInterval(range, domain, position);
  return Object.assign((value: number) => mapInterval(domain, range, value), { invert, domain, range });
}

export function createLogScale(domain: Interval, range: Interval): Scale {
  const linear = createLinearScale([Math.log(domain[0]), Math.log(domain[1])], range);
  const invert = (position: number) => Math.exp(linear.invert(position));
  return Object.assign((value: number) => linear(Math.log(value)), { invert, domain, range });
}

/** Widens an interval to round ends. */
export function roundInterval([low, high]: Interval, count = 4): Interval {
  return nice(low, high, count);
}

/** Round values of a linear scale, about `spacing` pixels apart. */
export function computeTicks({ domain, range }: Scale, spacing = 70): number[] {
  return ticks(domain[0], domain[1], Math.max(1, Math.abs(range[1] - range[0]) / spacing));
}

type TickFormatter = (value: number) => string;

/** A line at `y` with labelled ticks in the 24 pixels under it. */
export function renderBottomAxis(
  x: Scale,
  y: number,
  values = computeTicks(x),
  format: TickFormatter = formatNumber,
  size = 12,
): SVGTemplateResult {
  const tickPath = values.map((value) => `M${x(value)} ${y}v4`).join("");
  return svg`<path d="M${x.range[0]} ${y}H${x.range[1]}${tickPath}" stroke=${color.line} fill="none" />
    ${values.map((value) => renderLabel(x(value), y + 15, format(value), { size, fill: color.muted, anchor: "middle" }))}`;
}

/** Grid lines from `left` to `right`, labelled on their left. */
export function renderLeftAxis(
  y: Scale,
  [left, right]: Interval,
  values = computeTicks(y, 40),
  format: TickFormatter = formatNumber,
  size = 12,
): SVGTemplateResult {
  const gridPath = values.map((value) => `M${left} ${y(value)}H${right}`).join("");
  return svg`<path d=${gridPath} stroke=${color.line} stroke-opacity="0.55" fill="none" />
    ${values.map((value) => renderLabel(left - 6, y(value), format(value), { size, fill: color.muted, anchor: "end" }))}`;
}

/** Path data through the points. */
export function buildPolylinePath(points: readonly Interval[]): string {
  return points.map(([x, y], index) => `${index ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
}
