// Finds the <sliding-window> tags of an HTML or Markdown file, and reports errors at their positions.

import { dirname } from "node:path";
import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { type DefaultTreeAdapterTypes, parse } from "parse5";
import type { LoadedFigure } from "../element/loader.js";
import { type Language, parseLanguage } from "../i18n/language.js";
import { type Coded, QueryError } from "../lib/errors.js";
import { loadFigure } from "../render/load.js";
import { readTextFile } from "./files.js";

export interface Tag {
  path: string;
  line: number;
  attributes: Record<string, string>;
  attributeLines: Record<string, number>;
  /** From the `lang` of the tag or of its nearest ancestor. */
  language: Language;
}

const MARKDOWN_PATH_PATTERN = /\.(md|markdown|qmd|rmd|mdx)$/i;

/** Returns the raw HTML of `markdown`, with each piece on its original line. Tags in code samples are left out. */
function extractHtml(markdown: string, path: string): string {
  let [html, currentLine] = ["", 1];
  const append = (text: string, line: number) => {
    html += "\n".repeat(Math.max(0, line - currentLine)) + text;
    currentLine = Math.max(line, currentLine) + text.split("\n").length - 1;
  };
  const visit = (node: Nodes) => {
    const { start, end } = node.position as NonNullable<Nodes["position"]>;
    if (node.type === "html") append(node.value, start.line);
    // Pandoc and Quarto pass such a block through.
    else if (node.type === "code" && node.lang === "{=html}") append(node.value, start.line + 1);
    else if ("children" in node) node.children.forEach(visit);
    else if (node.type === "text" && /(?<!\\)<sliding-window\s/.test(markdown.slice(start.offset, end.offset))) {
      throw new Error(
        `${path}:${start.line}: Markdown reads this <sliding-window> tag as text; close its quotes, and remove any blank line inside it`,
      );
    }
  };
  visit(fromMarkdown(markdown));
  return html;
}

/** Returns the tags of the file at `path`, in document order. */
export function readTags(path: string): Tag[] {
  const text = readTextFile(path);
  const tags: Tag[] = [];
  const visit = (parent: DefaultTreeAdapterTypes.ParentNode, inheritedLanguage?: string) => {
    for (const node of parent.childNodes) {
      if (!("tagName" in node)) continue;
      const attributes = Object.fromEntries(node.attrs.map(({ name, value }) => [name, value]));
      const language = attributes.lang ?? inheritedLanguage;
      if (node.tagName === "sliding-window") {
        const { startLine: line = 1, attrs = {} } = node.sourceCodeLocation ?? {};
        const attributeLines = Object.fromEntries(
          Object.entries(attrs).map(([name, { startLine }]) => [name, startLine]),
        );
        tags.push({ path, line, attributes, attributeLines, language: parseLanguage(language) });
      }
      visit(node, language);
    }
  };
  visit(parse(MARKDOWN_PATH_PATTERN.test(path) ? extractHtml(text, path) : text, { sourceCodeLocationInfo: true }));
  return tags;
}

/** Returns the tag with `id` in the file at `path`. Without `id`, exactly one tag must match `figure`, if given. */
export function selectTag(path: string, id: string | undefined, figure?: string): Tag {
  const tags = readTags(path).filter(({ attributes }) => !figure || attributes.figure?.trim().toLowerCase() === figure);
  const matches = tags.filter(({ attributes }) => id === undefined || attributes.id === id);
  if (matches.length === 1) return matches[0] as Tag;
  const tagName = `<sliding-window${figure ? ` figure="${figure}"` : ""}>`;
  if (tags.length === 0) throw new Error(`${path}: there is no ${tagName} tag`);
  const problem =
    id === undefined
      ? `there are ${tags.length} ${tagName} tags; choose one with --id`
      : `${matches.length === 0 ? "no tag has" : `${matches.length} tags have`} id="${id}"`;
  const listing = tags.map(({ line, attributes }) => `\n  line ${line}: ${attributes.id ?? "(no id attribute)"}`);
  throw new Error(`${path}: ${problem}${listing.join("")}`);
}

function findInvalidAttribute({ attributes }: Tag, error: Error & Partial<Coded>): string | undefined {
  const name = String(error.details?.name).replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const isDataError = /^(table|file)-/.test(error.code ?? "");
  const candidates = error instanceof QueryError ? ["query"] : isDataError ? ["src", "data"] : [name, "query"];
  return candidates.find((candidate) => Object.hasOwn(attributes, candidate));
}

/** Returns `error` with the file, the line and the name of `attribute`, which by default is inferred from `error`. */
export function locateError(tag: Tag, error: Error, attribute = findInvalidAttribute(tag, error)): Error {
  const line = tag.attributeLines[attribute ?? ""] ?? tag.line;
  const location = `${tag.path}:${line}: ${attribute ? `attribute ${attribute}: ` : ""}`;
  return new Error(location + error.message, { cause: error });
}

/** Loads the figure of `tag` with `overrides` applied to its attributes. The caller disposes of the figure. */
export function loadTag(tag: Tag, overrides: Record<string, string> = {}): Promise<LoadedFigure> {
  return loadFigure({ ...tag.attributes, ...overrides }, dirname(tag.path), tag.language).catch((error) => {
    throw locateError(tag, error);
  });
}
