import { clamp } from "../draw/motion.js";

/** Durations at speed 1: one step's animation, and the interval between steps. */
export const ANIMATION_DURATION_MS = 750;
export const STEP_PERIOD_MS = 1200;
const FRAME_MS = 1000 / 60;
/** Step periods for which a loop pauses on the last step. */
const LOOP_PAUSE_PERIODS = 2;

export function prefersReducedMotion(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

interface PlayerListener {
  onStep(): void;
  redraw(): void;
  /** Only `frame` has changed. */
  onFrame(): void;
  /** Multiplier of the animation duration for `step`. */
  getDurationFactor(step: number): number;
}

/**
 * Playback state and timers. `step` changes synchronously and `frame` animates towards it. A new change cancels the
 * running animation.
 */
export class Player {
  step = 0;
  first = 0;
  last = 0;
  speed = 1;
  loop = false;
  playing = false;
  isLive = false;
  /** Whether `step` moves with `last`. It implies `isLive` and not `playing`. */
  isFollowing = false;
  /** What to draw. A step back shows the step that it undoes, in reverse. */
  frame = { step: 0, progress: 1 };

  readonly #listener: PlayerListener;
  #visible = false;
  #timer = 0;
  #animationFrameId = 0;
  /** The callback that draws a live range, the step that it last announced, and its time. */
  #feedFrameId = 0;
  #announcedStep = 0;
  #feedFrameTime = -Infinity;

  constructor(listener: PlayerListener) {
    this.#listener = listener;
  }

  /** Timers stop while `visible` is false, and resume afterwards. */
  setVisible(visible: boolean): void {
    if (visible === this.#visible) return;
    this.#visible = visible;
    if (!visible) this.#finishAnimation();
    this.#scheduleNextStep(0.4);
    if (this.isLive) this.#requestFeedFrame();
  }

  setPlaybackOptions(speed: number, loop: boolean): void {
    this.loop = loop;
    if (speed === this.speed) return;
    this.speed = speed;
    this.#scheduleNextStep(1);
  }

  setLive(isLive: boolean): void {
    if (isLive === this.isLive) return;
    this.pause();
    this.isLive = this.isFollowing = isLive;
  }

  /** Like `setRange`, but any number of calls cause one redraw and one `onStep`, in the next animation frame. */
  extendRange(first: number, last: number): void {
    [this.first, this.last] = [first, last];
    const step = this.isFollowing ? last : Math.max(first, this.step);
    if (step !== this.step) {
      cancelAnimationFrame(this.#animationFrameId);
      this.step = step;
      this.frame = { step, progress: 1 };
    }
    this.#requestFeedFrame();
  }

  follow(): void {
    if (!this.isLive) return;
    this.pause();
    this.isFollowing = true;
    this.seek(this.last);
  }

  setRange(first: number, last: number, step = this.isFollowing ? last : this.step): void {
    [this.first, this.last] = [Math.min(first, last), last];
    if (!this.seek(step, false) && this.frame.step > last) this.#finishAnimation();
  }

  seek(step: number, animate = true): boolean {
    const from = this.step;
    this.step = clamp(step, this.first, this.last);
    if (this.step < this.last) this.isFollowing = false;
    else if (this.isLive && this.playing) [this.playing, this.isFollowing] = [false, true];
    if (this.step === from) return false;
    if (animate && Math.abs(this.step - from) === 1) this.animate(this.step < from);
    else this.#finishAnimation();
    if (this.step === this.last && !this.loop) this.playing = false;
    const durationFactor = this.playing ? this.#listener.getDurationFactor(this.step) : 1;
    this.#scheduleNextStep(durationFactor + (this.step === this.last ? LOOP_PAUSE_PERIODS - 1 : 0));
    this.#announceStep();
    return true;
  }

  play(): void {
    if (this.isLive && this.step === this.last) this.follow();
    if (this.playing || this.isFollowing || this.first === this.last) return;
    if (this.step === this.last) this.seek(this.first, false);
    this.playing = true;
    this.#scheduleNextStep(0.15);
    this.#listener.redraw();
  }

  pause(): void {
    this.playing = this.isFollowing = false;
    clearTimeout(this.#timer);
    this.#listener.redraw();
  }

  animate(backwards = false): void {
    this.#finishAnimation();
    const duration =
      (backwards ? ANIMATION_DURATION_MS / 2 : ANIMATION_DURATION_MS * this.#listener.getDurationFactor(this.step)) /
      this.speed;
    if (!this.#visible || duration < 4 * FRAME_MS || prefersReducedMotion()) return;
    const start = performance.now();
    const renderFrame = (now: number) => {
      const progress = Math.max(0, (now - start) / duration);
      if (progress >= 1) return this.#finishAnimation();
      this.frame = backwards ? { step: this.step + 1, progress: 1 - progress } : { step: this.step, progress };
      this.#animationFrameId = requestAnimationFrame(renderFrame);
      this.#listener.onFrame();
    };
    renderFrame(start);
  }

  #announceStep(): void {
    this.#announcedStep = this.step;
    this.#listener.onStep();
  }

  #requestFeedFrame(): void {
    if (!this.#visible) return;
    this.#feedFrameId ||= requestAnimationFrame((now) => {
      // Only a feed that leaves time for each animation to finish is animated.
      const isSlow = now - this.#feedFrameTime >= ANIMATION_DURATION_MS / this.speed;
      this.#feedFrameId = 0;
      this.#feedFrameTime = now;
      if (isSlow && this.isFollowing && this.step === this.#announcedStep + 1) this.animate();
      else this.#listener.redraw();
      if (this.step !== this.#announcedStep) this.#announceStep();
    });
  }

  #finishAnimation(): void {
    cancelAnimationFrame(this.#animationFrameId);
    this.frame = { step: this.step, progress: 1 };
    this.#listener.redraw();
  }

  #scheduleNextStep(periods: number): void {
    clearTimeout(this.#timer);
    if (!this.playing || !this.#visible) return;
    // Advances several steps at once when the step period is shorter than a frame.
    const stride = Math.ceil((FRAME_MS * this.speed) / STEP_PERIOD_MS);
    const advance = () => {
      if (this.step < this.last) this.seek(this.step + stride);
      else if (!this.loop || !this.seek(this.first, false)) this.pause();
    };
    this.#timer = window.setTimeout(advance, (periods * stride * STEP_PERIOD_MS) / this.speed);
  }
}
