// Encodes a saved playground as a URL fragment, which browsers never send to a server.

import { createFormatError, getFormatVersion, readDocument, VERSION, writeDocument } from "./format.js";
import type { Snapshot } from "./state.js";

/** Mail and chat programs often truncate longer URLs. Both limits are part of the format. */
const MAX_LINK_LENGTH = 16_000;
const MAX_DOCUMENT_BYTES = 1_000_000;
/** Above this cell count, serializing just to measure the link would block the main thread. */
const MAX_CELL_COUNT = 30_000;

const transformBytes = (data: BlobPart, transform: GenericTransformStream) =>
  new Response(new Blob([data]).stream().pipeThrough(transform)).arrayBuffer();

/** The fragment without its `#`, or `undefined` if the state is too large for a link. */
export async function writeLink(snapshot: Snapshot): Promise<string | undefined> {
  const cellCount = snapshot.streams
    .flatMap(({ table }) => table.columns)
    .reduce(
      (total, column) =>
        total + (column.type === "text" ? column.codes.length + column.words.length / 30 : column.values.length),
      0,
    );
  if (cellCount > MAX_CELL_COUNT) return undefined;
  const json = new Blob([writeDocument(snapshot)]);
  if (json.size > MAX_DOCUMENT_BYTES) return undefined;
  const bytes = new Uint8Array(await transformBytes(json, new CompressionStream("gzip")));
  if (bytes.length > MAX_LINK_LENGTH) return undefined;
  const base64 = btoa(String.fromCharCode(...bytes));
  const link = `v${getFormatVersion(snapshot)}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  return link.length <= MAX_LINK_LENGTH ? link : undefined;
}

/** Deflate expands at most 1,032 times, so the limit on the link also bounds the work here. */
async function decodePayload(payload: string): Promise<ArrayBuffer> {
  const bytes = Uint8Array.from(atob(payload.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  return transformBytes(bytes, new DecompressionStream("gzip"));
}

export async function readLink(fragment: string): Promise<Snapshot> {
  // Ignores trailing punctuation from the sentence that the link was copied from.
  const [link = "", version, payload = ""] = /^v(\d+)\.([\w-]*)/.exec(fragment) ?? [];
  if (Number(version) > VERSION) throw createFormatError("newer");
  if (link.length > MAX_LINK_LENGTH) throw createFormatError("tooLarge");
  const json = ["1", "2", "3"].includes(version ?? "") && (await decodePayload(payload).catch(() => undefined));
  if (!json) throw createFormatError("damaged");
  if (json.byteLength > MAX_DOCUMENT_BYTES) throw createFormatError("tooLarge");
  return readDocument(new TextDecoder().decode(json));
}
