import { serveJob } from "../tasks/worker.js";
import { getBuffers } from "./columns.js";
import { decodeText } from "./decode.js";
import { type LoadedTable, type LoadOptions, prepareTable } from "./prepare.js";

serveJob<{ content: string | ArrayBuffer; options: LoadOptions }, LoadedTable>(
  ({ content, options }, onProgress) =>
    prepareTable(typeof content === "string" ? content : decodeText(content), options, onProgress),
  ({ table }) => getBuffers(table),
);
