// The slow checks against outside programs: each file of tests/hosts runs the real tools that it is named for.
// A tool that is not on PATH is installed into .hosts. Arguments name the files to run; the default is all.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { packTarball } from "../tests/packaging/project.js";
import { findBrowser } from "../tests/support/find-browser.js";
import { install, root, run } from "./run.js";

const defineCondaTool = (name) => ({
  name,
  check: `${name} --version`,
  setUp: `micromamba create -y -q -p "${root}.hosts/${name}" -c conda-forge --override-channels ${name}`,
  prefix: `micromamba run -p "${root}.hosts/${name}"`,
  advice: `Put ${name} on PATH, or install micromamba so that this command can fetch it.`,
});

const definePipTool = (name, packages, check, requirements = "Python 3 with venv") => ({
  name,
  check: `sh -c "${check}"`,
  setUp: `python3 -m venv .hosts/${name} && .hosts/${name}/bin/pip install -q ${packages}`,
  prefix: `env PATH="${root}.hosts/${name}/bin:$PATH"`,
  advice: `They need ${requirements}, and \`pip install ${packages}\`.`,
});

const HOSTS = [
  defineCondaTool("mdbook"),
  defineCondaTool("quarto"),
  definePipTool("jupyter", "nbconvert ipykernel", "jupyter nbconvert --version && python3 -c 'import ipykernel'"),
  definePipTool("pandas", "pandas", "python3 -c 'import pandas'"),
  definePipTool(
    "flink",
    "apache-flink",
    "javac -version && python3 -c 'import pyflink.table'",
    "a JDK of Java 11 or later, Python 3",
  ),
];

const tryCommand = (command, stdio = "ignore") => spawnSync(command, { cwd: root, shell: true, stdio }).status === 0;

/** What to put before a command so that it finds the host's tool. */
function getCommandPrefix({ name, check, setUp, prefix, advice }) {
  if (tryCommand(check)) return "";
  if (tryCommand(`${prefix} ${check}`)) return prefix;
  console.log(`Installing ${name} into .hosts`);
  if (tryCommand(setUp, "inherit") && tryCommand(`${prefix} ${check}`)) return prefix;
  console.error(`These tests need ${name}, which could not be installed. ${advice}`);
  process.exit(1);
}

findBrowser("chromium");
const allHostNames = readdirSync(`${root}tests/hosts`).flatMap((file) => /^(.*)\.test\.js$/.exec(file)?.[1] ?? []);
const commands = (process.argv.length > 2 ? process.argv.slice(2) : allHostNames).map((name) => {
  const host = HOSTS.find((host) => host.name === name);
  return `${host ? getCommandPrefix(host) : ""} "${process.execPath}" --test --test-reporter=spec tests/hosts/${name}.test.js`;
});
run("node scripts/build.js");
install(`${root}tests/hosts`);
process.env.TARBALL = packTarball();
for (const command of commands) run(command);
