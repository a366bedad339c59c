import { initSync } from "../generated/rolling.js";
import { packed } from "../generated/rolling-packed.js";
import { Binary } from "../wasm.js";

/** @internal */
export const rollingBinary = new Binary(packed, initSync);
