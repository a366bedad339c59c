import { LimitError } from "../../lib/errors.js";
import { TableError } from "../../table/error.js";
import { runJob, type TaskOptions, type TransferOptions } from "../../tasks/worker.js";
import type { Jobs } from "./jobs.worker.js";
import source from "./jobs.worker.js?source";

export function runWorkerJob<Name extends keyof Jobs>(
  name: Name,
  request: Parameters<Jobs[Name]>[0],
  taskOptions: TaskOptions & TransferOptions,
) {
  return runJob<Awaited<ReturnType<Jobs[Name]>>>(source, { name, request }, taskOptions, [TableError, LimitError]);
}
