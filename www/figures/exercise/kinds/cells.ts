// Extracts the numeric cells of a result, which become answer fields.

import type { Row } from "../../../lib/engine/types.js";
import { formatValue } from "../../query/format.js";
import { dropRoundingError } from "../question.js";
import type { Scenario } from "../scenario.js";

export interface Cell {
  /** The column name, prefixed with the group key if the result is grouped. */
  name: string;
  value: number;
}

/** The aggregate cells of `rows`. Returns an empty array unless all values are finite and all names are distinct. */
export function getResultCells(scenario: Scenario, rows: readonly Row[]): Cell[] {
  const { description } = scenario;
  const cells = rows.flatMap((row) => {
    const group = description.columns
      .filter(({ isAggregated }) => !isAggregated)
      .map(({ name }) => formatValue(row[name]));
    const aggregates = description.columns.filter(({ isAggregated }) => isAggregated);
    return aggregates.map(({ name }) => ({
      name: group.length > 0 ? `${group.join(", ")}: ${name}` : name,
      value: row[name],
    }));
  });
  const isUnambiguous =
    cells.every(({ value }) => Number.isFinite(value)) && new Set(cells.map(({ name }) => name)).size === cells.length;
  if (!isUnambiguous) return [];
  return (cells as Cell[]).map(({ name, value }) => ({ name, value: dropRoundingError(value, scenario.magnitude) }));
}

export function getResultValues(scenario: Scenario, rows: readonly Row[]): number[] {
  return getResultCells(scenario, rows).map(({ value }) => value);
}
