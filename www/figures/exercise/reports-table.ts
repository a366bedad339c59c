// A table of arrivals with the expected report for each, and the student's incorrect report.

import { range, sum } from "d3-array";
import { nothing, svg } from "lit";
import { type Drawing, stackDrawings, translate } from "../../draw/drawing.js";
import { formatNumber } from "../../draw/format.js";
import { color } from "../../draw/palette.js";
import { estimateTextWidth, renderLabel, wrapText } from "../../draw/text.js";
import type { View } from "../../element/figure.js";
import type { Report } from "../../lib/engine/types.js";
import { formatValue, truncateText } from "../query/format.js";
import type { Messages } from "./locales/en.js";
import { type ReportsTable, VISIBLE_ROW_COUNT } from "./question.js";

const MAX_COLUMNS = 4;
/** The maximum number of result rows that are listed for one arrival. */
const MAX_RESULT_ROWS = 60;
const ROW_HEIGHT = 26;
const LINE_HEIGHT = 19;
const BLOCK_GAP = 16;

/** Formats `value` at the precision to which answers are compared. */
export function formatReportNumber(value: number): string {
  const roundedValue = Number.isInteger(value) ? value : Number(value.toPrecision(12));
  return formatNumber(roundedValue, Number.isSafeInteger(roundedValue) ? 17 : 10);
}

function formatReports(reports: Report[], messages: Messages): string {
  const formatRow = (row: Report["rows"][number]) =>
    Object.values(row)
      .map((value) => (typeof value === "number" ? formatReportNumber(value) : formatValue(value)))
      .join(" ");
  const parts = reports.flatMap(({ rows }) =>
    rows.length > 0
      ? rows.map((row, index) => formatRow(row) + (index + 1 < rows.length ? "," : ";"))
      : `${messages.noRows};`,
  );
  const text = parts.slice(0, MAX_RESULT_ROWS).join(" ");
  return (parts.length > MAX_RESULT_ROWS ? `${text} …` : text.slice(0, -1)) || messages.nothing;
}

/** Returns the header row, and a row for each arrival. The last cell of each is the expected report. */
function listRows({ scenario, start, end }: ReportsTable, messages: Messages): string[][] {
  const { timeline, description } = scenario;
  const allNames = [...new Set(timeline.streams.flatMap(({ table }) => table.columns.map(({ name }) => name)))];
  const isReferenced = (name: string) =>
    timeline.streams.some(({ time }) => time === name) || description.fields.some((field) => field.name === name);
  const selectsAll = description.columns.length === 0;
  const names = allNames.length > MAX_COLUMNS && !selectsAll ? allNames.filter(isReferenced) : allNames;
  const rows = range(start, end).map((tuple) => {
    const stream = scenario.getStream(tuple);
    const cells = names.map((name) =>
      name === stream.time ? scenario.formatTupleTime(tuple) : scenario.formatCell(tuple, name),
    );
    return [stream.name, ...cells, formatReports(scenario.getResultAfter(tuple).reports, messages)];
  });
  return [["", ...names, messages.expectedReport], ...rows].map((row) =>
    row.slice(timeline.streams.length > 1 ? 0 : 1),
  );
}

/** Returns the column widths that fit `rows` into `availableWidth`, where words allow it. */
function computeColumnWidths(rows: string[][], availableWidth: number, size: number): number[] {
  const measureColumns = (split: (cell: string) => string[]) =>
    (rows[0] as string[]).map((_, column) =>
      Math.max(...rows.flatMap((row) => split(row[column] ?? "")).map((text) => estimateTextWidth(text, size) * 1.06)),
    );
  const requiredWidths = measureColumns((cell) => [cell]);
  // A column is never narrower than its longest word, since a truncated value could not be used.
  const minWidths = measureColumns((cell) => cell.split(" ")).map((width) => Math.min(width, 16 * size));
  const limitWidths = (maxWidth: number) =>
    requiredWidths.map((width, column) => Math.max(Math.min(width, maxWidth), minWidths[column] as number));
  let maxWidth = availableWidth;
  while (maxWidth > 0 && sum(limitWidths(maxWidth)) > availableWidth) maxWidth -= 4;
  return limitWidths(maxWidth);
}

