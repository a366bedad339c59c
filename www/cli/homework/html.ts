// A student's interactive paper, and the lecturer's static key.

import { escapeMarkup } from "../../element/markup.js";
import { createFigurePage } from "../../embed/embed-file.js";
import type { Exercise } from "../../figures/exercise/exercise.js";
import { LANGUAGE_TAGS } from "../../i18n/language.js";
import type { Assignment, Paper } from "./assignment.js";

const KEY_STYLE = `body { max-width: 700px; margin: 24px auto; padding: 0 12px; font: 15px/1.4 system-ui, sans-serif }
li { margin-top: 24px; break-inside: avoid }
svg { max-width: 100%; height: auto }`;

/** Returns the heading and instructions as HTML. `escapeText` must encode a line break as `&#10;`. */
export function formatHeading({ heading, instructions }: Exercise, tagName: string, escapeText = escapeMarkup): string {
  const paragraph = instructions && `<p>${escapeText(instructions).replaceAll("&#10;", "<br>")}</p>`;
  return (heading && `<${tagName}>${escapeText(heading)}</${tagName}>`) + paragraph;
}

/** Returns a self-contained page with `script` inlined. It has no control that shows the key or changes the seed. */
export function createHtmlPaper(
  { tag, exercise, attributes, messages }: Assignment,
  seed: string,
  script: string,
): string {
  const { theme } = tag.attributes;
  return createFigurePage(
    {
      figure: "exercise",
      ...attributes,
      seed,
      homework: "",
      "no-embed": "",
      lang: tag.language,
      ...(theme && { theme }),
    },
    messages.title(messages.exercises, exercise.heading, seed),
    script,
  );
}

export function createHtmlKey({ tag, exercise, messages }: Assignment, { seed, questions }: Paper): string {
  const items = questions.map(
    ({ text, picture, solution }) =>
      `<li><p>${escapeMarkup(text)}</p>${picture}<p><b>${escapeMarkup(solution)}</b></p></li>`,
  );
  return `<!doctype html>
<html lang="${LANGUAGE_TAGS[tag.language]}"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>${escapeMarkup(messages.title(messages.key, exercise.heading, seed))}</title>
<style>${KEY_STYLE}</style>
${formatHeading(exercise, "h1")}
<p><b>${escapeMarkup(messages.sheetTitle(messages.key, exercise.heading, seed))}</b></p>
<ol>${items.join("\n")}</ol>
`;
}
