// Each binary is inlined and starts on first use: fetching it, import.meta.url and top-level await
// each fail in some bundler, or from file://.

import { inflateSync } from "fflate/browser";

interface Exports {
  memory: WebAssembly.Memory;
  liveBytes(): number;
}

type Decompress = (compressed: Uint8Array) => Uint8Array<ArrayBuffer>;

/** @internal */
export function decodeBase64(base64: string): Uint8Array {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** Each `Binary` registers itself here, so binaries that a bundler removes are never listed. */
const registeredBinaries: Binary<Exports>[] = [];

/** One WebAssembly binary and its only instance. @internal */
export class Binary<Instance extends Exports> {
  instance: Instance | undefined;
  readonly #compressedBase64: string;
  readonly #instantiate: (options: { module: WebAssembly.Module }) => Instance;
  readonly #decompress: Decompress;
  #module: WebAssembly.Module | undefined;
  #readyPromise: Promise<void> | undefined;

  constructor(
    compressedBase64: string,
    instantiate: (options: { module: WebAssembly.Module }) => Instance,
    decompress: Decompress = inflateSync,
  ) {
    this.#decompress = decompress;
    this.#compressedBase64 = compressedBase64;
    this.#instantiate = instantiate;
    registeredBinaries.push(this);
  }

  /** The compiled module, which a Worker can start its own instance of. */
  module(): WebAssembly.Module {
    this.#module ??= new WebAssembly.Module(this.#decodeBytes());
    return this.#module;
  }

  /** Instantiates the module synchronously. Must be called before any of its generated bindings. */
  start(): Instance {
    this.instance ??= this.#instantiate({ module: this.module() });
    return this.instance;
  }

  /** Compiles the module off the main thread, then instantiates it. */
  ready(): Promise<void> {
    this.#readyPromise ??= (async () => {
      const module = this.#module ?? (await WebAssembly.compile(this.#decodeBytes()));
      // `start` may have compiled the module during the `await`.
      this.#module ??= module;
      this.start();
    })();
    return this.#readyPromise;
  }

  #decodeBytes(): Uint8Array<ArrayBuffer> {
    return this.#decompress(decodeBase64(this.#compressedBase64));
  }
}

/** Compiles the WebAssembly off the main thread. Optional: without it, the first call compiles what it needs. */
export async function ready(): Promise<void> {
  await Promise.all(registeredBinaries.map((binary) => binary.ready()));
}

/** Bytes of WebAssembly memory: `live` in use now, of `reserved` from the host. */
export function memoryUsage(): { live: number; reserved: number } {
  const usage = { live: 0, reserved: 0 };
  for (const { instance } of registeredBinaries) {
    usage.live += (instance?.liveBytes() ?? 0) >>> 0;
    usage.reserved += instance?.memory.buffer.byteLength ?? 0;
  }
  return usage;
}
