// A pad that turns the pointer's positions into a stream. It draws their moving mean, and feeds a live figure.

import { mean } from "d3-array";
import { clamp } from "../../draw/motion.js";
import type { SlidingWindowElement } from "../../element/element.js";

/** As fractions of the pad's width and height. */
type Point = [x: number, y: number];

const TRAIL_LENGTH = 120;
const KEY_OFFSETS: Record<string, Point> = {
  ArrowLeft: [-0.03, 0],
  ArrowRight: [0.03, 0],
  ArrowUp: [0, -0.1],
  ArrowDown: [0, 0.1],
};

export function startPointerPad(pad: HTMLElement, figure: SlidingWindowElement): void {
  /** The newest points: enough for a window at each point of the trail, at every step that can be revisited. */
  const points: Point[] = [];
  const getWidth = () => Number(figure.windowWidth);

  function addPoint(x: number, y: number): void {
    const point: Point = [clamp(x, 0, 1), clamp(y, 0, 1)];
    points.push(point);
    points.splice(0, points.length - Number(figure.history) - TRAIL_LENGTH - getWidth());
    pad.classList.add("used");
    figure.push(Math.round(99 * point[0]));
    if (!figure.playing) figure.follow();
    drawTrails();
  }

  function drawTrails(): void {
    const { clientWidth, clientHeight } = pad;
    const end = Math.max(0, points.length - (figure.lastStep - figure.step));
    const start = Math.max(0, end - TRAIL_LENGTH);
    const getWindow = (windowEnd: number) => points.slice(Math.max(0, windowEnd - getWidth()), windowEnd);
    const toPixels = ([x, y]: Point) => [x * clientWidth, y * clientHeight];
    const trail = points.slice(start, end);
    const means = trail.map((_, offset) => {
      const window = getWindow(start + offset + 1);
      return toPixels([mean(window, ([x]) => x), mean(window, ([, y]) => y)] as Point);
    });
    const [cx = 0, cy = 0] = means.at(-1) ?? [];
    const dots = getWindow(end).map((point) => `M${toPixels(point)}h.01`);
    pad.querySelector(".raw")?.setAttribute("points", trail.map(toPixels).join(" "));
    pad.querySelector(".held")?.setAttribute("d", dots.join(""));
    pad.querySelector(".mean")?.setAttribute("points", means.join(" "));
    for (const [name, value] of Object.entries({ cx, cy, r: means.length > 0 ? 7 : 0 }))
      pad.querySelector("circle")?.setAttribute(name, String(value));
  }

  function handlePointer({ clientX, clientY }: PointerEvent): void {
    const { x, y, width, height } = pad.getBoundingClientRect();
    addPoint((clientX - x) / width, (clientY - y) / height);
  }

  pad.tabIndex = 0;
  pad.addEventListener("pointerdown", handlePointer);
  pad.addEventListener("pointermove", handlePointer);
  pad.addEventListener("keydown", (event) => {
    const offset = KEY_OFFSETS[event.key];
    if (!offset || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const [x, y] = points.at(-1) ?? [0.5, 0.5];
    addPoint(x + offset[0], y + offset[1]);
  });
  figure.addEventListener("step", drawTrails);
  new MutationObserver(drawTrails).observe(figure, { attributeFilter: ["window-width"] });
  new ResizeObserver(drawTrails).observe(pad);
}
