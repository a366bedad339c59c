import { readFileSync, writeFileSync } from "node:fs";
import { cpus, totalmem, type } from "node:os";
import { join } from "node:path";
import { root } from "../scripts/run.js";

export const hardware = `${cpus()[0].model}, ${cpus().length} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()} ${process.arch}`;

/** Rewrites the named regions of docs/performance.md, and leaves the others. */
export function writeRegions(regions) {
  const path = join(root, "docs", "performance.md");
  const region = /(<!-- bench:([\w-]+) -->\n).*?(<!-- \/bench -->)/gs;
  const replaceRegion = (match, start, name, end) =>
    name in regions ? `${start}\n${regions[name] || "None."}\n\n${end}` : match;
  writeFileSync(path, readFileSync(path, "utf8").replace(region, replaceRegion));
}
