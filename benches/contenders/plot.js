// The window transform alone, as a mark would call it. Nothing is drawn, and the index is made beforehand.

import { windowY } from "@observablehq/plot";
import { toRows } from "../data.js";

export function rowObjects(task) {
  const rows = toRows(task);
  const index = Uint32Array.from(rows.keys());
  return () => {
    const mark = windowY({ k: Math.min(task.w, rows.length), anchor: "end" }, { y: "value" });
    mark.transform(rows, [index]);
    return mark.y.transform();
  };
}
