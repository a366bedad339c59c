import { type SVGTemplateResult, svg } from "lit";

/** Draws `positions` as dots in one path, which renders much faster than one circle element per dot. */
export function renderDots(
  positions: readonly { x: number; y: number }[],
  fill: string,
  size: number,
): SVGTemplateResult {
  const pathSegments = positions.map(({ x, y }) => `M${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}h.01`);
  return svg`<path d=${pathSegments.join("")} stroke=${fill} stroke-width=${size} stroke-linecap="round" />`;
}
