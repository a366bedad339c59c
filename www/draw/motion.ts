export function clamp(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(max, value));
}

export function lerp(from: number, to: number, fraction: number): number {
  return from + (to - from) * fraction;
}

/** Cubic ease-out, from 0 to 1, of `progress` within the interval from `start` to `end`. */
export function ease(progress: number, start = 0, end = 1): number {
  return 1 - (1 - clamp((progress - start) / (end - start), 0, 1)) ** 3;
}
