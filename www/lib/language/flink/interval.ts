// Flink's INTERVAL literals.

import { createExpectedError, createUnsupportedError, type Token } from "./tokens.js";

const UNIT_MILLISECONDS = {
  WEEK: 604_800_000,
  DAY: 86_400_000,
  HOUR: 3_600_000,
  MINUTE: 60_000,
  SECOND: 1000,
  MILLISECOND: 1,
};
const UNITS = Object.entries(UNIT_MILLISECONDS);

export interface Interval {
  milliseconds: number;
  /** The length in the query language, in the literal's own unit if that is exact. */
  text: string;
}

/** Parses `INTERVAL '5' MINUTE`, `INTERVAL '1 02:30' DAY(3) TO MINUTE` and the like. */
export function parseInterval(tokens: Token[]): Interval {
  const [, outerSign, innerSign, fields, unit] =
    /^INTERVAL (- )?'(-?)(\d{1,7}(?:[ :]\d\d?){0,3}(?:\.\d+)?)' (\w+?)S?(?: \( [\d, ]+\))?(?: TO \w+(?: \( \d \))?)?$/.exec(
      tokens.map(({ key }) => key).join(" "),
    ) ?? [];
  if (!fields) throw createExpectedError(tokens[0] as Token, "INTERVAL '5' MINUTE");
  const remainingUnits = UNITS.slice(UNITS.findIndex(([name]) => name === unit));
  if (remainingUnits[0]?.[0] !== unit) throw createUnsupportedError(tokens[0] as Token, `INTERVAL … ${unit}`);
  const length = Math.round(
    fields.split(/[ :]/).reduce((sum, field, index) => sum + Number(field) * (remainingUnits[index]?.[1] ?? 0), 0),
  );
  const [name, unitLength] = remainingUnits.find(([, unitLength]) => length % unitLength === 0) ?? ["", 1];
  return {
    milliseconds: !outerSign === !innerSign ? length : -length,
    text: `${!outerSign === !innerSign ? "" : "-"}${length / unitLength} ${name}${length === unitLength ? "" : "S"}`,
  };
}
