// Which of a query's columns are drawn as lines, and which lines share a scale.

import { extent } from "d3-array";
import type { Interval } from "../../draw/scale.js";
import type { QueryExecution } from "./execution.js";
import type { QueryStatistics } from "./layout-statistics.js";
import { memoize } from "./memo.js";

export const MAX_SERIES = 8;
const MAX_COLUMNS = 4;
/** On a shared scale, each line gets at least about this fraction of the height. */
const MIN_HEIGHT_FRACTION = 1 / 8;

export interface Plot {
  query: number;
  /** The columns to draw; `keys` are the columns that identify a line. */
  columns: string[];
  keys: string[];
  /** The minimum and maximum sampled value. */
  extent: Interval;
}

function createPlot({ timeline, labels }: QueryExecution, statistics: QueryStatistics, query: number): Plot {
  const { columns, extents, barColumns, description } = statistics;
  const fields = description.windows.flatMap(({ alias, stream }) =>
    (timeline.streams.find(({ name }) => name === stream)?.table.columns ?? []).map(({ name }) => ({ alias, name })),
  );
  // `*` has no columns in the description, and in a join it puts an alias before each name.
  const findSourceField = (column: string) => {
    const columnDescription = description.columns.find(({ name }) => name === column);
    if (columnDescription) return columnDescription.kind === "field" ? columnDescription.field?.name : undefined;
    return fields.find(({ alias, name }) => column === name || column === `${alias}.${name}`)?.name;
  };
  const createFieldMatcher = (names: (string | null | undefined)[]) => (column: string) =>
    names.includes(findSourceField(column) ?? "");
  const isTime = createFieldMatcher(timeline.streams.map(({ time }) => time));
  const isReferenced = createFieldMatcher(description.fields.map(({ name }) => name));
  const valueColumns = columns.filter((column) => !isTime(column) && !barColumns.includes(column));
  const numericColumns = valueColumns.filter((column) => extents.has(column));
  const computedColumns = numericColumns.filter((column) => findSourceField(column) === undefined);
  const plottedColumns =
    [computedColumns, numericColumns.filter(createFieldMatcher(labels.valueColumns)), numericColumns].find(
      (list) => list.length > 0,
    ) ?? [];
  const keys = valueColumns.filter(
    (column) =>
      !plottedColumns.includes(column) &&
      (computedColumns.length > 0 || (!extents.has(column) && isReferenced(column))),
  );
  const [low = 0, high = 0] = extent(plottedColumns.flatMap((column) => extents.get(column) ?? []));
  return { query, columns: plottedColumns.slice(0, MAX_COLUMNS), keys, extent: [low, high] };
}

/** Whether the values of `a` and `b` are close enough in magnitude to share a scale. */
function areComparable(a: Plot, b: Plot): boolean {
  const [smallerMagnitude = 0, largerMagnitude = 0] = [a, b]
    .map(({ extent }) => Math.max(...extent.map(Math.abs)))
    .sort((a, b) => a - b);
  return (
    smallerMagnitude >= largerMagnitude * MIN_HEIGHT_FRACTION || a.columns.some((column) => b.columns.includes(column))
  );
}

/** The queries that report numbers, in groups that share a scale. */
export function getPlotGroups(execution: QueryExecution): Plot[][] {
  const { timeline, statistics, labels } = execution;
  // The columns of a live stream become known over time.
  const schema = [...labels.valueColumns, ...statistics.queries.map(({ extents }) => extents.size)];
  return memoize(execution, "plots", schema, () => {
    const groups: Plot[][] = [];
    for (const plot of execution.statistics.queries.map((statistics, query) =>
      createPlot(execution, statistics, query),
    )) {
      if (plot.columns.length === 0) continue;
      // The magnitudes of a live stream are unknown, so each query has its own scale.
      const group =
        !timeline.isLive && groups.find((group) => group.every((otherPlot) => areComparable(plot, otherPlot)));
      if (group) group.push(plot);
      else groups.push([plot]);
    }
    return groups;
  });
}

/** Returns the name that distinguishes one line from the others of its query. */
export function formatSeriesName({ columns }: Plot, key: string, column: string): string {
  return key && columns.length > 1 ? `${key}: ${column}` : key || column;
}
