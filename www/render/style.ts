import { PALETTE } from "../draw/palette.js";
import { FONT_FAMILY, MONO_FONT_FAMILY, type SVGStyle } from "../draw/svg.js";

/** Returns the style that a page without overrides has under `theme`, with colours as a browser serializes them. */
export function createDefaultStyle(theme: "light" | "dark"): SVGStyle {
  return {
    getColor: (name) => `rgb(${Buffer.from(PALETTE[name][theme === "dark" ? 1 : 0].slice(1), "hex").join(", ")})`,
    fontFamily: FONT_FAMILY,
    monoFontFamily: MONO_FONT_FAMILY,
  };
}
