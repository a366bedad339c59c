import { initSync } from "../generated/algorithm.js";
import { packed } from "../generated/algorithm-packed.js";
import { Binary } from "../wasm.js";

/** @internal */
export const algorithmBinary = new Binary(packed, initSync);
