// Builds the package into dist/ and the static site into site/.
// --quick keeps the wasm of the last build and skips the type declarations and the licences.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { install, root, run } from "./run.js";

const isQuickBuild = process.argv.includes("--quick");

install();
if (!isQuickBuild) run("cargo xtask");
for (const outputDirectory of ["dist", "site"]) rmSync(join(root, outputDirectory), { recursive: true, force: true });
if (!isQuickBuild) run("tsc");

// These need the packages that were just installed.
const { buildPackage } = await import("./build-package.js");
const { buildSite } = await import("./build-site.js");
const { buildNotices } = await import("./build-notices.js");
await buildPackage();
await buildSite();
if (!isQuickBuild) buildNotices();
