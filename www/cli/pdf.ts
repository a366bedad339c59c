import { buffer } from "node:stream/consumers";
import type { Font, GlyphRun } from "fontkit";
import PDFDocument from "pdfkit";
import drawSvgInPdf from "svg-to-pdfkit";
import { getBackgroundColor, getSvgSize } from "../draw/svg.js";
import { LANGUAGE_TAGS, type Language } from "../i18n/language.js";
import { assignFonts, getFont, splitFontRuns } from "./fonts.js";

const POINTS_PER_PIXEL = 72 / 96;

const cachingFonts = new Map<Font, Font>();

/** Returns `font` with each word shaped once. PDFKit caches that for one document, and a class has hundreds. */
function addLayoutCache(font: Font): Font {
  const runsByText = new Map<string, GlyphRun>();
  const layout = (text: string, features?: string[]): GlyphRun => {
    if (features) return font.layout(text, features);
    const run = runsByText.get(text) ?? font.layout(text);
    runsByText.set(text, run);
    // PDFKit scales the positions in place.
    return Object.create(run, { positions: { value: run.positions.map((position) => ({ ...position })) } });
  };
  if (!cachingFonts.has(font)) cachingFonts.set(font, Object.create(font, { layout: { value: layout } }));
  return cachingFonts.get(font) as Font;
}

/** Writes a PDF with vector pictures and real text. The same calls give the same bytes. Lengths are in points. */
export class PdfWriter {
  /** Starts with no page. */
  readonly document: PDFKit.PDFDocument;

  constructor(title: string, language: Language) {
    this.document = new PDFDocument({
      autoFirstPage: false,
      // PDFKit's default, Helvetica, is not in the bundle.
      font: "",
      pdfVersion: "1.5",
      lang: LANGUAGE_TAGS[language],
      displayTitle: true,
      info: { Title: title, Creator: "sliding-window-lab", CreationDate: new Date(0) },
    });
  }

  /** Draws `svg`, from `serializeSVG`, on the current page, scaled to `width`. Returns its height. */
  drawSvg(svg: string, x: number, y: number, width: number): number {
    const size = getSvgSize(svg);
    const scale = width / size.width;
    this.document.save().translate(x, y).scale(scale);
    drawSvgInPdf(this.document, assignFonts(svg), 0, 0, {
      ...size,
      assumePt: true,
      fontCallback: (family, isBold) => this.#registerFont(family, isBold),
    });
    this.document.restore();
    return size.height * scale;
  }

  /** Adds a page of `size` in pixels, with `svg` at its top left. The picture's background fills the rest. */
  addSvgPage(svg: string, size = getSvgSize(svg)): void {
    const [width, height] = [size.width * POINTS_PER_PIXEL, size.height * POINTS_PER_PIXEL];
    const background = getBackgroundColor(svg).match(/\d+/g)?.map(Number) as [number, number, number];
    this.document.addPage({ size: [width, height], margin: 0 });
    this.document.rect(0, 0, width, height).fill(background);
    this.drawSvg(svg, 0, 0, getSvgSize(svg).width * POINTS_PER_PIXEL);
  }

  /** Writes a wrapped paragraph at the document's `x` and `y`, in its fill colour, and moves `y` below it. */
  writeParagraph(text: string, { size = 11, bold = false, family = undefined as string | undefined } = {}): void {
    const runs = splitFontRuns(text, family);
    for (const [index, run] of runs.entries()) {
      this.document.font(this.#registerFont(run.family, bold)).fontSize(size);
      // The families have different ascents and line heights, so both are fixed here.
      const lineGap = 1.4 * size - this.document.currentLineHeight(true);
      this.document.text(run.text, { continued: index < runs.length - 1, baseline: -size, lineGap });
    }
  }

  finish(): Promise<Uint8Array> {
    this.document.end();
    return buffer(this.document);
  }

  #registerFont(family: string, isBold: boolean): string {
    const name = `${family} ${isBold ? "bold" : "regular"}`;
    // PDFKit also takes a fontkit font, which is then parsed once for all documents. Its types omit that.
    this.document.registerFont(name, addLayoutCache(getFont(family, isBold)) as never);
    return name;
  }
}
