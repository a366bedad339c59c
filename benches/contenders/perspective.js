// A table with a `limit` keeps its last rows, and a view groups them.

import perspective from "@perspective-dev/client";
import { toBatches } from "../data.js";

async function runUpdates(w, batches, readResult) {
  const table = await perspective.table({ key: "string", value: "float" }, { limit: w });
  const view = await table.view({ group_by: ["key"], columns: ["value"], aggregates: { value: "avg" } });
  const results = [];
  for (const batch of batches) {
    await table.update(batch);
    results.push(readResult(await view.to_columns(), batch));
  }
  await view.delete();
  await table.delete();
  return results;
}

export function liveBatches(task) {
  const batches = toBatches(task, 100);
  // The first row is the total over all keys.
  return () => runUpdates(task.w, batches, ({ value }) => value.slice(1).reduce((sum, mean) => sum + mean, 0));
}

export function liveRows(task) {
  const batches = toBatches(task, 1);
  const findMean = ({ __ROW_PATH__: paths, value }, [{ key }]) => value[paths.findIndex(([name]) => name === key)];
  return () => runUpdates(task.w, batches, findMean);
}

/** Each update takes about a millisecond. */
export const longest = ({ job }) => (job === "liveRows" ? 300 : 20_000);
