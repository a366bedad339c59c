// The cards of each query: its window contents, its result and its latest reports.

import { range } from "d3-array";
import { svg } from "lit";
import { type Drawing, layoutColumns, stackDrawings } from "../../../draw/drawing.js";
import { formatCount } from "../../../draw/format.js";
import { clamp, ease } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import { getExactText, ValueFormatter } from "../../../draw/value.js";
import type { Row, WindowView } from "../../../lib/engine/types.js";
import { toTimestamp } from "../../../lib/precise-date.js";
import { getValueFontSize } from "../axis.js";
import { formatQueryName, formatTime, formatTimeOfDay, formatValue, joinWithDots, truncateText } from "../format.js";
import type { QueryStatistics } from "../layout-statistics.js";
import { memoize } from "../memo.js";
import type { RenderContext } from "../render-context.js";
import {
  getResultExtent,
  isSession,
  type QueryResult,
  type QuerySnapshot,
  readResult,
  readWindows,
} from "../snapshot.js";
import { renderBarChart } from "./bars.js";
import { renderCell } from "./cell.js";
import { getRowHeight, type Note, renderCard, renderTable, type TableContent, type TableRow } from "./table.js";

const MAX_ROWS = 6;
const MAX_PRESENTATION_ROWS = 4;
/** The number of rows per page of an expanded table. */
const PAGE_SIZE = 20;
const MAX_COLUMNS = 12;
const MAX_REPORTS = 5;
const MAX_BAR_CHART_ROWS = 3;
const CARD_WIDTH = 190;
const NARROW_CARD_WIDTH = 130;
const GAP = 24;

interface Card {
  draw(width: number): Drawing;
  /** An expanded table takes a whole row of cards. */
  isExpanded?: boolean;
  /** True for a single value, which needs less width than a table. */
  isNarrow?: boolean;
  /** Identifies a table that can be expanded. */
  id?: string;
}

/** A list whose items are loaded on demand, from the end. */
interface LazyList<Item> {
  size: number;
  /** The maximum `size` over all steps. */
  maxSize: number;
  getLastItems(count: number): Item[];
}

interface Page<Item> extends Pick<TableContent, "capacity" | "size" | "above" | "below" | "allColumns"> {
  items: Item[];
  /** The button that collapses the table. It is undefined while the table is collapsed. */
  closeButton: Note | undefined;
}

/**
 * For a collapsed table, the last rows that fit and a button that expands it. For an expanded table, the current page.
 */
function getPage<Item>(
  { view, messages, interaction }: RenderContext,
  id: string,
  { size, maxSize, getLastItems }: LazyList<Item>,
): Page<Item> {
  const requestedPage = interaction?.pages.get(id);
  const createPageAction = (page: number | undefined) => interaction && (() => interaction.setPage(id, page));
  const createMoreButton = (count: number, page: number) =>
    count > 0 ? { text: messages.more(formatCount(count)), action: createPageAction(page) } : undefined;
  const emptyNote = size === 0 ? { text: messages.empty } : undefined;
  const commonProperties = {
    size: getValueFontSize(view),
    allColumns: {
      text: "…",
      name: messages.allColumns,
      action: requestedPage === undefined ? createPageAction(0) : undefined,
    },
  };
  if (requestedPage === undefined) {
    const capacity = clamp(maxSize, 2, view.height === undefined ? MAX_ROWS : MAX_PRESENTATION_ROWS);
    const items = getLastItems(size > capacity ? capacity - 1 : size);
    return {
      ...commonProperties,
      items,
      capacity,
      above: emptyNote ?? createMoreButton(size - items.length, 0),
      closeButton: undefined,
    };
  }
  const page = clamp(requestedPage, 0, Math.max(0, Math.ceil(size / PAGE_SIZE) - 1));
  const loadedCount = Math.min(size, (page + 1) * PAGE_SIZE);
  const items = getLastItems(loadedCount).slice(0, loadedCount - page * PAGE_SIZE);
  const capacity = Math.max(maxSize, size) > PAGE_SIZE ? PAGE_SIZE + 2 : Math.max(maxSize, size, 2);
  const closeButton = { text: messages.close, action: createPageAction(undefined) };
  return {
    ...commonProperties,
    items,
    capacity,
    above: emptyNote ?? createMoreButton(size - loadedCount, page + 1),
    below: createMoreButton(page * PAGE_SIZE, page - 1),
    closeButton,
  };
}

