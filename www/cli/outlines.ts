// Converts the text of an SVG document to paths, since the rasterizer could use only fonts installed on the machine.

import { getFont, getPreferredFamily, splitFontRuns } from "./fonts.js";

const CHARACTERS_BY_ENTITY: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"' };
const MAX_CACHED_OUTLINES = 5000;

interface Outline {
  pathData: string;
  width: number;
}

/** Consecutive steps share most of their labels. */
const outlineCache = new Map<string, Outline>();

function readAttribute(tag: string, name: string): string | undefined {
  return new RegExp(` ${name}="([^"]*)"`).exec(tag)?.[1];
}

/** Returns the outline of `text`, whose baseline starts at 0, 0. */
function createOutline(text: string, preferredFamily: string, isBold: boolean, size: number): Outline {
  let [pathData, width] = ["", 0];
  for (const run of splitFontRuns(text, preferredFamily)) {
    const font = getFont(run.family, isBold);
    const scale = size / font.unitsPerEm;
    const { glyphs, positions } = font.layout(run.text);
    for (const [index, { xAdvance, xOffset, yOffset }] of positions.entries()) {
      pathData += glyphs[index]?.path.transform(scale, 0, 0, -scale, width + xOffset * scale, -yOffset * scale).toSVG();
      width += xAdvance * scale;
    }
  }
  return { pathData, width };
}

function getOutline(...parameters: Parameters<typeof createOutline>): Outline {
  const key = parameters.join("\0");
  if (outlineCache.size > MAX_CACHED_OUTLINES) outlineCache.clear();
  if (!outlineCache.has(key)) outlineCache.set(key, createOutline(...parameters));
  return outlineCache.get(key) as Outline;
}

/** Turns `<text>` and each `<tspan>` into a `<g>` with the same paint. Each `<text>` sets its own font attributes. */
function convertElement(_: string, startTag: string, content: string): string {
  const openTags = [startTag];
  const readInherited = (name: string) => openTags.map((tag) => readAttribute(tag, name)).findLast(Boolean);
  const family = getPreferredFamily(startTag);
  let [markup, width] = ["", 0];
  for (const token of content
    .replace(/ +/g, " ")
    .replace(/^ | $/g, "")
    .match(/<[^>]+>|[^<]+/g) ?? []) {
    if (token.startsWith("</")) {
      openTags.pop();
      markup += "</g>";
    } else if (token.startsWith("<")) {
      openTags.push(token);
      width += Number(readAttribute(token, "dx") ?? 0);
      markup += token.replace("tspan", "g");
    } else {
      const text = token.replace(/&\w+;/g, (entity) => CHARACTERS_BY_ENTITY[entity] ?? entity);
      const isBold = readInherited("font-weight") === "bold";
      const outline = getOutline(text, family, isBold, Number(readInherited("font-size") ?? 14));
      markup += `<path transform="translate(${width})" d="${outline.pathData}"/>`;
      width += outline.width;
    }
  }
  const anchorFraction = { middle: 0.5, end: 1 }[readAttribute(startTag, "text-anchor") ?? ""] ?? 0;
  const [x = 0, y = 0] = ["x", "y"].map((name) => Number(readAttribute(startTag, name) ?? 0));
  return `${startTag.replace("text", "g")}<g transform="translate(${x - anchorFraction * width} ${y})">${markup}</g></g>`;
}

export function convertTextToPaths(svg: string): string {
  return svg.replace(/(<text\b[^>]*>)(.*?)<\/text>/gs, convertElement);
}
