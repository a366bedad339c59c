import { applyPalette, GIFEncoder } from "gifenc";
import { clamp } from "../../draw/motion.js";
import { ANIMATION_DURATION_MS, STEP_PERIOD_MS } from "../../element/player.js";
import type { TaskOptions } from "../../tasks/worker.js";
import {
  drawSteps,
  type FrameSequence,
  getBoundingSize,
  rasterizeSvg,
  type Size,
  yieldToEventLoop,
} from "./picture.js";

const FRAME_DURATION_MS = 50;
const FRAMES_PER_STEP = ANIMATION_DURATION_MS / FRAME_DURATION_MS;
/** In pixels: enough to fill a slide. */
const OUTPUT_WIDTH = 1280;
/** The palette index for pixels that equal the previous frame's. Long runs of it compress well. */
const TRANSPARENT_INDEX = 255;
interface GifFrame {
  width: number;
  height: number;
  /** RGBA pixels. */
  data: Uint8Array | Uint8ClampedArray;
  delay: number;
}

/**
 * Lists the final frame of each of `steps`, after its animation if it follows the previous step. The last frame has a
 * double delay. Animations get fewer frames where the total would exceed `maxFrameCount`.
 */
export function listFrames(steps: readonly number[], maxFrameCount = Infinity) {
  const framesPerStep = clamp(Math.floor(maxFrameCount / steps.length), 1, FRAMES_PER_STEP);
  return steps.flatMap((step, index) => {
    const length = steps[index - 1] === step - 1 ? framesPerStep - 1 : 0;
    const animation = Array.from({ length }, (_, frame) => ({
      step,
      progress: (frame + 1) / framesPerStep,
      delay: ANIMATION_DURATION_MS / framesPerStep,
    }));
    return [
      ...animation,
      { step, progress: 1, delay: index === steps.length - 1 ? 2 * STEP_PERIOD_MS : STEP_PERIOD_MS },
    ];
  });
}

export function getGifScale({ width }: Size): number {
  return Math.min(2, OUTPUT_WIDTH / width);
}

function getChannels(pixel: number): number[] {
  return [pixel & 0xff, (pixel >> 8) & 0xff, (pixel >> 16) & 0xff];
}

/** Returns the start and end of each run of one colour among the pixels that differ from `previousPixels`. */
function findChangedRuns(pixels: Uint32Array, previousPixels: Uint32Array): number[] {
  const bounds = [];
  for (let offset = 0; offset < pixels.length; offset++) {
    const pixel = pixels[offset];
    if (pixel === previousPixels[offset]) continue;
    bounds.push(offset);
    while (pixels[offset + 1] === pixel) offset++;
    bounds.push(offset + 1);
  }
  return bounds;
}

/**
 * Encodes the pixels that differ from `previousPixels`. The palette has their most frequent colours exactly, since any
 * error in those would leave trails behind moving shapes.
 */
function encodeDeltaFrame(pixels: Uint32Array, previousPixels: Uint32Array = new Uint32Array(pixels.length)) {
  const bounds = findChangedRuns(pixels, previousPixels);
  const forEachRun = (callback: (colour: number, start: number, end: number) => void) => {
    for (let index = 0; index < bounds.length; index += 2) {
      const start = bounds[index] as number;
      callback(pixels[start] as number, start, bounds[index + 1] as number);
    }
  };
  const counts = new Map<number, number>();
  forEachRun((colour, start, end) => counts.set(colour, (counts.get(colour) ?? 0) + end - start));
  const colours = Uint32Array.from(
    [...counts].sort((a, b) => b[1] - a[1]),
    ([colour]) => colour,
  );
  const palette = Array.from(colours.subarray(0, TRANSPARENT_INDEX), getChannels);
  const nearestIndices = applyPalette(new Uint8Array(colours.buffer), palette);
  const paletteIndexByColour = new Map(
    Array.from(colours, (colour, rank) => [colour, rank < TRANSPARENT_INDEX ? rank : nearestIndices[rank]]),
  );
  const indices = new Uint8Array(pixels.length).fill(TRANSPARENT_INDEX);
  forEachRun((colour, start, end) => indices.fill(paletteIndexByColour.get(colour) as number, start, end));
  while (palette.length <= TRANSPARENT_INDEX) palette.push([0, 0, 0]);
  return { palette, indices };
}

export async function encodeGif(frames: AsyncIterable<GifFrame>): Promise<Uint8Array<ArrayBuffer>> {
  const encoder = GIFEncoder();
  let previousPixels: Uint32Array | undefined;
  for await (const { width, height, data, delay } of frames) {
    const pixels = new Uint32Array(data.buffer, data.byteOffset, width * height);
    const { palette, indices } = encodeDeltaFrame(pixels, previousPixels);
    const transparencyOptions = { transparent: !!previousPixels, transparentIndex: TRANSPARENT_INDEX, dispose: 1 };
    encoder.writeFrame(indices, width, height, { palette, delay, ...transparencyOptions });
    previousPixels = pixels;
  }
  encoder.finish();
  return encoder.bytes();
}

export async function createGifFile(sequence: FrameSequence, taskOptions: TaskOptions): Promise<Blob> {
  const size = getBoundingSize(await drawSteps(sequence, { signal: taskOptions.signal }));
  async function* rasterizeFrames() {
    const frames = listFrames(sequence.steps);
    for (const [index, { step, progress, delay }] of frames.entries()) {
      const context = await rasterizeSvg(sequence.draw(step, progress), size, getGifScale(size));
      const { width, height } = context.canvas;
      yield { width, height, data: context.getImageData(0, 0, width, height).data, delay };
      await yieldToEventLoop(taskOptions, (index + 1) / frames.length);
    }
  }
  return new Blob([await encodeGif(rasterizeFrames())], { type: "image/gif" });
}
