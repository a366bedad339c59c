// The output formats of `render`. Each imports its libraries on use.

import { availableParallelism } from "node:os";
import { getBackgroundColor } from "../draw/svg.js";
import { getBoundingSize, XML_DECLARATION } from "../embed/pictures/picture.js";
import type { Renderer } from "../render/renderer.js";

export interface RenderJob {
  renderer: Renderer;
  steps: number[];
  /** The SVG of each of `steps`. */
  pictures: string[];
  onProgress(fraction: number): void;
}

export interface Format {
  hasFilePerStep?: boolean;
  /** Returns the content of each file. */
  write(job: RenderJob): Promise<(string | Uint8Array)[]>;
}

const PNG_SCALE = 2;
/** The width in pixels of a slide's picture, which fills a full HD projector. */
const SLIDE_PICTURE_WIDTH = 1920;
/** A GIF of many steps animates each with fewer frames, to stay within this many. */
const MAX_GIF_FRAMES = 200;

/** Yields `transform` of each of `items` in order, with several calls in flight. */
async function* mapConcurrently<Item, Result>(items: Item[], transform: (item: Item) => Promise<Result>) {
  const pending: Promise<Result>[] = [];
  for (const item of items) {
    pending.push(transform(item));
    if (pending.length > Math.min(4, availableParallelism())) yield await (pending.shift() as Promise<Result>);
  }
  yield* pending;
}

/** `width` is in pixels, and by default `PNG_SCALE` times the pictures'. */
async function encodePngs({ pictures, onProgress }: RenderJob, width?: number): Promise<Buffer[]> {
  const { rasterizeSvg } = await import("./raster.js");
  const size = getBoundingSize(pictures);
  const scale = width ? width / size.width : PNG_SCALE;
  const encodePng = (svg: string) => rasterizeSvg(svg, size, scale).png({ compressionLevel: 3 }).toBuffer();
  const pngs = [];
  for await (const png of mapConcurrently(pictures, encodePng)) onProgress(pngs.push(png) / pictures.length);
  return pngs;
}

async function writeGif({ renderer, steps, pictures, onProgress }: RenderJob) {
  const { rasterizeSvg } = await import("./raster.js");
  const { encodeGif, getGifScale, listFrames } = await import("../embed/pictures/gif.js");
  const size = getBoundingSize(pictures);
  const frameList = listFrames(steps, MAX_GIF_FRAMES);
  const frames = mapConcurrently([...frameList.entries()], async ([index, { step, progress, delay }]) => {
    const svg = progress < 1 ? renderer.draw(step, progress) : (pictures[steps.indexOf(step)] as string);
    const { data, info } = await rasterizeSvg(svg, size, getGifScale(size)).raw().toBuffer({ resolveWithObject: true });
    onProgress(index / frameList.length);
    return { ...info, data, delay };
  });
  return [await encodeGif(frames)];
}

async function writePdf({ renderer, pictures, onProgress }: RenderJob) {
  const writer = new (await import("./pdf.js")).PdfWriter(renderer.title, renderer.language);
  // Pages of one size do not jump when they are Beamer overlays.
  const size = getBoundingSize(pictures);
  for (const [index, svg] of pictures.entries()) {
    writer.addSvgPage(svg, size);
    onProgress(index / pictures.length);
  }
  return [await writer.finish()];
}

async function writeDeck(job: RenderJob) {
  const { renderer, steps, pictures } = job;
  const { createDeck } = await import("./pptx.js");
  const slides = (await encodePngs(job, SLIDE_PICTURE_WIDTH)).map((png, index) => ({
    png,
    notes: renderer.getCaption(steps[index] as number),
  }));
  const background = getBackgroundColor(pictures[0] as string);
  return [await createDeck(renderer.title, slides, getBoundingSize(pictures), background)];
}

export const FORMATS = new Map<string, Format>([
  [".svg", { hasFilePerStep: true, write: async ({ pictures }) => pictures.map((svg) => XML_DECLARATION + svg) }],
  [".png", { hasFilePerStep: true, write: encodePngs }],
  [".gif", { write: writeGif }],
  [".pdf", { write: writePdf }],
  [".pptx", { write: writeDeck }],
]);
