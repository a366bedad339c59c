// Summarises a report in one label, for the windows and arrival panels.

import { formatCount, formatExact } from "../../../draw/format.js";
import { estimateTextWidth } from "../../../draw/text.js";
import { getExactText, ValueFormatter } from "../../../draw/value.js";
import type { Report } from "../../../lib/engine/types.js";
import { toTimestamp } from "../../../lib/precise-date.js";
import { formatValue, truncateText } from "../format.js";
import type { QueryStatistics } from "../layout-statistics.js";
import { memoize } from "../memo.js";
import type { RenderContext } from "../render-context.js";
import type { WindowSpan } from "../spans.js";
import type { LaneLayout } from "./lane-layout.js";

const MAX_LISTED_ROWS = 8;

type ReportSource = { query: number; lane?: LaneLayout; spans?: WindowSpan[]; slices?: WindowSpan[] | undefined };

/** Returns the formatter for the results of `query` and of its `slices` that the axis shows. */
function getReportFormatter({ snapshot, axis }: RenderContext, { query, slices = [] }: ReportSource): ValueFormatter {
  return memoize(axis, "report formatter", [query, slices.length], () => {
    const reports = [...(snapshot.queries[query]?.reports ?? []), ...slices.flatMap(({ report }) => report ?? [])];
    return new ValueFormatter(
      reports
        .filter(({ time, revision }) => (revision?.to ?? toTimestamp(time)) >= axis.x.domain[0])
        .flatMap((report) => (report.revision ?? report).rows.slice(0, MAX_LISTED_ROWS).flatMap(Object.values)),
    );
  });
}

/**
 * Formats a report to fit `availableWidth`: its values if they fit, or else its row count. `exact` is set if `text`
 * shortens a value.
 */
export function formatReportSummary(
  context: RenderContext,
  source: ReportSource,
  { rows }: Pick<Report, "rows">,
  availableWidth: number,
  size: number,
): { text: string; exact?: string | undefined } {
  if (rows.length === 0) return { text: "–" };
  const { lane, query } = source;
  const { description } = context.execution.statistics.queries[query] as QueryStatistics;
  const keys = lane?.isPartition && lane.name ? description.windows[0]?.partitionBy : [];
  const keyColumns = description.columns.filter(
    ({ kind, field }) => kind === "field" && keys?.includes(field?.name ?? ""),
  );
  const cells = rows.slice(0, MAX_LISTED_ROWS).map((row) =>
    Object.keys(row)
      .filter((name) => !keyColumns.some((key) => key.name === name))
      .map((name) => row[name]),
  );
  const formatter = getReportFormatter(context, source);
  const fitsWidth = (text: string) => estimateTextWidth(text, size) <= availableWidth;
  const firstValue = cells[0]?.[0];
  if (rows.length === 1 && cells[0]?.length === 1 && typeof firstValue === "number") {
    let text = formatter.format(firstValue);
    for (let maxLength = text.length - 1; maxLength > 1 && !fitsWidth(text); maxLength--) {
      const shortText = formatter.format(firstValue, maxLength);
      if (shortText.length < text.length) text = shortText;
    }
    return { text, exact: getExactText(firstValue, text) };
  }
  const joinCells = (formatNumber: (value: number) => string) =>
    cells
      .map((row) =>
        row
          .map((value) => (typeof value === "number" ? formatNumber(value) : formatValue(value)))
          .join(description.groupBy.length > 0 || rows.length > 1 ? " " : " · "),
      )
      .join(", ");
  const shortText = joinCells((value) => formatter.format(value, 6));
  if (rows.length > 1 && (rows.length > cells.length || !fitsWidth(shortText)))
    return { text: truncateText(context.messages.rows(formatCount(rows.length)), availableWidth, size) };
  const [text, exact] = [truncateText(shortText, availableWidth, size), joinCells(formatExact)];
  return { text, exact: text === exact ? undefined : exact };
}
