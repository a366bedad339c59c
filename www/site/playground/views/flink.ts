// The dialog that shows a query in Flink SQL.

import { html, type TemplateResult } from "lit";
import { downloadFile } from "../../../element/download.js";
import type { StreamInput } from "../../../figures/query/input.js";
import { getWindows } from "../describe.js";
import { formatPageError } from "../error-notices.js";
import { copyToClipboard } from "../export.js";
import { toQueryInput } from "../figure-controller.js";
import { createFlinkCsv } from "../flink.js";
import type { Messages } from "../locales/en.js";
import type { Playground } from "../playground.js";
import type { Query } from "../state.js";
import { renderDialog, showDialog } from "./controls.js";

/** The SQL, or the error of the conversion. */
let conversionResult: string | Error = "";
/** The stream that the SQL reads, with its rows in the order of arrival. */
let sourceStream: Pick<StreamInput, "name" | "table"> = { name: "", table: { length: 0, columns: [] } };
let isCopied: boolean | undefined;

export async function showFlinkDialog(page: Playground, query: Query): Promise<void> {
  const input = toQueryInput({ ...page.workspace, queries: [query] });
  conversionResult = await SlidingWindowLab.queryToFlink(input, 0).catch((error: Error) => error);
  sourceStream = input.streams.find(({ name }) => name === getWindows(query)[0]?.stream) ?? sourceStream;
  isCopied = undefined;
  page.scheduleRender();
  showDialog("flink");
}

export function renderFlinkDialog(page: Playground, messages: Messages): TemplateResult {
  const sql = conversionResult;
  if (typeof sql !== "string")
    return renderDialog("flink", messages.flinkTitle, messages, html`<p>${formatPageError(sql, page.language)}</p>`);
  const copySql = async () => {
    isCopied = await copyToClipboard(Promise.resolve(sql));
    page.scheduleRender();
  };
  const { name, table } = sourceStream;
  const downloadCsv = () => downloadFile(createFlinkCsv(table), `${name}.csv`);
  const copyStatus = isCopied === undefined ? "" : isCopied ? messages.sqlCopied : messages.selectByHand;
  const body = html`<p>${messages.flinkAbout(`${name}.csv`)}</p>
    <pre tabindex="0">${sql}</pre>
    <p><button class="primary" @click=${copySql}>${messages.copySql}</button>
      <button @click=${downloadCsv}>${messages.downloadFlinkCsv(`${name}.csv`)}</button>
      <span class="note" role="status">${copyStatus}</span></p>`;
  return renderDialog("flink", messages.flinkTitle, messages, body);
}
