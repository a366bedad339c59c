// Each colour means one thing, in every figure and in the prose. The hues follow Okabe and Ito's
// colour-blind-safe set, darkened or lightened until they pass as text. Always add a shape or a label.

export const PALETTE = {
  background: ["#ffffff", "#171a21"],
  /** Empty slots, table rows, inputs. */
  surface: ["#f3f4f7", "#222631"],
  ink: ["#1c2130", "#e9ecf3"],
  /** Secondary text. */
  muted: ["#5a6274", "#a3abbd"],
  /** Scaffolding: axes, grids, outlines. */
  line: ["#d3d7e0", "#3d4454"],
  /** The vector model, and its moves. */
  vector: ["#b44a00", "#ffa061"],
  /** The circular model. */
  circular: ["#0868b0", "#6dbbff"],
  /** What arrives or is written, `head`, and a right answer. */
  enter: ["#007457", "#4bd6a8"],
  /** What leaves or expires, and the oldest tuple. */
  leave: ["#ab3079", "#f598cc"],
  /** The window, and the controls. */
  window: ["#5b49c4", "#b5a9ff"],
  /** A query's results. */
  result: ["#7f6000", "#ebc753"],
  error: ["#b3261e", "#ff9a90"],
  // Tints that only tell tuples apart. `ink` is readable on each.
  tuple0: ["#ffe3a1", "#7c5d08"],
  tuple1: ["#bfe2fb", "#1a6097"],
  tuple2: ["#fbcdbd", "#9a452a"],
  tuple3: ["#bfebd6", "#126f53"],
  tuple4: ["#dcd3fa", "#5d4db3"],
  tuple5: ["#e1edaa", "#546b14"],
  tuple6: ["#f8cde4", "#933a70"],
} as const;

const TUPLE_COLOR_COUNT = 7;

export type ColorName = keyof typeof PALETTE;

/** For `fill`, `stroke` and styles. In a figure's own CSS, write `var(--_ink)`. */
export const color = Object.fromEntries(Object.keys(PALETTE).map((name) => [name, `var(--_${name})`])) as Record<
  ColorName,
  string
>;

/** The tint that the `index`-th tuple, or key, keeps wherever it goes. */
export function getTupleColor(index: number): string {
  return `var(--_tuple${index % TUPLE_COLOR_COUNT})`;
}

function buildDeclarations(selectColor: (light: string, dark: string) => string): string {
  return Object.entries(PALETTE)
    .map(([name, [light, dark]]) => `--_${name}:var(--sw-${name},${selectColor(light, dark)});`)
    .join("");
}

const WITHOUT_LIGHT_DARK = "@supports not (color:light-dark(red,red))";

/**
 * Gives every colour to the elements that match `all`. A page overrides `--_ink` by setting `--sw-ink`.
 * Safari before 17.5 has no `light-dark()`, so there the other two selectors say which scheme is in use.
 */
export function buildPaletteRules(selector: string, light: string, dark: string): string {
  return `${selector}{${buildDeclarations((light, dark) => `light-dark(${light},${dark})`)}}
${WITHOUT_LIGHT_DARK}{${light}{${buildDeclarations((light) => light)}}${dark}{${buildDeclarations((_, dark) => dark)}}}`;
}

/** The palette's CSS for a page that follows `prefers-color-scheme`. */
export function buildPagePalette(): string {
  return `${buildPaletteRules(":root", ":root", ":root[data-scheme=dark]")}
${WITHOUT_LIGHT_DARK}{@media (prefers-color-scheme:dark){:root{${buildDeclarations((_, dark) => dark)}}}}`;
}
