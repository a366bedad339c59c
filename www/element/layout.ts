import type { ReactiveController, ReactiveControllerHost } from "lit";
import { clamp } from "../draw/motion.js";
import { MIN_WIDTH } from "./arguments.js";
import type { View } from "./figure.js";
import { fitFrame, measureAvailableSize, type Size } from "./fit.js";
import type { LoadedFigure } from "./loader.js";

const MAX_WIDTH = 1040;

export function getPadding(frameWidth: number): number {
  return frameWidth < 520 ? 12 : 20;
}

/** Returns the layout width without `fit`: one unit for each pixel, up to `MAX_WIDTH`, above which it is magnified. */
export function computeFlowWidth(frameWidth: number): number {
  return clamp(frameWidth - 2 * getPadding(frameWidth) - 2, MIN_WIDTH, MAX_WIDTH);
}

interface FitTarget {
  frame: HTMLElement;
  loadedFigure: LoadedFigure;
  view: View;
}

/** Computes and caches the layout box of a figure under `fit`. */
export class FitLayout implements ReactiveController {
  /** In the picture's units. */
  box: Size = { width: 850, height: 400 };

  readonly #host: ReactiveControllerHost;
  readonly #getTarget: () => FitTarget | undefined;
  #cacheKey: unknown[] = [];
  #attemptCount = 0;

  /** `getTarget` returns `undefined` unless a figure is loaded under `fit` and is not animating. */
  constructor(host: ReactiveControllerHost, getTarget: () => FitTarget | undefined) {
    this.#host = host;
    this.#getTarget = getTarget;
    host.addController(this);
  }

  hostUpdated(): void {
    // Rendering for a new box can change the available size, so the layout runs at most twice in a row.
    const attemptCount = this.#attemptCount;
    this.#attemptCount = 0;
    const target = attemptCount < 2 ? this.#getTarget() : undefined;
    if (!target?.frame.offsetHeight) return;
    const { frame, loadedFigure, view } = target;
    const availableSize = measureAvailableSize(frame);
    // A hidden picture has no height to measure.
    if (Number.isNaN(availableSize.height)) return;
    const cacheKey = [loadedFigure, view.language, frame.offsetWidth, frame.offsetHeight];
    const isKeyUnchanged = cacheKey.every((part, index) => part === this.#cacheKey[index]);
    // Ignore changes of aspect ratio under 15%, such as an extra caption line, so that the picture does not jump.
    if (
      isKeyUnchanged &&
      Math.abs(availableSize.height / availableSize.width / (this.box.height / this.box.width) - 1) < 0.15
    )
      return;
    this.#cacheKey = cacheKey;
    const { width, height } = fitFrame(frame, loadedFigure.figure, view);
    if (width === this.box.width && height === this.box.height) return;
    this.box = { width, height };
    this.#attemptCount = attemptCount + 1;
    this.#host.requestUpdate();
  }
}
