import { CircularWindow, Rolling, rolling, VectorWindow } from "../../dist/index.js";
import { splitKeys, toRows } from "../data.js";

export * from "./engine-jobs.js";

/** Each run makes a window, fills it, and reads from it, so that no queued work goes untimed. */
function createWindowJob(Window, w, fillWindow) {
  let window;
  const getContents = () => window.toArray();
  return () => {
    window?.dispose();
    window = new Window(w);
    fillWindow(window);
    window.at(-1);
    return getContents;
  };
}

function pushEach(window, values) {
  for (let row = 0; row < values.length; row++) window.push(values[row]);
}

export const ringPush = ({ w, values }) => createWindowJob(CircularWindow, w, (window) => pushEach(window, values));
export const ringPushAll = ({ w, values }) => createWindowJob(CircularWindow, w, (window) => window.pushAll(values));
export const vectorPush = ({ w, values }) => createWindowJob(VectorWindow, w, (window) => pushEach(window, values));

function streamInto(out, window, values) {
  for (let row = 0; row < values.length; row++) out[row] = window.push(values[row]);
}

export function ringPushAt({ w, values, out }) {
  return () => {
    const window = new CircularWindow(w);
    for (let row = 0; row < values.length; row++) {
      window.push(values[row]);
      out[row] = window.at(0);
    }
    window.dispose();
    return out;
  };
}

export function stream({ w, aggregate, values, out }) {
  return () => {
    const window = new Rolling({ rows: w, aggregate });
    streamInto(out, window, values);
    window.dispose();
    return out;
  };
}

export function batch({ w, aggregate, values }) {
  return () => rolling(values, { rows: w, aggregate });
}

export function batchInto({ w, aggregate, values, out }) {
  return () => rolling(values, { rows: w, aggregate, out });
}

export function range({ w, values, times }) {
  return () => rolling(values, { range: w, aggregate: "mean", times });
}

export function keyed({ w, values, keys }) {
  return () => rolling(values, { rows: w, aggregate: "mean", keys: splitKeys(keys) });
}

export function rowObjects(task) {
  const rows = toRows(task);
  return () => rolling(rows, { value: "value", rows: task.w, aggregate: "mean" });
}
