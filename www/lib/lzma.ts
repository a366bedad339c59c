// Decompresses the engine's binary. The decoder, from src/lzma, is WebAssembly because a JavaScript one is four times slower.

import { inflateSync } from "fflate/browser";
import { packed } from "./generated/lzma-packed.js";
import { decodeBase64 } from "./wasm.js";

interface DecoderExports {
  memory: WebAssembly.Memory;
  allocate(length: number): number;
  decompress(input: number, inputLength: number, output: number, outputLength: number): void;
}

/** The offset of the uncompressed length in the header of a `.lzma` file. */
const LENGTH_OFFSET = 5;

/** Decompresses a `.lzma` file. The result is a view of a new decoder's memory, which is freed with it. @internal */
export function decompressLzma(file: Uint8Array): Uint8Array<ArrayBuffer> {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(inflateSync(decodeBase64(packed))));
  const { memory, allocate, decompress } = exports as unknown as DecoderExports;
  const outputLength = new DataView(file.buffer, file.byteOffset).getUint32(LENGTH_OFFSET, true);
  const [input, output] = [allocate(file.length), allocate(outputLength)];
  new Uint8Array(memory.buffer).set(file, input);
  decompress(input, file.length, output, outputLength);
  return new Uint8Array(memory.buffer, output, outputLength);
}
