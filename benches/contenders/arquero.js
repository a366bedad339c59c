import { from, op, rolling } from "arquero";
import { toRows } from "../data.js";

export function rowObjects(task) {
  const rows = toRows(task);
  const mean = rolling(op.mean("value"), [1 - task.w, 0]);
  return () => from(rows, ["value"]).derive({ mean }).array("mean");
}
