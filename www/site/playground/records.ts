// IndexedDB access. The records are a stored format: later releases must read or migrate them.

import { createStore, promisifyRequest } from "idb-keyval";

const store = createStore("sliding-window-lab/playground", "work-1");

/**
 * Issues the requests in one transaction and commits immediately. Safari freezes a page on navigation, and a
 * transaction left open there would block the next page indefinitely.
 */
export async function runTransaction<Results extends unknown[] = []>(
  mode: IDBTransactionMode,
  createRequests: (objectStore: IDBObjectStore) => IDBRequest[],
): Promise<Results> {
  return store(mode, async (objectStore) => {
    const requests = createRequests(objectStore);
    objectStore.transaction.commit();
    await promisifyRequest(objectStore.transaction);
    return requests.map(({ result }) => result) as Results;
  });
}

/** Resolves to `undefined` if `promise` rejects, as it does when storage is disabled or full. */
export const ignoreErrors = <Result>(promise: Promise<Result>): Promise<Result | undefined> =>
  promise.catch(() => undefined);

const PERSISTENCE_KEY = "sliding-window-lab/playground/persistence-requested";

/** Asks the browser not to evict the database. Returns true only the first time, since Firefox prompts the user. */
export function requestPersistence(): boolean {
  try {
    if (localStorage.getItem(PERSISTENCE_KEY)) return false;
    localStorage.setItem(PERSISTENCE_KEY, "true");
    // `navigator.storage` exists only in a secure context.
    ignoreErrors(navigator.storage?.persist?.() ?? Promise.resolve(false));
    return true;
  } catch {
    return false;
  }
}