function takeLastItems<Item>(cachedItems: Item[], count: number, fetchItems: () => Item[]): Item[] {
  return count <= cachedItems.length ? cachedItems.slice(cachedItems.length - count) : fetchItems();
}

function createWindowCard(context: RenderContext, index: number, position: number): Card {
  const { execution, snapshot, view, messages } = context;
  const { timeline } = execution;
  const { windows } = snapshot.queries[index] as QuerySnapshot;
  const window = windows[position] as WindowView;
  const getExtent = (window: WindowView) => (isSession(window) ? window : getResultExtent(window));
  const size = getExtent(window)?.size ?? 0;
  const id = `window ${index} ${position}`;
  const fetchItems = (count: number) => {
    const extendedWindow = readWindows(execution.seekQuery(snapshot.step, index), timeline, count)[
      position
    ] as WindowView;
    return execution.listTuples(extendedWindow, getExtent(extendedWindow), count);
  };
  const { maxTupleCount, description } = execution.statistics.queries[index] as QueryStatistics;
  const page = getPage(context, id, {
    size,
    maxSize: maxTupleCount,
    getLastItems: (count) =>
      takeLastItems(execution.listTuples(window, getExtent(window)), count, () =>
        memoize(snapshot, id, [count], () => fetchItems(count)),
      ),
  });
  const stream = execution.findStreamIndex(window.stream);
  const referencedColumns = description.fields.filter(({ window }) => window === position).map(({ name }) => name);
  const priorityColumns = new Set([timeline.streams[stream]?.time ?? "", ...referencedColumns]);
  const fields = timeline
    .getTable(stream)
    .columns.filter(
      ({ name }, columnIndex) => page.closeButton || columnIndex < MAX_COLUMNS || priorityColumns.has(name),
    );
  const rows = page.items.map((tuple): TableRow => {
    const isNew = tuple === snapshot.step - 1;
    const cells = fields.map((column) => timeline.getCell(tuple, column.name));
    return { cells, tint: execution.labels.getTint(tuple), isNew, opacity: isNew ? ease(view.progress, 0.2) : 1 };
  });
  const title = joinWithDots(
    formatQueryName(index, snapshot.queries.length),
    messages.window + (windows.length > 1 ? ` ${window.alias}` : ""),
  );
  const note = page.closeButton ?? { text: messages.tuples(formatCount(size)) };
  const content: TableContent = { ...page, header: fields.map(({ name }) => name), rows, priorityColumns };
  return {
    draw: (width) => renderCard("window", width, title, note, color.window, renderTable(width, content)),
    id,
    isExpanded: !!page.closeButton,
  };
}

/** Draws a one-row result as large values, each in the largest font size that fits its tile. */
function renderValueTiles(
  { execution, view }: RenderContext,
  width: number,
  statistics: QueryStatistics,
  names: string[],
  row: Row | undefined,
): Drawing {
  const columnCount = clamp(Math.floor(width / (view.height === undefined ? 76 : 110)), 1, names.length);
  const tileWidth = width / columnCount;
  const maxFontSize = clamp(tileWidth / 5.5, getValueFontSize(view) + 2, 32);
  const formatter = new ValueFormatter(Object.values(row ?? {}));
  const body = names.map((name, index) => {
    const [x, y] = [(index % columnCount) * tileWidth, Math.floor(index / columnCount) * (maxFontSize + 30)];
    const unit = (row?.[name] != null && execution.labels.getUnit(statistics, name)) || "";
    const valueWidth = tileWidth - 6 - (unit ? estimateTextWidth(unit) + 5 : 0);
    const size = clamp(valueWidth / (1.1 * estimateTextWidth(formatValue(row?.[name]), 1)), 13, maxFontSize);
    const unitX = x + Math.min(valueWidth, estimateTextWidth(formatValue(row?.[name]), size) * 1.1) + 5;
    const middle = y + 24 + maxFontSize / 2;
    return svg`${renderLabel(x, y + 11, truncateText(name, tileWidth - 6), { fill: color.muted })}<g class="figure">${renderCell(x, middle, row?.[name], formatter, { width: valueWidth / 1.09, size, bold: true })}</g>
      ${unit ? renderLabel(unitX, middle + (size - 13) * 0.35, unit, { fill: color.muted }) : ""}`;
  });
  return { height: Math.ceil(names.length / columnCount) * (maxFontSize + 30), body: svg`${body}` };
}

