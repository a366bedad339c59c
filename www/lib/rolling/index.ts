export { rolling } from "./batch.js";
export type { AggregateName, BatchOptions, RollingOptions, RollingValue } from "./options.js";
export { Rolling } from "./stream.js";
