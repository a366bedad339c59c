// Replaces the current workspace with an example, a link or a stored workspace.

import { needsTimeUnit } from "./describe.js";
import { createErrorNotice } from "./error-notices.js";
import { EXAMPLES, type ExampleName, findExample } from "./examples.js";
import { readLink } from "./link.js";
import type { Playground } from "./playground.js";
import { generateId, type HistoryEntry, type Snapshot } from "./state.js";
import type { LocalizedString } from "./status.js";
import { readHistoryState } from "./url.js";

/** Creates a workspace with a new id from the snapshot in a link or saved file. */
export function fromSnapshot({ step, language: _, ...content }: Snapshot, isModified: boolean): HistoryEntry {
  // Documents store "ms" by default. If no query needs `timeUnit`, reset it so that the page prompts when one does.
  const isTimeUnitUnused = content.timeUnit === "ms" && !content.queries.some((query) => needsTimeUnit(query, content));
  const timeUnit = isTimeUnitUnused ? null : content.timeUnit;
  return {
    workspace: { ...content, timeUnit, id: generateId(), example: findExample(content.streams), isOwn: isModified },
    step,
  };
}

function fromExample(name: ExampleName): HistoryEntry {
  const { step, ...content } = EXAMPLES[name];
  return { workspace: { ...content, id: generateId(), example: name, isOwn: false }, step };
}

/** Opens `historyEntry`, and shows `message` if it replaced a workspace with the user's own data. */
function replaceWorkspace(
  page: Playground,
  historyEntry: HistoryEntry,
  message: LocalizedString,
  isInUrl = false,
): void {
  // A modified example gets no notice, which would distract from the next example's description.
  const hadUserData = page.workspace.isOwn && !page.workspace.example;
  page.status.task?.abortController.abort();
  page.openWorkspace(historyEntry, isInUrl);
  if (hadUserData) page.announceChange(message);
}

export function openExample(page: Playground, name: ExampleName): void {
  replaceWorkspace(page, fromExample(name), (messages) => messages.replacedByExample);
}

export async function openStoredWorkspace(page: Playground, key: string): Promise<void> {
  const historyEntry = await page.storage.load(key);
  if (historyEntry) page.openWorkspace(historyEntry);
  else await page.storage.refreshRecords();
}

export async function deleteWorkspaces(page: Playground, keys: readonly string[]): Promise<void> {
  const restoreRecords = await page.storage.delete(keys, page.workspace);
  await page.urlState.writeUrl();
  const undoDeletion = () => {
    restoreRecords();
    page.urlState.scheduleWrite();
    page.saveWorkspace();
  };
  page.status.showNotice({
    message: (messages) => messages.forgotten,
    actions: [{ label: (messages) => messages.keepAfterAll, run: undoDeletion }],
  });
}

let navigationCount = 0;

/**
 * Opens the first of these that exists: the stored workspace named by `history.state`, the link in the fragment unless
 * that workspace was deleted, the
 * newest stored workspace, an example.
 */
export async function openCurrentUrl(page: Playground): Promise<void> {
  const navigationState = readHistoryState(!page.hasStarted);
  const fragment = location.hash.slice(1);
  const [navigationId, previousWorkspace, isPageLoad] = [++navigationCount, page.workspace, !page.hasStarted];
  const isSuperseded = () => navigationId !== navigationCount || page.workspace !== previousWorkspace;
  page.urlState.suspendUpdates();
  if (!isPageLoad && (navigationState ? navigationState.key === page.navigationState.key : !fragment))
    return page.urlState.resumeUpdates();

  if (isPageLoad) await page.storage.refreshRecords();
  const newestKey = page.storage.records[0]?.key;
  const key = navigationState?.key ?? (fragment ? undefined : newestKey);
  const storedEntry = key === undefined ? undefined : await page.storage.load(key);
  const isDeleted = !storedEntry && key !== undefined && (await page.storage.hasTombstone(key));
  if (storedEntry || isDeleted || !fragment) {
    const example =
      navigationState?.example && navigationState.example in EXAMPLES
        ? (navigationState.example as ExampleName)
        : "sensors";
    if (!isSuperseded()) page.openWorkspace(storedEntry ?? fromExample(example), !isDeleted);
  } else {
    try {
      const snapshot = await readLink(fragment);
      if (isSuperseded()) return;
      // When revisiting a history entry, keep the user's language instead of the link's.
      if (!navigationState) page.switchLanguage(snapshot.language);
      replaceWorkspace(page, fromSnapshot(snapshot, false), (messages) => messages.replacedByLink, true);
    } catch (error) {
      if (isSuperseded()) return;
      // The URL is left unchanged, since a newer release may be able to open it.
      page.hasStarted = true;
      page.status.showNotice(createErrorNotice(error as Error, "link"));
    }
  }
  // If the newest stored workspace was not opened, make it reachable with Undo.
  const previousEntry =
    isPageLoad && !storedEntry && newestKey !== undefined ? await page.storage.load(newestKey) : undefined;
  if (previousEntry) page.history.prependEntry(previousEntry);
  page.scheduleRender();
}
