import { TableError } from "./error.js";
import { checkSize } from "./options.js";

/** Reads `file` on the main thread, because a WebKit Worker cannot read a Blob on a file:// page. */
export async function readFileBytes(file: Blob): Promise<ArrayBuffer> {
  checkSize(file.size);
  return file.arrayBuffer();
}

/** A byte that does not fit the encoding is an error, never a replacement character. */
export function decodeText(bytes: ArrayBuffer, encoding = "utf-8"): string {
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    return decoder.decode(bytes);
  } catch {
    throw new TableError({ code: "table-encoding", value: decoder.encoding.toUpperCase() });
  }
}
