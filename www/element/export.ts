// The one path from a figure to an SVG document, for the browser and for Node.

import { svg } from "lit";
import { type Drawing, stackDrawings, translate } from "../draw/drawing.js";
import { type SVGStyle, serializeSVG } from "../draw/svg.js";
import { renderParagraph } from "../draw/text.js";
import { LANGUAGE_TAGS } from "../i18n/language.js";
import type { Figure, View } from "./figure.js";
import { computeFontSize, fitPicture } from "./fit.js";

const MARGIN = 16;
const CAPTION_GAP = 12;

function drawCaption(figure: Figure, view: View, fontSize: number, minLineCount: number): Drawing | undefined {
  if (!view.panels.has("caption")) return undefined;
  const { height, body } = renderParagraph(0, 0, view.width, figure.getCaption(view), { size: fontSize });
  // Reserving `minLineCount` lines gives every step the same height.
  return { height: Math.max(height, minLineCount * fontSize * 1.4), body };
}

function drawFlowLayout(figure: Figure, view: View): Drawing {
  return stackDrawings([figure.draw(view), drawCaption(figure, view, 15, view.width < 520 ? 4 : 2)], CAPTION_GAP);
}

function drawFitLayout(figure: Figure, view: View, height: number): Drawing {
  const fontSize = computeFontSize({ width: view.width, height });
  const caption = drawCaption(figure, view, fontSize, 2);
  const availableSize = {
    width: view.width,
    height: Math.max(height / 3, height - (caption ? caption.height + CAPTION_GAP : 0)),
  };
  const box = fitPicture(figure, { ...view, progress: 1 }, availableSize, fontSize);
  const picture = figure.draw({ ...view, ...box });
  const scale = Math.min(availableSize.width / box.width, availableSize.height / picture.height);
  const [x, y] = [(availableSize.width - box.width * scale) / 2, (availableSize.height - picture.height * scale) / 2];
  const body = svg`<g transform="translate(${x} ${y}) scale(${scale})">${picture.body}</g>`;
  return stackDrawings([{ height: availableSize.height, body }, caption], CAPTION_GAP);
}

export function exportSVG(figure: Figure, view: View, style: SVGStyle): string {
  const drawing = view.height === undefined ? drawFlowLayout(figure, view) : drawFitLayout(figure, view, view.height);
  const svgDocument = {
    width: view.width + 2 * MARGIN,
    height: Math.ceil(drawing.height) + 2 * MARGIN,
    title: figure.getTitle(view.language),
    languageTag: LANGUAGE_TAGS[view.language],
    body: translate(MARGIN, MARGIN, drawing.body),
  };
  return serializeSVG(svgDocument, style);
}
