// Detects totals rows, which would be counted twice. A label such as "Total" may be a key, so it is not sufficient.

import type { ConvertedColumn } from "./convert.js";

const TOTALS_LABELS = new Set(
  "total,totals,grand total,subtotal,sum,average,mean,summe,gesamt,insgesamt,totale,totaal,totalt,somme,suma,soma,razem,итого,всего,合计,总计,小计,合計,總計,平均,합계".split(
    ",",
  ),
);

/** Rounded shares add up to a little more or less than their total. */
const TOLERANCE = 0.02;

export function isTotalsLabel(cell: string): boolean {
  return cell.length < 14 && TOTALS_LABELS.has(cell.toLowerCase().replace(/ ?[:\uff1a]$/, ""));
}

/** Returns the `candidateRows` that lack a time or equal the sum of other rows. */
export function findTotalsRows(convertedColumns: ConvertedColumn[], candidateRows: readonly number[]): number[] {
  if (candidateRows.length === 0) return [];
  const totalsRows = new Set<number>();
  const candidateSet = new Set(candidateRows);
  for (const { column, rawColumn } of convertedColumns) {
    if (column.type === "text") continue;
    const { values } = column;
    const dataValues = values.filter((value, row) => !candidateSet.has(row) && !Number.isNaN(value));
    const grandTotal = dataValues.reduce((sum, value) => sum + value, 0);
    let [subtotal, count] = [0, 0];
    for (const [row, value] of values.entries()) {
      if (!candidateSet.has(row)) {
        [subtotal, count] = [subtotal + (value || 0), count + 1];
        continue;
      }
      const isNear = (sum: number) => Math.abs(value - sum) < TOLERANCE * Math.abs(sum);
      const isSum = (count > 1 && isNear(subtotal)) || (dataValues.length > 1 && isNear(grandTotal));
      const lacksValue =
        Number.isNaN(value) && (column.type === "time" || isTotalsLabel(rawColumn.cells[row] as string));
      if (lacksValue || (column.type === "number" && isSum)) totalsRows.add(row);
      [subtotal, count] = [0, 0];
    }
  }
  return candidateRows.filter((row) => totalsRows.has(row));
}