/** A query's result at `step`, or `null` until the user fetches one. */
export type ResultSnapshot = { result: QueryResult; step: number } | null;

function createResultCards(context: RenderContext, index: number, resultSnapshot: ResultSnapshot): Card[] {
  const { execution, snapshot, view, messages } = context;
  const statistics = execution.statistics.queries[index] as QueryStatistics;
  const queryLabel = formatQueryName(index, snapshot.queries.length);
  const result = resultSnapshot?.result ?? { time: null, rows: [], size: 0 };
  const createTimeNote = (width: number): Note => {
    if (!resultSnapshot || result.time === null) return { text: resultSnapshot ? "" : messages.notFetched };
    return {
      text: `τ = ${(width < 260 ? formatTimeOfDay : formatTime)(toTimestamp(result.time), execution.timeline.showsDates)}`,
    };
  };
  const scalarColumns = statistics.columns.filter((name) => !statistics.barColumns.includes(name));
  const bars = range(Math.min(statistics.maxRowCount, MAX_BAR_CHART_ROWS)).flatMap((rowIndex) => {
    const row = result.rows[rowIndex];
    const key =
      statistics.maxRowCount > 1 && row && scalarColumns[0] !== undefined && formatValue(row[scalarColumns[0]]);
    return statistics.barColumns.map((name): Card => {
      const bounds = statistics.description.columns.find((column) => column.name === name)?.histogram;
      const renderContent = (width: number) =>
        renderBarChart(context, width, row?.[name], statistics.maxBarCount, bounds);
      return {
        draw: (width) =>
          renderCard(
            "result",
            width,
            joinWithDots(queryLabel, name, key),
            createTimeNote(width),
            color.result,
            renderContent(width),
          ),
      };
    });
  });
  if (scalarColumns.length === 0 && bars.length > 0 && statistics.maxRowCount === 1) return bars;
  const title = joinWithDots(
    queryLabel,
    view.panels.has("reports") || view.controls.has("fetch") ? messages.fetched : messages.result,
  );
  if (statistics.maxRowCount === 1 && result.size <= 1 && !result.error && scalarColumns.length <= MAX_COLUMNS) {
    const renderContent = (width: number) =>
      renderValueTiles(context, width, statistics, scalarColumns, result.rows[0]);
    return [
      {
        draw: (width) => renderCard("result", width, title, createTimeNote(width), color.result, renderContent(width)),
        isNarrow: scalarColumns.length === 1,
      },
      ...bars,
    ];
  }
  const [id, step] = [`result ${index}`, resultSnapshot?.step ?? 0];
  const fetchItems = (count: number) =>
    memoize(snapshot, id, [step, count], () => readResult(execution.seekQuery(step, index), count).rows);
  const page = getPage(context, id, {
    size: result.size,
    maxSize: statistics.maxRowCount,
    getLastItems: (count) => takeLastItems(result.rows, count, () => fetchItems(count)),
  });
  const header = scalarColumns.slice(0, page.closeButton ? undefined : MAX_COLUMNS);
  const rows = page.items.map((row) => ({
    cells: header.map((name) => row[name]),
    tint: execution.labels.getRowTint(row),
  }));
  const above = result.error ? { text: context.formatError(result.error) } : resultSnapshot ? page.above : undefined;
  const draw = (width: number) =>
    renderCard(
      "result",
      width,
      title,
      page.closeButton ?? createTimeNote(width),
      color.result,
      renderTable(width, { ...page, header, rows, above }),
    );
  return [{ draw, id, isExpanded: !!page.closeButton }, ...bars];
}

