// Serializes a drawing as an SVG document, with no DOM. Office programs and LaTeX converters support neither style
// sheets nor custom properties, so the document has only presentation attributes.

import { nothing, type TemplateResult } from "lit";
import { isDirectiveResult, isTemplateResult } from "lit/directive-helpers.js";
import { type ColorName, color } from "./palette.js";

export const FONT_FAMILY = 'Inter, system-ui, "Segoe UI", "PingFang SC", "Microsoft YaHei", sans-serif';
export const MONO_FONT_FAMILY = "ui-monospace, Menlo, Consolas, monospace";

/** The values of the custom properties that a drawing refers to. */
export interface SVGStyle {
  getColor(name: ColorName): string;
  fontFamily: string;
  monoFontFamily: string;
}

export interface SVGDocument {
  width: number;
  height: number;
  title: string;
  languageTag: string;
  body: unknown;
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
/** The start of an unquoted binding, such as ` x=` or ` @click=`, at the end of a template's string. */
const BINDING_PATTERN = /\s+(@?)([\w-]+)=$/;
const SCREEN_ONLY_ATTRIBUTE_PATTERN = /^(class|part|tabindex|role|aria-.*)$/;

/** Control characters and lone surrogates, which XML cannot represent, become spaces. */
function escapeXml(text: string): string {
  return text.replace(/[&<>"\p{Cc}\p{Cs}\ufffe\uffff]/gu, (character) => ENTITIES[character] ?? " ");
}

function serializeValue(value: unknown): string {
  if (value == null || value === nothing) return "";
  if (Array.isArray(value)) return value.map(serializeValue).join("");
  // `guard` is the only directive that drawings use. Its second argument renders the content.
  if (isDirectiveResult(value)) return serializeValue((value as { values: [unknown, () => unknown] }).values[1]());
  if (!isTemplateResult(value)) return escapeXml(String(value));
  const { strings, values } = value as TemplateResult;
  let markup = "";
  for (const [index, value] of values.entries()) {
    const text = strings[index] as string;
    const binding = BINDING_PATTERN.exec(text);
    if (!binding) markup += text + serializeValue(value);
    else if (binding[1] || value === nothing) markup += text.slice(0, binding.index);
    else markup += `${text}"${serializeValue(value)}"`;
  }
  return markup + strings.at(-1);
}

export function serializeSVG({ width, height, title, languageTag, body }: SVGDocument, style: SVGStyle): string {
  const resolveAttribute = (_: string, name: string, value: string) => {
    if (name === "class" && /\bmono\b/.test(value)) return ` font-family="${escapeXml(style.monoFontFamily)}"`;
    if (SCREEN_ONLY_ATTRIBUTE_PATTERN.test(name)) return "";
    if (name === "font-weight") return Number(value) > 500 ? ' font-weight="bold"' : "";
    const colorName = /^var\(--_(\w+)\)$/.exec(value)?.[1] as ColorName | undefined;
    return ` ${name}="${colorName ? escapeXml(style.getColor(colorName)) : value}"`;
  };
  const size = `width="${width}" height="${height}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${width} ${height}" fill="${color.ink}"
    font-family="${escapeXml(style.fontFamily)}" font-size="14" xml:lang="${languageTag}"><title>${escapeXml(title)}</title>
    <rect ${size} fill="${color.background}"/>${serializeValue(body)}</svg>`
    .replace(/<[^>]+>/g, (tag) => tag.replace(/\s+([\w:-]+)="([^"]*)"/g, resolveAttribute).replace(/\s+(?=\/?>)/, ""))
    .replace(/>\n\s*/g, ">");
}

/** Returns the size of `svg`, a document from `serializeSVG`. */
export function getSvgSize(svg: string): { width: number; height: number } {
  const [, width, height] = /viewBox="0 0 (\S+) (\S+)"/.exec(svg) as string[];
  return { width: Number(width), height: Number(height) };
}

export function getBackgroundColor(svg: string): string {
  return /<rect [^>]*fill="([^"]+)"/.exec(svg)?.[1] as string;
}
