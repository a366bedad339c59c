import { checkStep, checkSVGOptions } from "../element/arguments.js";
import { exportSVG } from "../element/export.js";
import type { View } from "../element/figure.js";
import { SLIDE_SIZE } from "../element/fit.js";
import type { LoadedFigure } from "../element/loader.js";
import type { Language } from "../i18n/language.js";
import { attachErrorCode } from "../lib/errors.js";
import { createDefaultStyle } from "./style.js";

const DEFAULT_WIDTH = 960;

export interface PictureOptions {
  /** The width to lay out for, without the margins: 960 by default, or that of a slide under `fit`. */
  width?: number | undefined;
  /** If set, the figure is fitted to `width` by `height`, with presentation font sizes. */
  height?: number | undefined;
  /** By default the `theme` attribute, and light for `auto`. */
  theme?: "light" | "dark" | undefined;
  /** By default the `lang` attribute. */
  lang?: Language | undefined;
}

/** Draws the steps of `loadedFigure`, as the element's `toSVG` does. */
export function createRenderer({ figure, options }: LoadedFigure, pictureOptions: PictureOptions & { lang: Language }) {
  checkSVGOptions(pictureOptions, []);
  const slideSize = options.fit ? SLIDE_SIZE.pixels : undefined;
  const { width = slideSize?.width ?? DEFAULT_WIDTH, lang: language } = pictureOptions;
  const { height = slideSize && Math.round((width * slideSize.height) / slideSize.width) } = pictureOptions;
  const style = createDefaultStyle(pictureOptions.theme ?? (options.theme === "dark" ? "dark" : "light"));
  const lastStep = Math.min(options.lastStep, figure.lastStep);
  const firstStep = Math.min(options.firstStep, lastStep);
  const createView = (step: number, progress = 1): View => {
    if (checkStep(step) < firstStep || step > lastStep) {
      const message = `step must be from ${firstStep} to ${lastStep}, got ${step}`;
      throw attachErrorCode(new RangeError(message), "bad-argument", { name: "step", value: String(step) });
    }
    const { panels, controls } = options;
    return { step, progress, width, height, language, panels, controls, interactive: false };
  };
  return {
    firstStep,
    lastStep,
    /** The `step` attribute, clamped as the element clamps it. */
    initialStep: Math.max(firstStep, Math.min(options.step, lastStep)),
    title: figure.getTitle(language),
    language,
    getCaption: (step: number) => figure.getCaption(createView(step)),
    draw: (step: number, progress?: number) => exportSVG(figure, createView(step, progress), style),
  };
}

export type Renderer = ReturnType<typeof createRenderer>;
