import { memoryUsage } from "sliding-window-lab";
import "sliding-window-lab/element";
import { use } from "./use.js";

async function run() {
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  const fromWorker = new Promise((resolve, reject) => Object.assign(worker, { onmessage: resolve, onerror: reject }));
  const figure = document.querySelector("sliding-window");
  await figure.ready;
  const { live } = memoryUsage();
  const { slots } = figure.state.circular;
  figure.remove();
  await new Promise((resolve) => setTimeout(resolve));
  const isOneInstance = memoryUsage().live < live;
  return { slots, isOneInstance, page: use(), worker: (await fromWorker).data };
}

globalThis.outcome = run();
