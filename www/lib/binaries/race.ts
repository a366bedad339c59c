import { initSync } from "../generated/race.js";
import { packed } from "../generated/race-packed.js";
import { decompressLzma } from "../lzma.js";
import { Binary } from "../wasm.js";

/** @internal */
export const raceBinary = new Binary(packed, initSync, decompressLzma);
