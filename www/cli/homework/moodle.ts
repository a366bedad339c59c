// Moodle XML: a category for each question of the exercise, with a variant for each seed.

import { escapeMarkup } from "../../element/markup.js";
import { formatLabel } from "../../figures/exercise/labels.js";
import type { Messages } from "../../figures/exercise/locales/en.js";
import { getTolerance, type PredictionQuestion } from "../../figures/exercise/question.js";
import type { Assignment, Paper, PaperQuestion } from "./assignment.js";
import { formatHeading } from "./html.js";

/** Moodle stores category and question names in 255 characters. */
const MAX_HEADING_LENGTH = 100;

/** Escapes `text` for HTML. Moodle would read a brace as the start of a Cloze field. */
const escapeHtml = (text: string) => escapeMarkup(text).replaceAll("{", "&#123;");

/** Returns a `<text>` element. XML cannot represent control characters, so they become spaces. */
function formatText(text: string): string {
  const content = text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ").replaceAll("]]>", "]]]]><![CDATA[>");
  return `<text>${/[&<>]/.test(content) ? `<![CDATA[${content}]]>` : content}</text>`;
}

/**
 * Returns the percentage of each of `count` correct choices. Moodle rejects a grade that is not on its list, which has
 * 1/n only up to n = 10, and 1/20.
 */
function splitGrade(count: number): string[] {
  if (count <= 10) return Array(count).fill(String(Number((100 / count).toFixed(5))));
  return Array.from({ length: count }, (_, index) => (index < 20 - count ? "10" : "5"));
}

/** Returns the Moodle question type, the HTML of its inputs, and the XML elements that mark it. */
function formatAnswer({ fields = [], choices, answer }: PredictionQuestion, messages: Messages) {
  if (choices) {
    const grades = splitGrade(answer.length);
    // Moodle aborts the import at a question with one choice.
    const elements = (choices.length > 1 ? choices : [...choices, messages.noChoice]).map(
      (choice, index) =>
        `<answer fraction="${grades[answer.indexOf(index)] ?? -100}" format="html">${formatText(escapeHtml(formatLabel(choice, messages)))}</answer>`,
    );
    const options = [
      "<single>false</single>",
      "<shuffleanswers>false</shuffleanswers>",
      "<answernumbering>none</answernumbering>",
    ];
    return { type: "multichoice", inputs: "", elements: [...options, ...elements] };
  }
  const tolerance = Number(getTolerance(answer).toPrecision(4));
  if (fields.length === 1) {
    const element = `<answer fraction="100">${formatText(String(answer[0]))}<tolerance>${tolerance}</tolerance></answer>`;
    return { type: "numerical", inputs: "", elements: [element] };
  }
  const inputs = fields.map(
    (field, index) =>
      `<p>${escapeHtml(formatLabel(field, messages))} = {1:NUMERICAL:=${answer[index]}:${tolerance}}</p>`,
  );
  return { type: "cloze", inputs: inputs.join(""), elements: [] };
}

function formatQuestion({ exercise, messages }: Assignment, name: string, paperQuestion: PaperQuestion): string {
  const { question, text, picture, solution } = paperQuestion;
  const { type, inputs, elements } = formatAnswer(question as PredictionQuestion, messages);
  const image = `<img src="@@PLUGINFILE@@/figure.svg" alt="${messages.picture}" class="img-fluid">`;
  const html = `${formatHeading(exercise, "h4", escapeHtml)}<p>${escapeHtml(text)}</p><p>${image}</p>${inputs}`;
  const file = `<file name="figure.svg" path="/" encoding="base64">${Buffer.from(picture).toString("base64")}</file>`;
  const children = [
    `<name>${formatText(name)}</name>`,
    `<questiontext format="html">${formatText(html)}${file}</questiontext>`,
    `<generalfeedback format="html">${formatText(`<p>${escapeHtml(solution)}</p>`)}</generalfeedback>`,
    "<defaultgrade>1</defaultgrade>",
    // As on the page, only the first try scores.
    "<penalty>1</penalty>",
    ...elements,
  ];
  return `<question type="${type}">\n  ${children.join("\n  ")}\n</question>`;
}

/** Leaves out the questions that ask for a query, which Moodle cannot run. */
export function createMoodleXml(assignment: Assignment, papers: Paper[]): string {
  const { exercise, messages } = assignment;
  // In a category path, a doubled slash is a literal one, except at either end of a name.
  const heading = [...exercise.heading]
    .slice(0, MAX_HEADING_LENGTH)
    .join("")
    .replace(/^\/+|\/+$/g, "");
  const parentPath = `$course$/top/${(heading || `${messages.exercises} ${exercise.id}`).replaceAll("/", "//")}`;
  const elements = (papers[0] as Paper).questions.flatMap(({ question: { kind } }, index) => {
    if (kind === "write") return [];
    const name = `${messages.questionNumber(index + 1)} (${kind})`;
    // Identical variants would be drawn more often than the others. The first seed names each.
    const variantsByContent = new Map<string, string>();
    for (const { seed, questions } of papers) {
      const question = questions[index] as PaperQuestion;
      const content = JSON.stringify([question.text, question.blanks, question.picture]);
      if (!variantsByContent.has(content))
        variantsByContent.set(content, formatQuestion(assignment, `${name}, ${seed}`, question));
    }
    const category = `<question type="category">\n  <category>${formatText(`${parentPath}/${name}`)}</category>\n</question>`;
    return [category, ...variantsByContent.values()];
  });
  return `<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n${elements.join("\n")}\n</quiz>\n`;
}
