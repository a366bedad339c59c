export const MILLION = 1_000_000;
export const WIDTHS = [16, 1024, 65_536];
export const SIZES = [100, 10_000, MILLION];
/** Besides random data. */
export const SHAPES = ["sorted", "falling", "constant", "gappy"];
