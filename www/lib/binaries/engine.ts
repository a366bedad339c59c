import { initSync } from "../generated/engine.js";
import { packed } from "../generated/engine-packed.js";
import { decompressLzma } from "../lzma.js";
import { Binary } from "../wasm.js";

/** @internal */
export const engineBinary = new Binary(packed, initSync, decompressLzma);
