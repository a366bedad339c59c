import { getBackgroundColor, getSvgSize } from "../../draw/svg.js";
import { escapeMarkup } from "../../element/markup.js";
import type { TaskOptions } from "../../tasks/worker.js";
import { drawSteps, type FrameSequence, parseSVG } from "./picture.js";

const GAP = 20;
const HEADING_HEIGHT = 40;
/** A grey that is visible on light and dark backgrounds. */
const OUTLINE_COLOR = "rgb(140, 140, 140)";

/** Returns the column count that minimizes empty cells and the deviation from a 4:3 aspect ratio. */
function chooseColumnCount(frameCount: number, aspectRatio: number): number {
  const computeLayoutCost = (columnCount: number) => {
    const rowCount = Math.ceil(frameCount / columnCount);
    return (
      Math.abs(Math.log((aspectRatio * columnCount) / rowCount / (4 / 3))) +
      (2 * (rowCount * columnCount - frameCount)) / frameCount
    );
  };
  return Array.from({ length: frameCount }, (_, index) => index + 1).reduce((a, b) =>
    computeLayoutCost(b) < computeLayoutCost(a) ? b : a,
  );
}

/** Numbered frames in reading order, as one SVG. */
export async function renderFilmstrip(sequence: FrameSequence, taskOptions: TaskOptions): Promise<string> {
  const pictures = await drawSteps(sequence, taskOptions);
  const firstSvg = pictures[0] as string;
  const cellSize = {
    width: getSvgSize(firstSvg).width,
    height: HEADING_HEIGHT + Math.max(...pictures.map((svg) => getSvgSize(svg).height)),
  };
  const columnCount = chooseColumnCount(pictures.length, cellSize.width / cellSize.height);
  const width = GAP + columnCount * (cellSize.width + GAP);
  const height = GAP + Math.ceil(pictures.length / columnCount) * (cellSize.height + GAP);

  // Reuse the first picture's root element, whose font and fill attributes all frames inherit.
  const rootElement = parseSVG(firstSvg);
  for (const [name, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` })) {
    rootElement.setAttribute(name, String(value));
  }
  const frames = pictures.map((svg, index) => {
    const x = GAP + (index % columnCount) * (cellSize.width + GAP);
    const y = GAP + Math.floor(index / columnCount) * (cellSize.height + GAP);
    return `<g transform="translate(${x} ${y})">
<text x="16" y="32" font-size="22" font-weight="bold">${escapeMarkup(sequence.getLabel(sequence.steps[index] as number))}</text>
<g transform="translate(0 ${HEADING_HEIGHT})">${(parseSVG(svg).lastElementChild as Element).outerHTML}</g>
<rect width="${cellSize.width}" height="${cellSize.height}" rx="10" fill="none" stroke="${OUTLINE_COLOR}"/></g>`;
  });
  rootElement.innerHTML = `<title>${escapeMarkup(sequence.title)}</title>
<rect width="${width}" height="${height}" fill="${getBackgroundColor(firstSvg)}"/>${frames.join("\n")}`;
  return rootElement.outerHTML;
}