function createReportsCard({ execution, snapshot, view, messages }: RenderContext, index: number): Card {
  const { output } = (execution.statistics.queries[index] as QueryStatistics).description;
  const [sign, fill] = { istream: ["+", color.enter], dstream: ["−", color.leave], rstream: ["", color.ink] }[
    output
  ] as [string, string];
  const [size, count] = [getValueFontSize(view), view.height === undefined ? MAX_REPORTS : MAX_PRESENTATION_ROWS];
  const pitch = getRowHeight(size);
  const reports = (snapshot.queries[index] as QuerySnapshot).reports.slice(-count);
  const title = joinWithDots(formatQueryName(index, snapshot.queries.length), messages.pushed);
  const formatter = new ValueFormatter(reports.flatMap(({ rows }) => rows.slice(0, 20).flatMap(Object.values)));
  const draw = (width: number) => {
    const format = width < 340 ? formatTimeOfDay : formatTime;
    const times = reports.map(({ time, timing }) =>
      time === null
        ? ""
        : joinWithDots(
            `τ = ${format(toTimestamp(time), execution.timeline.showsDates)}`,
            timing && messages.timings[timing],
          ),
    );
    const indent = Math.max(48, ...times.map((time) => estimateTextWidth(time))) + 14;
    const lines = reports.map(({ rows, step }, row) => {
      const exactTexts: string[] = [];
      const formatCells = (values: Row) =>
        Object.values(values).map((cell) => {
          if (typeof cell !== "number") return formatValue(cell);
          const text = formatter.format(cell);
          const exactText = getExactText(cell, text);
          if (exactText) exactTexts.push(exactText);
          return text;
        });
      const rowTexts = rows.slice(0, 20).map((values) => `${sign}(${formatCells(values).join(", ")})`);
      // Truncate at row boundaries, so that no number loses digits.
      const fittingRows = rowTexts.filter(
        (_, rowIndex) => estimateTextWidth(`${rowTexts.slice(0, rowIndex + 1).join(" ")} …`, size) <= width - indent,
      );
      const reportText =
        fittingRows.length === rows.length
          ? rowTexts.join(" ")
          : fittingRows.length > 0
            ? `${fittingRows.join(" ")} …`
            : messages.rows(formatCount(rows.length));
      const [y, isNew] = [row * pitch, step === snapshot.step];
      return svg`<g class="row" opacity=${isNew ? ease(view.progress, 0.3) : 1}>
        <rect y=${y + 2} width=${width} height=${pitch - 2} rx="5" fill=${color.surface} stroke=${isNew ? color.result : "none"} />
        ${renderLabel(8, y + pitch / 2 + 1, times[row] as string, { fill: color.muted })}
        ${renderLabel(indent, y + pitch / 2 + 1, reportText || messages.empty, { size: reportText ? size : 13, bold: isNew, fill: reportText ? fill : color.muted, exact: exactTexts.join(", ") || undefined })}</g>`;
    });
    return renderCard("reports", width, title, { text: output.toUpperCase() }, color.result, {
      height: count * pitch + 2,
      body: svg`${lines}`,
    });
  };
  return { draw };
}

/** `fetched` replaces the current results when the user fetches results manually. */
export function renderCards(
  context: RenderContext,
  width: number,
  fetchedResults: ResultSnapshot[] | undefined,
): Drawing {
  const { snapshot, view } = context;
  const { panels } = view;
  const cardsByQuery = snapshot.queries.map(({ windows, current }, index): Card[] => [
    ...(panels.has("window") ? windows : []).map((_, position) => createWindowCard(context, index, position)),
    ...(panels.has("result")
      ? createResultCards(
          context,
          index,
          fetchedResults ? (fetchedResults[index] ?? null) : { result: current, step: snapshot.step },
        )
      : []),
    ...(panels.has("reports") ? [createReportsCard(context, index)] : []),
  ]);
  const createCardRenderer =
    ({ draw, id }: Card) =>
    (width: number): Drawing => {
      const { height, body } = draw(width);
      return { height, body: context.interaction && id ? svg`<g data-table=${id}>${body}</g>` : body };
    };
  const minCardWidth = cardsByQuery.flat().every(({ isNarrow }) => isNarrow) ? NARROW_CARD_WIDTH : CARD_WIDTH;
  const maxCardsPerRow = Math.max(1, Math.floor((width + GAP) / (minCardWidth + GAP)));
  const isOneRow =
    cardsByQuery.every((cards) => cards.length === 1) ||
    (view.height !== undefined && cardsByQuery.flat().length <= maxCardsPerRow);
  const rows = (isOneRow ? [cardsByQuery.flat()] : cardsByQuery).flatMap((cards) => {
    const collapsedCards = cards.filter(({ isExpanded }) => !isExpanded).map(createCardRenderer);
    const columnCount = Math.ceil(collapsedCards.length / Math.ceil(collapsedCards.length / maxCardsPerRow));
    return [
      ...cards.filter(({ isExpanded }) => isExpanded).map((card) => createCardRenderer(card)(width)),
      ...range(0, collapsedCards.length, columnCount).map((start) =>
        layoutColumns(width, 0, collapsedCards.slice(start, start + columnCount), GAP),
      ),
    ];
  });
  return stackDrawings(rows, 14);
}
