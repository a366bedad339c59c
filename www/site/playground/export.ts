// Exports: links, saved files, results and dropped rows.

import { downloadFile } from "../../element/download.js";
import { getResultColumns, getWindows } from "./describe.js";
import { createErrorNotice } from "./error-notices.js";
import { toQueryInput } from "./figure-controller.js";
import { runWorkerJob } from "./jobs.js";
import { resolveLateness } from "./lateness.js";
import type { Playground } from "./playground.js";
import { createDroppedRowsFile, createResultsFile, type ReportColumn } from "./results.js";
import type { Query, Workspace } from "./state.js";
import type { Action } from "./status.js";

/**
 * Resolves to whether the text was copied. Safari allows that only during the press itself, so the
 * clipboard is handed a promise of the text. Firefox before 127 takes only the text.
 */
export async function copyToClipboard(text: Promise<string>): Promise<boolean> {
  const blob = text.then((text) => new Blob([text], { type: "text/plain" }));
  const writeClipboard = async () =>
    "ClipboardItem" in globalThis
      ? navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])
      : navigator.clipboard.writeText(await text);
  return (await Promise.allSettled([writeClipboard(), blob])).every(({ status }) => status === "fulfilled");
}

export async function copyLink(page: Playground): Promise<void> {
  const link = page.urlState.writeUrl(true);
  const isCopied = await copyToClipboard(link.then((link) => link ?? Promise.reject()));
  const saveAction: Action = { label: (messages) => messages.save, run: () => saveFile(page) };
  if (await link) page.status.showNotice({ message: (messages) => (isCopied ? messages.copied : messages.copyByHand) });
  else page.status.showNotice({ message: (messages) => messages.tooLargeForLink, actions: [saveAction] });
}

export function saveFile(page: Playground): void {
  const { snapshot, workspace } = page;
  // Only the rows in the file's order are saved, so the rest need not be copied to the Worker.
  const streams = snapshot.streams.map(({ name, time, unit, table }) => ({ name, time, unit, table }));
  page.status.runTask(
    (messages) => messages.saving,
    async (taskOptions) => {
      const bytes = await runWorkerJob("save", { ...snapshot, streams }, taskOptions);
      downloadFile(new Blob([bytes], { type: "application/json" }), "playground.json");
      page.savedWorkspaces.add(workspace);
    },
    createErrorNotice,
  );
}

/** If a window can report more than once, further columns tell its reports apart. */
function getReportColumns(query: Query): ReportColumn[] {
  const { allowedLateness, emit } = resolveLateness(query);
  if (!allowedLateness && !emit) return ["report_time"];
  const isSession = getWindows(query)[0]?.kind === "session";
  return isSession ? ["report_time", "report_timing", "report_replaces"] : ["report_time", "report_timing"];
}

const getFileStem = ({ queries }: Workspace, query: Query) => `query-${queries.indexOf(query) + 1}`;

export function downloadResults(page: Playground, query: Query): void {
  const { workspace } = page;
  const input = toQueryInput({ ...workspace, queries: [query] });
  const droppedRowsAction: Action = {
    label: (messages) => messages.downloadDropped,
    run: () => downloadDroppedRows(page, query, workspace),
  };
  const isByWindow = resolveLateness(query).allowedLateness !== undefined;
  const onLate = (count: number) =>
    page.status.showNotice({
      message: (messages) => messages.leftOutLate(count, isByWindow),
      actions: [droppedRowsAction],
    });
  page.status.runTask(
    (messages) => messages.running,
    async (taskOptions) => {
      const reports = SlidingWindowLab.queryReports(input, 0, { ...taskOptions, onLate });
      const file = await createResultsFile(reports, getResultColumns(query, workspace), getReportColumns(query));
      downloadFile(file, `${getFileStem(workspace, query)}.csv`);
    },
    createErrorNotice,
  );
}

export function downloadDroppedRows(page: Playground, query: Query, workspace = page.workspace): void {
  const input = toQueryInput({ ...workspace, queries: [query] });
  const streams = workspace.streams.filter(({ name }) => getWindows(query).some(({ stream }) => stream === name));
  page.status.runTask(
    (messages) => messages.running,
    async (taskOptions) => {
      let droppedRows: { stream: string; index: number }[] = [];
      const onLate = (_count: number, rows: typeof droppedRows) => {
        droppedRows = rows;
      };
      for await (const _ of SlidingWindowLab.queryReports(input, 0, { ...taskOptions, onLate }));
      if (droppedRows.length > 0) {
        const file = await createDroppedRowsFile(streams, droppedRows, taskOptions.signal);
        downloadFile(file, `${getFileStem(workspace, query)}-dropped.csv`);
      }
      page.status.showNotice({ message: (messages) => messages.droppedCount(droppedRows.length) });
    },
    createErrorNotice,
  );
}