/** Cells wrap, and a long table continues in blocks side by side. The student's report is under the expected one. */
export function renderReportsTable(table: ReportsTable, view: View, messages: Messages): Drawing {
  const { start, actualReports } = table;
  const [header, ...rows] = listRows(table, messages) as [string[], ...string[][]];
  const reportColumn = header.length - 1;
  const actualRow = actualReports && [
    ...Array<string>(reportColumn).fill(""),
    formatReports(actualReports.at(-1) ?? [], messages),
  ];
  const mistakeIndex = actualReports ? actualReports.length - 1 - start : -1;
  const [size, padding] = view.width < 440 ? [13, 12] : [15, rows.length > VISIBLE_ROW_COUNT ? 20 : 32];
  const totalPadding = padding * (header.length + 1);
  const widths = computeColumnWidths([header, ...rows, actualRow ?? []], view.width - totalPadding, size);
  // Widen the first column to fit the label of the student's row.
  const labelWidth = estimateTextWidth(messages.actualReport, size) + padding;
  widths[0] = (widths[0] as number) + Math.max(0, labelWidth - sum(widths.slice(0, -1), (width) => width + padding));
  const blockWidth = sum(widths) + totalPadding;
  const getColumnX = (column: number) => sum(widths.slice(0, column)) + padding * (column + 1);

  const drawRow = (cells: string[]) => {
    const cellLines = cells.map((cell, column) => wrapText(cell, widths[column] as number, size * 1.059));
    const renderCell = (lines: string[], column: number) => {
      const isReport = column === reportColumn;
      const isMuted = isReport ? cells[column] === messages.nothing : cells === header;
      const fill = cells === actualRow ? color.error : isMuted ? color.muted : isReport ? color.result : color.ink;
      const style = { size, fill, bold: cells === header || (isReport && !isMuted) };
      return lines.map((line, index) => {
        const text = truncateText(line, widths[column] as number, size);
        return renderLabel(getColumnX(column), ROW_HEIGHT / 2 + index * LINE_HEIGHT, text, style);
      });
    };
    const lineCount = Math.max(1, ...cellLines.map(({ length }) => length));
    return { height: ROW_HEIGHT + (lineCount - 1) * LINE_HEIGHT, body: cellLines.map(renderCell) };
  };
  const renderBox = (height: number, fill: string, stroke = "none") =>
    svg`<rect width=${blockWidth} height=${height} rx="6" fill=${fill} stroke=${stroke} stroke-width="2" />`;
  const drawArrival = (index: number): Drawing => {
    const { height, body } = drawRow(rows[index] as string[]);
    const expected = svg`${index % 2 ? nothing : renderBox(height, color.surface)}${body}`;
    if (index !== mistakeIndex || !actualRow) return { height, body: expected };
    const actual = drawRow(actualRow);
    const labelStyle = { size, anchor: "end", fill: color.error } as const;
    const label = renderLabel(getColumnX(reportColumn) - padding, ROW_HEIGHT / 2, messages.actualReport, labelStyle);
    return {
      height: height + actual.height,
      body: svg`${expected}${translate(0, height, [label, actual.body])}${renderBox(height + actual.height, "none", color.error)}`,
    };
  };

  const maxBlockCount = Math.max(1, Math.floor((view.width + BLOCK_GAP) / (blockWidth + BLOCK_GAP)));
  const blockLength = Math.ceil(
    rows.length / Math.min(maxBlockCount, Math.ceil(rows.length / (VISIBLE_ROW_COUNT + 2))),
  );
  const blocks = range(0, rows.length, blockLength).map((first) => {
    const { height, body } = drawRow(header);
    const arrivals = range(first, Math.min(first + blockLength, rows.length)).map(drawArrival);
    return stackDrawings([{ height, body: svg`${body}` }, ...arrivals], 0);
  });
  const width = blocks.length * (blockWidth + BLOCK_GAP) - BLOCK_GAP;
  const scale = Math.min(1, view.width / width);
  const body = svg`<g class="reports" transform="translate(${Math.max(0, (view.width - width) / 2)} 0) scale(${scale})">
    ${blocks.map((block, index) => translate(index * (blockWidth + BLOCK_GAP), 0, block.body))}</g>`;
  // Reserve the student's row, so that the query input does not shift when the row appears.
  const reservedHeight = view.interactive && !actualRow ? ROW_HEIGHT : 0;
  const minHeight = view.interactive ? (VISIBLE_ROW_COUNT + 2) * ROW_HEIGHT : 0;
  return { height: Math.max(minHeight, ...blocks.map(({ height }) => height + reservedHeight)) * scale + 2, body };
}
