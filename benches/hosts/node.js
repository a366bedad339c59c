import { fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import { startBottleneck } from "./python.js";

const modulesDirectory = fileURLToPath(new URL("../node_modules", import.meta.url));

/** A host starts each contender in a process of its own. */
export async function openNode() {
  return {
    name: "Node",
    version: process.versions.node,
    async start(name) {
      if (name === "bottleneck") return startBottleneck();
      const child = fork(new URL("node-child.js", import.meta.url), [name], { serialization: "advanced" });
      const exitPromise = new Promise((resolve) => child.once("exit", resolve));
      return {
        sendCommand: (command, task) =>
          new Promise((resolve, reject) => {
            child.once("message", resolve);
            exitPromise.then(() => reject(new Error(`${name} stopped during ${command}`)));
            child.send({ command, task: { ...task, modules: modulesDirectory } });
          }),
        stop: () => child.kill(),
      };
    },
    async close() {},
  };
}
