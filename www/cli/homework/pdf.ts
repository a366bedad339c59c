// A worksheet or its key as an A4 PDF. Lengths are in points.

import { getSvgSize } from "../../draw/svg.js";
import { wrapText } from "../../draw/text.js";
import { PdfWriter } from "../pdf.js";
import type { Assignment, Paper } from "./assignment.js";

const MARGIN = 56;
const FONT_SIZE = 10.5;
const LINE_HEIGHT = 1.4 * FONT_SIZE;
const GAP = 8;
/** The space for a written query. */
const QUERY_HEIGHT = 44;

/** Starts a document with the heading, the instructions and the seed. */
function startSheet({ tag, exercise, messages }: Assignment, seed: string, sheet: "worksheet" | "key") {
  const { heading, instructions } = exercise;
  const title = messages.title(messages[sheet], heading, seed);
  const writer = new PdfWriter(title, tag.language);
  const { document } = writer;
  const write = (text: string, { size = FONT_SIZE, bold = false, gap = GAP } = {}) => {
    if (!text) return;
    writer.writeParagraph(text, { size, bold });
    document.y += gap;
  };
  // A paragraph that overflows adds a page with these options too.
  Object.assign(document.options, { size: "A4", margin: MARGIN });
  document.addPage();
  write(heading, { size: 18, bold: true, gap: 4 });
  for (const line of instructions.split("\n")) write(line, { gap: 2 });
  document.y += GAP;
  write(messages.sheetTitle(messages[sheet], heading, seed), { bold: true });
  return { writer, write, title };
}

/** The key has no pictures, so that it usually fits on one page. */
export function createPdfKey(assignment: Assignment, { seed, questions }: Paper): Promise<Uint8Array> {
  const { writer, write } = startSheet(assignment, seed, "key");
  for (const [index, { text, solution }] of questions.entries()) {
    write(`${index + 1}. ${text}`, { gap: 2 });
    write(solution, { bold: true, gap: 2 * GAP });
  }
  return writer.finish();
}

export function createPdfPaper(assignment: Assignment, { seed, questions }: Paper): Promise<Uint8Array> {
  const { writer, write, title } = startSheet(assignment, seed, "worksheet");
  const { document } = writer;
  write(assignment.messages.name("_".repeat(40)));
  const width = document.page.width - 2 * MARGIN;
  const bottom = document.page.height - MARGIN;
  for (const [index, { text, blanks, picture }] of questions.entries()) {
    const prompt = `${index + 1}. ${text}`;
    // Lines break only between blanks.
    const blanksText = blanks.map((blank) => blank.replaceAll(" ", "\u00a0")).join("      ");
    const lineCount = [prompt, blanksText].flatMap((text) => wrapText(text, width, FONT_SIZE)).length;
    const textHeight = lineCount * LINE_HEIGHT + 4 * GAP + (blanksText ? 0 : QUERY_HEIGHT);
    const size = getSvgSize(picture);
    const maxPictureHeight = Math.max(100, bottom - MARGIN - 2 * LINE_HEIGHT - textHeight);
    const scale = Math.min(width / size.width, maxPictureHeight / size.height);
    if (document.y + textHeight + scale * size.height > bottom) {
      document.addPage();
      // Loose pages must be traceable to their paper.
      write(title, { size: 8 });
    }
    document.y += 2 * GAP;
    write(prompt, { gap: 4 });
    const pictureTop = document.y;
    const pictureHeight = writer.drawSvg(picture, MARGIN, pictureTop, scale * size.width);
    Object.assign(document.fillColor("black"), { x: MARGIN, y: pictureTop + pictureHeight + GAP });
    write(blanksText);
    if (blanksText) continue;
    document.y += QUERY_HEIGHT;
    document
      .moveTo(MARGIN, document.y)
      .lineTo(MARGIN + width, document.y)
      .lineWidth(0.5)
      .stroke("black");
  }
  return writer.finish();
}
