// The licences of the libraries whose code is inside the bundles and the binary.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { bundledPackages } from "./bundle.js";
import { root } from "./run.js";

const TARGET = "wasm32-unknown-unknown";
const runCargo = (...args) => execFileSync("cargo", args, { cwd: root, encoding: "utf8", maxBuffer: 2 ** 26 });

function listLinkedCrates() {
  const dependencyLines = runCargo(
    "tree",
    "--target",
    TARGET,
    "--edges",
    "normal,no-proc-macro",
    "--prefix",
    "none",
  ).split("\n");
  const { packages } = JSON.parse(runCargo("metadata", "--format-version", "1", "--filter-platform", TARGET));
  return packages
    .filter(({ name, version, source }) => source && dependencyLines.includes(`${name} v${version}`))
    .map(({ name, manifest_path }) => [name, dirname(manifest_path)]);
}

/** Reads the licence of the package in `directory`. Of several licence files, it prefers the MIT one. */
function readLicence(directory) {
  const files = readdirSync(directory).filter((file) => /^licen[cs]e/i.test(file));
  const file = files.find((file) => /mit/i.test(file)) ?? files[0];
  if (file) return readFileSync(join(directory, file), "utf8").trim();
  const { license, author } = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
  return `${license} licence, by ${author.name ?? author}. Its package has no licence file.`;
}

/** Writes licences.txt. Must run after every `bundle` call, since those fill `bundledPackages`. */
export function buildNotices() {
  const libraries = [
    ...[...bundledPackages].map((name) => [name, join(root, "node_modules", name)]),
    ...listLinkedCrates(),
  ];
  const sections = libraries.sort().map(([name, directory]) => `== ${name} ==\n\n${readLicence(directory)}\n`);
  const text = ["This package holds code from these libraries.\n", ...sections].join("\n");
  for (const directory of ["dist", "site"]) writeFileSync(join(root, directory, "licences.txt"), text);
}
