import { initSync } from "../generated/storage.js";
import { packed } from "../generated/storage-packed.js";
import { Binary } from "../wasm.js";

/** @internal */
export const storageBinary = new Binary(packed, initSync);
