// Chooses each query's rule of lateness: by window, as in Flink, or by tuple, as in CQL.

import type { Coded } from "../../lib/errors.js";
import { getWindows } from "./describe.js";
import type { Query, Settings } from "./state.js";

const restrictionCache = new WeakMap<Query, string | undefined>();

/** Returns the code of the error with which the engine rejects `allowedLateness` for `query`, if it does. */
export function findLatenessRestriction(query: Query): string | undefined {
  if (restrictionCache.has(query)) return restrictionCache.get(query);
  const engine = new SlidingWindowLab.Engine({ timeUnit: "ms" });
  const closed = getWindows(query).some(({ kind }) => kind === "range") ? query.closed : undefined;
  let restriction: string | undefined;
  try {
    engine.query(query.text, { closed, allowedLateness: 0 });
  } catch (error) {
    // Any other error is shown when the query runs.
    restriction = (error as Coded).code?.match(/^lateness-needs-.*|^too-many-overlaps$/)?.[0];
  } finally {
    engine.dispose();
  }
  restrictionCache.set(query, restriction);
  return restriction;
}

/** Returns `query` as it runs and as it is saved, which is without the options that its window does not allow. */
export function resolveLateness(query: Query): Query {
  const { text, closed, allowedLateness } = query;
  return allowedLateness !== undefined && findLatenessRestriction(query) ? { text, closed } : query;
}

/** Returns `query` with the initial rule for `order`: by window in file order, and otherwise by tuple. */
export function applyDefaultLateness({ text, closed }: Query, order: Settings["order"]): Query {
  return { text, closed, ...(order === "arrival" && { allowedLateness: 0 }) };
}

/** Sets each allowed lateness to 0, for when the unit of the times changes. */
export function resetAllowedLateness(queries: readonly Query[]): Query[] {
  return queries.map((query) => (query.allowedLateness ? { ...query, allowedLateness: 0 } : query));
}
