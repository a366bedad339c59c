import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const SCALING_BENCHMARKS = [
  { job: "join", title: "Equality join", n: 50_000 },
  { job: "groups", title: "GROUP BY", n: 50_000 },
  { job: "limit", title: "GROUP BY with LIMIT", n: 20_000 },
  { job: "orderedLimit", title: "GROUP BY with ORDER BY and LIMIT", n: 20_000 },
  { job: "sessions", title: "A session query on each of many streams", n: 20_000 },
  { job: "advances", title: "`advanceTo` beside a session query on each of many streams", n: 20_000 },
  { job: "earlyLimit", title: 'GROUP BY with ORDER BY and LIMIT under `emit: "changes"`', n: 20_000 },
  { job: "smallBatches", title: "Small `pushAll` calls over many streams", n: 20_000 },
  { job: "shared", title: "100 shared queries", n: 5000 },
  { job: "table", title: "`parseTable`", n: 100_000 },
].map((scaling) => ({ ...scaling, id: `scaling-${scaling.job}` }));

const scriptPath = fileURLToPath(new URL("scaling-child.js", import.meta.url));

/** A job at its usual size and at ten times that, each in a fresh process. */
export function measureScaling({ job, title, n }, sizeDivisor) {
  const measureAtSize = (rowCount) =>
    JSON.parse(execFileSync(process.execPath, ["--expose-gc", scriptPath, job, String(rowCount)]));
  const size = 1000 * Math.ceil(n / sizeDivisor / 1000);
  return { title, baseline: measureAtSize(size), tenfold: measureAtSize(10 * size) };
}
