// The cards and tables that show window contents, results and reports.

import { cumsum, sort, sum } from "d3-array";
import { nothing, type SVGTemplateResult, svg } from "lit";
import { type Drawing, translate } from "../../../draw/drawing.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, PRESENTATION_FONT_SIZES, renderLabel } from "../../../draw/text.js";
import { ValueFormatter } from "../../../draw/value.js";
import type { Value } from "../../../lib/engine/types.js";
import { formatDate, formatValue, truncateText } from "../format.js";
import { renderCell } from "./cell.js";

const HEADER_HEIGHT = 22;

type Cell = Value | undefined;

export interface TableRow {
  cells: Cell[];
  tint?: string | undefined;
  /** Rises from 0 to 1 as a new row fades in. */
  opacity?: number;
  isNew?: boolean;
}

/** A short label, drawn as a button if it has an `action`. */
export interface Note {
  text: string;
  name?: string;
  action?: (() => void) | undefined;
}

export interface TableContent {
  header: string[];
  rows: TableRow[];
  /** The fixed height of the table in rows. `above` and `below` take one row each. */
  capacity: number;
  /** The font size of the cells, if all columns fit at that size. */
  size: number;
  above?: Note | undefined;
  below?: Note | undefined;
  /** The columns that take priority when not all columns fit. */
  priorityColumns?: ReadonlySet<string>;
  /** The note shown in the header when columns are omitted. */
  allColumns?: Note;
}

export function getRowHeight(size: number): number {
  return size + 9;
}

function renderNote({ text, name, action }: Note, x: number, y: number, anchor: "start" | "end"): SVGTemplateResult {
  if (!action) return renderLabel(x, y, text, { anchor, fill: color.muted });
  const width = Math.max(28, estimateTextWidth(text) + 12);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  };
  return svg`<g class="note-button" role="button" tabindex="0" aria-label=${name ?? nothing} @click=${action} @keydown=${onKeyDown}>
    <rect x=${anchor === "end" ? x - width + 4 : x - 6} y=${y - 12} width=${width} height="24" rx="6" fill="transparent" />
    ${renderLabel(x, y, text, { anchor, bold: true, fill: color.window })}</g>`;
}

/** Draws `title` and `note` above `content`. A `note` without an action is omitted if it does not fit. */
export function renderCard(
  name: string,
  width: number,
  title: string,
  note: Note,
  accent: string,
  content: Drawing,
): Drawing {
  const heading = truncateText(title, note.action ? width - 60 : width);
  const noteFits = note.action || estimateTextWidth(heading) * 1.05 + estimateTextWidth(note.text) + 4 <= width;
  return {
    height: content.height + 22,
    body: svg`<g class=${name}>${renderLabel(0, 7, heading, { bold: true, fill: accent })}${noteFits ? renderNote(note, width, 7, "end") : nothing}
      <path d="M0 19H${width}" stroke=${accent} stroke-width="1.5" />${translate(0, 22, content.body)}</g>`,
  };
}

/** If `cells` are dates with times of day, omits the day or else the year that they all share. */
function shortenDates(cells: Cell[]): Cell[] {
  if (!cells.every((cell) => cell instanceof Date)) return cells;
  const texts = cells.map(formatDate);
  const prefix = [/^\S+ /, /^\d+-(?=\S+ )/]
    .map((pattern) => pattern.exec(texts[0] ?? "")?.[0])
    .find((prefix) => prefix && texts.every((text) => text.startsWith(prefix)));
  return prefix ? texts.map((text) => text.slice(prefix.length)) : cells;
}

/** Shortens dates, and then reduces the font from `maxSize`, until all columns fit `width` or neither is possible. */
function fitColumns(width: number, header: string[], rows: TableRow[], maxSize: number) {
  const fullColumns = header.map((_, column) => rows.map(({ cells }) => cells[column]));
  const measureColumns = (columns: Cell[][], size: number) => {
    const requiredWidths = columns.map((cells, column) => {
      const widths = cells.map((cell) => estimateTextWidth(formatValue(cell), size));
      const requiredWidth = 10 + Math.max(24, estimateTextWidth(header[column] ?? ""), ...widths);
      // Only text columns are truncated to half the table's width.
      const isText = fullColumns[column]?.some((cell) => typeof cell === "string");
      return Math.min(isText && header.length > 1 ? width / 2 : width - 24, requiredWidth);
    });
    return { columns, size, requiredWidths, fits: sum(requiredWidths) <= width - 8 };
  };
  let layout = measureColumns(fullColumns, maxSize);
  for (let size = maxSize; !layout.fits && size >= PRESENTATION_FONT_SIZES.label; size--)
    layout = measureColumns(fullColumns.map(shortenDates), size);
  return layout;
}

export function renderTable(
  width: number,
  { header, rows, capacity, size: maxSize, above, below, priorityColumns, allColumns }: TableContent,
): Drawing {
  const pitch = getRowHeight(maxSize);
  const { columns, size, requiredWidths, fits } = fitColumns(width, header, rows, maxSize);
  // Columns that do not fit are omitted, which needs space in the header for `allColumns`.
  const availableWidth = fits ? width - 8 : width - 24;
  const getRequiredWidth = (column: number) => requiredWidths[column] as number;
  const columnsByPriority = sort(header.keys(), (column) => !priorityColumns?.has(header[column] as string));
  const cumulativeWidths = cumsum(columnsByPriority, getRequiredWidth);
  const visibleColumns = sort(
    columnsByPriority.filter((_, rank) => (cumulativeWidths[rank] as number) <= availableWidth),
  );
  const isTruncated = visibleColumns.length < header.length;
  const scaleFactor = availableWidth / sum(visibleColumns, getRequiredWidth);
  const columnLayouts = visibleColumns.map((column, position) => ({
    column,
    x: 8 + scaleFactor * sum(visibleColumns.slice(0, position), getRequiredWidth),
    availableWidth: scaleFactor * getRequiredWidth(column) - 4,
  }));
  const formatter = new ValueFormatter(columns.flat());
  const rowElements = rows.map(({ tint, opacity = 1, isNew }, index) => {
    const y = HEADER_HEIGHT + (index + (above ? 1 : 0)) * pitch;
    const cells = columnLayouts.map(({ column, x, availableWidth }) =>
      renderCell(x, y + pitch / 2, columns[column]?.[index], formatter, { width: availableWidth, size }),
    );
    return svg`<g class="row" opacity=${opacity}><rect y=${y + 1} width=${width} height=${pitch - 2} rx="5" fill=${tint ?? color.surface}
      fill-opacity=${tint ? 0.6 : 1} stroke=${isNew ? color.enter : "none"} />${cells}</g>`;
  });
  const headerLabels = columnLayouts.map(({ column, x, availableWidth }) =>
    renderLabel(x, HEADER_HEIGHT / 2, truncateText(header[column] ?? "", availableWidth), { fill: color.muted }),
  );
  const renderNoteRow = (note: Note | undefined, row: number) =>
    note
      ? renderNote(
          { ...note, text: truncateText(note.text, width - 8) },
          8,
          HEADER_HEIGHT + (row + 0.5) * pitch,
          "start",
        )
      : nothing;
  return {
    height: HEADER_HEIGHT + capacity * pitch,
    body: svg`${headerLabels}${isTruncated && allColumns ? renderNote(allColumns, width - 2, HEADER_HEIGHT / 2, "end") : nothing}
      ${renderNoteRow(above, 0)}${rowElements}${renderNoteRow(below, rows.length + (above ? 1 : 0))}`,
  };
}
