// Adapts a query's subscription to `for await`.

import { attachErrorCode, LimitError } from "../errors.js";

const MAX_WAITING_REPORTS = 100_000;

/** @internal */
export interface ReportSink<Report> {
  onReport(report: Report): void;
  onError(error: Error): void;
  onEnd(): void;
}

/** Calls `subscribe` at once, and buffers the reports until they are read. `subscribe` returns its inverse. @internal */
export function iterateReports<Report>(
  subscribe: (sink: ReportSink<Report>) => () => void,
): AsyncIterableIterator<Report> {
  // A two-stack queue: `outgoing` is in reverse order.
  let incoming: Report[] = [];
  let outgoing: Report[] = [];
  let isEnded = false;
  let failure: Error | undefined;
  const resolvers: (() => void)[] = [];
  const wakeReaders = () => {
    while (resolvers.length > 0) resolvers.shift()?.();
  };
  const finish = (error?: Error) => {
    isEnded = true;
    failure ??= error;
    wakeReaders();
  };
  const close = (error?: Error) => {
    unsubscribe();
    [incoming, outgoing, failure] = [[], [], undefined];
    finish(error);
  };
  const unsubscribe = subscribe({
    onReport(report) {
      if (incoming.push(report) + outgoing.length <= MAX_WAITING_REPORTS) return wakeReaders();
      const message = `more than ${MAX_WAITING_REPORTS} reports are waiting for a for await loop; await between pushes, or use subscribe`;
      close(attachErrorCode(new LimitError(message), "reports-waiting", { limit: MAX_WAITING_REPORTS }));
    },
    onError: finish,
    onEnd: finish,
  });
  return {
    async next() {
      while (incoming.length + outgoing.length === 0 && !isEnded)
        await new Promise<void>((resolve) => resolvers.push(resolve));
      if (outgoing.length === 0) [outgoing, incoming] = [incoming.reverse(), outgoing];
      if (outgoing.length > 0) return { done: false, value: outgoing.pop() as Report };
      const error = failure;
      close();
      if (error) throw error;
      return { done: true, value: undefined };
    },
    async return() {
      close();
      return { done: true, value: undefined };
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
