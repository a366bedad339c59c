/// <reference lib="esnext.disposable" preserve="true" />

export type { Duration } from "./check.js";
export { Engine } from "./engine/engine.js";
export type { Query } from "./engine/query.js";
export type * from "./engine/types.js";
export { LateTupleError, LimitError, QueryError } from "./errors.js";
export * from "./rolling/index.js";
export type { Closed, TimeInput } from "./time.js";
export { memoryUsage, ready } from "./wasm.js";
export type { Configuration, Cost, Model, SlidingWindow, StepEvent, Transition } from "./windows.js";
export { CircularWindow, VectorWindow } from "./windows.js";
