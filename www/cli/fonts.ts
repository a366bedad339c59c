// The fonts of PNG, GIF, PDF and PowerPoint output. The build copies them into dist/fonts, and no system font is used,
// so that every machine gives the same result.

import { type Font, openSync } from "fontkit";
import { resolvePackagePath } from "./package-path.js";

export const [TEXT_FAMILY, MONO_FAMILY, CHINESE_FAMILY] = ["Inter", "Roboto Mono", "Noto Sans SC"];

/** No font has the mathematical angle brackets of the formula panel. */
const SUBSTITUTES: Record<string, string> = { "\u27e8": "\u2039", "\u27e9": "\u203a" };

const fontsByPath = new Map<string, Font>();
const reportedCharacters = new Set<string>();

function getFontPath(family: string, isBold: boolean): string {
  return resolvePackagePath(`dist/fonts/${family.replaceAll(" ", "")}_${isBold ? "700Bold" : "400Regular"}.ttf`);
}

export function getFont(family: string, isBold = false): Font {
  const path = getFontPath(family, isBold);
  if (!fontsByPath.has(path)) fontsByPath.set(path, openSync(path) as Font);
  return fontsByPath.get(path) as Font;
}

/** Returns the family for the `<text>` element with `attributes`. */
export function getPreferredFamily(attributes: string): string {
  return /font-family="[^"]*monospace/.test(attributes) ? MONO_FAMILY : TEXT_FAMILY;
}

/** Splits `text` into runs, each with the first family that has its glyphs, starting with `preferredFamily`. */
export function splitFontRuns(text: string, preferredFamily = TEXT_FAMILY): { family: string; text: string }[] {
  const runs: { family: string; text: string }[] = [];
  for (const original of text) {
    const character = SUBSTITUTES[original] ?? original;
    const codePoint = character.codePointAt(0) as number;
    const hasGlyph = (family: string) => codePoint < 128 || getFont(family).hasGlyphForCodePoint(codePoint);
    const matchedFamily = [preferredFamily, TEXT_FAMILY, CHINESE_FAMILY].find(hasGlyph);
    if (!matchedFamily && !reportedCharacters.has(character)) {
      reportedCharacters.add(character);
      const name = `U+${codePoint.toString(16).toUpperCase().padStart(4, "0")}`;
      console.error(`warning: the package's fonts have no glyph for "${character}" (${name}), so it is drawn as a box`);
    }
    const [family, lastRun] = [matchedFamily ?? preferredFamily, runs.at(-1)];
    if (lastRun?.family === family) lastRun.text += character;
    else runs.push({ family, text: character });
  }
  return runs;
}

/** Names one of the package's families for each run of text in `svg`, since PDFKit has no font fallback. */
export function assignFonts(svg: string): string {
  return svg.replace(/<text\b([^>]*)>(.*?)<\/text>/gs, (_, attributes: string, content: string) => {
    const family = getPreferredFamily(attributes);
    // Markup is ASCII, so it always stays in the runs of `family`.
    const spans = splitFontRuns(content, family).map((run) =>
      run.family === family ? run.text : `<tspan font-family="${run.family}">${run.text}</tspan>`,
    );
    return `<text font-family="${family}"${attributes.replace(/ font-family="[^"]*"/, "")}>${spans.join("")}</text>`;
  });
}
