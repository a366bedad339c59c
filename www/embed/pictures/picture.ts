// Shared by the exports: drawing a figure's steps as SVG, and rasterizing SVG.

import { getBackgroundColor, getSvgSize } from "../../draw/svg.js";
import { toSvgDataUrl } from "../../element/download.js";
import { waitForNextTask } from "../../tasks/slices.js";
import type { TaskOptions } from "../../tasks/worker.js";

/** Consecutive steps of a figure, each of which can be drawn at any `progress` of its animation. */
export interface FrameSequence {
  title: string;
  steps: readonly number[];
  draw(step: number, progress?: number): string;
  getLabel(step: number): string;
}

export interface Size {
  width: number;
  height: number;
}

/** The largest canvas area that every supported browser allows. */
const MAX_CANVAS_PIXELS = 2 ** 24;

export function parseSVG(svg: string): SVGSVGElement {
  return new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("svg") as SVGSVGElement;
}

/** Returns the smallest size that contains each of the SVG documents in `pictures`. */
export function getBoundingSize(pictures: readonly string[]): Size {
  const sizes = pictures.map(getSvgSize);
  return { width: sizes[0]?.width as number, height: Math.max(...sizes.map(({ height }) => height)) };
}

/** Returns `maxScale`, or less if `size` would then exceed `MAX_CANVAS_PIXELS`. */
export function limitScale(size: Size, maxScale: number): number {
  return Math.min(maxScale, Math.sqrt(MAX_CANVAS_PIXELS / (size.width * size.height)));
}

export const XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';

export function createSvgFile(svg: string): Blob {
  return new Blob([XML_DECLARATION, svg], { type: "image/svg+xml" });
}

/** Reports `progress`, waits for the next task, and throws if `signal` is aborted. */
export async function yieldToEventLoop({ signal, onProgress }: TaskOptions, progress: number): Promise<void> {
  onProgress?.(progress);
  await waitForNextTask();
  signal?.throwIfAborted();
}

/** Returns the SVG of each step in `sequence`, with its animation complete. */
export async function drawSteps(sequence: FrameSequence, taskOptions: TaskOptions): Promise<string[]> {
  const pictures = [];
  for (const step of sequence.steps) {
    pictures.push(sequence.draw(step));
    await yieldToEventLoop(taskOptions, pictures.length / sequence.steps.length);
  }
  return pictures;
}

/** Draws `svg` on a canvas of `size` times at most `maxScale`. Its background colour fills any uncovered area. */
export async function rasterizeSvg(svg: string, size: Size, maxScale: number): Promise<CanvasRenderingContext2D> {
  const scale = limitScale(size, maxScale);
  const [width, height] = [Math.floor(size.width * scale), Math.floor(size.height * scale)];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  // A canvas with an alpha channel disables subpixel antialiasing, whose colour fringes depend on the display.
  const context = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  const image = Object.assign(new Image(), { src: toSvgDataUrl(svg) });
  await image.decode();
  context.fillStyle = getBackgroundColor(svg);
  context.fillRect(0, 0, width, height);
  context.drawImage(image, 0, 0, image.width * scale, image.height * scale);
  return context;
}

/** Rasterizes at three times the size, for 4K projectors and print. */
export async function createPngFile(svg: string): Promise<Blob> {
  const { canvas } = await rasterizeSvg(svg, getSvgSize(svg), 3);
  return new Promise((resolve) => canvas.toBlob((file) => resolve(file as Blob)));
}

const COLOUR_ATTRIBUTE_PATTERN = / (fill|stroke)="rgb\((\d+), (\d+), (\d+)\)"/g;

/** Changes the colours themselves, since office programs and PDF converters drop or rasterise filters. */
export function toGreyscale(svg: string): string {
  return svg.replace(/<[^>]+>/g, (tag) =>
    tag.replace(COLOUR_ATTRIBUTE_PATTERN, (_, name, red, green, blue) => {
      const grey = Math.round(0.299 * red + 0.587 * green + 0.114 * blue);
      return ` ${name}="rgb(${grey}, ${grey}, ${grey})"`;
    }),
  );
}
