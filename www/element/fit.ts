// Fits a figure to a box. A figure draws in its own units, so a smaller layout width is magnified more.

import { clamp } from "../draw/motion.js";
import { PRESENTATION_FONT_SIZES } from "../draw/text.js";
import type { Figure, View } from "./figure.js";

export interface Size {
  width: number;
  height: number;
}

/** The area under the heading of a 1280 by 720 slide, in pixels and in picture units at presentation scale. */
export const SLIDE_SIZE = { pixels: { width: 1248, height: 588 }, units: { width: 850, height: 400, caption: 50 } };

const [MIN_LAYOUT_WIDTH, MAX_LAYOUT_WIDTH] = [300, 6000];
const MAX_PREFERRED_WIDTH_RATIO = 1.45;
/** A figure with at most this many steps is measured at several of them, so that its size stays constant. */
const MAX_STEPS_FOR_SAMPLING = 500;

/** Returns the caption's font size in pixels for a frame of `width` by `height`. */
export function computeFontSize({ width, height }: Size): number {
  const isHandheld = width < 560 || width * height < 340_000;
  return clamp(Math.sqrt(width * height) / 37, isHandheld ? 14 : 19, 72);
}

/** Returns the smallest box that contains the drawing, in picture units, with the aspect ratio of `availableSize`. */
export function fitPicture(figure: Figure, view: View, availableSize: Size, fontSize: number): Size {
  const { firstStep = 0, lastStep } = figure;
  const createBox = (width: number) => ({
    width,
    height: Math.max(1, Math.floor((width * availableSize.height) / availableSize.width)),
  });
  // This minimum width keeps the picture's labels in proportion to the caption's `fontSize`.
  const minWidth = Math.max(MIN_LAYOUT_WIDTH, (availableSize.width * 11) / fontSize);
  const preferredWidth = Math.min(figure.getPreferredWidth?.(view) ?? 0, minWidth * MAX_PREFERRED_WIDTH_RATIO);
  let width = Math.round(Math.max(minWidth, preferredWidth));
  for (const step of new Set(
    firstStep > 0 || lastStep > MAX_STEPS_FOR_SAMPLING ? [view.step] : [0, lastStep >> 1, lastStep, view.step],
  )) {
    while (width < MAX_LAYOUT_WIDTH) {
      const requiredHeight = figure.draw({ ...view, step, ...createBox(width) }).height;
      if (requiredHeight <= createBox(width).height + 0.5) break;
      // The height is not a smooth function of the width, so the width is found by search.
      width = Math.round(width * (requiredHeight > 2 * createBox(width).height ? 1.15 : 1.02));
    }
  }
  return createBox(width);
}

/** Returns the size that `frame` leaves for its picture, in pixels before transforms. */
export function measureAvailableSize(frame: HTMLElement): Size {
  const { width, height } = getComputedStyle(frame.querySelector("[part=picture]") as Element);
  return { width: Number.parseFloat(width), height: Number.parseFloat(height) };
}

/** Sets the font size of `frame`, and returns the box to lay out its picture for. */
export function fitFrame(frame: HTMLElement, figure: Figure, view: View): Size {
  for (let fontSize = computeFontSize({ width: frame.offsetWidth, height: frame.offsetHeight }); ; fontSize *= 0.85) {
    frame.style.setProperty("--_type", `${fontSize}px`);
    const availableSize = measureAvailableSize(frame);
    // Reduce `fontSize` while the picture has under 40% of the height, or its labels are under half that size.
    if (availableSize.height < 0.4 * frame.offsetHeight && fontSize > 11) continue;
    const box = fitPicture(figure, view, { ...availableSize, height: Math.max(1, availableSize.height) }, fontSize);
    if (fontSize < 16 || (PRESENTATION_FONT_SIZES.label * availableSize.width) / box.width > fontSize / 2) return box;
  }
}
