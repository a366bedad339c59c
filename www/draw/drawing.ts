import { type SVGTemplateResult, svg } from "lit";

/** SVG content whose top left corner is at 0, 0. */
export interface Drawing {
  height: number;
  body: SVGTemplateResult;
}

export function translate(x: number, y: number, body: unknown): SVGTemplateResult {
  return svg`<g transform="translate(${x} ${y})">${body}</g>`;
}

/** Stacks `drawings` vertically, `gap` apart. Falsy entries are skipped. */
export function stackDrawings(drawings: readonly (Drawing | false | undefined)[], gap = 16): Drawing {
  let y = 0;
  const children = drawings.map((drawing) => {
    if (!drawing || drawing.height === 0) return undefined;
    y += drawing.height + gap;
    return translate(0, y - drawing.height - gap, drawing.body);
  });
  return { height: Math.max(0, y - gap), body: svg`${children}` };
}

type ColumnRenderer = (width: number) => Drawing;

/** Lays out equal columns if each gets at least `minWidth`, and stacks them otherwise. */
export function layoutColumns(
  width: number,
  minWidth: number,
  renderers: readonly (ColumnRenderer | false)[],
  gap = 32,
): Drawing {
  const enabledRenderers = renderers.filter((column) => column !== false);
  const columnWidth = Math.floor((width + gap) / enabledRenderers.length - gap);
  if (columnWidth < minWidth) return stackDrawings(enabledRenderers.map((column) => column(width)));
  const drawings = enabledRenderers.map((column) => column(columnWidth));
  return {
    height: Math.max(0, ...drawings.map(({ height }) => height)),
    body: svg`${drawings.map(({ body }, index) => translate(index * (columnWidth + gap), 0, body))}`,
  };
}
