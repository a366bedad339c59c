import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { generateData } from "../data.js";
import { sampleResults } from "../measure.js";

export const BOTTLENECK_VERSION = "1.6.1";
const packagesDirectory = fileURLToPath(new URL("../node_modules/.python", import.meta.url));
const scriptPath = fileURLToPath(new URL("../contenders/run_bottleneck.py", import.meta.url));

/** Installs bottleneck if it is missing, and returns true if it is available. */
export function installBottleneck() {
  const installArguments = [
    "-m",
    "pip",
    "install",
    "--quiet",
    "--target",
    packagesDirectory,
    `bottleneck==${BOTTLENECK_VERSION}`,
  ];
  return existsSync(packagesDirectory) || spawnSync("python3", installArguments).status === 0;
}

/** Python takes all samples during `warmUp`, so each later command returns their median. */
export function startBottleneck() {
  let ms;
  function warmUp(task) {
    const options = {
      input: generateData(task).values,
      env: { ...process.env, PYTHONPATH: packagesDirectory },
      maxBuffer: 2 ** 27,
    };
    const width = String(Math.min(task.w, task.n));
    const { ns, results } = JSON.parse(execFileSync("python3", [scriptPath, task.aggregate, width], options));
    ms = (ns * task.n) / 1e6;
    return { n: task.n, repeats: 1, ms, results: sampleResults(results).map((result) => result ?? Number.NaN) };
  }
  return { sendCommand: (command, task) => (command === "warmUp" ? warmUp(task) : ms), stop() {} };
}
