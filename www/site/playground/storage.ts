// Persists modified workspaces in IndexedDB. Each has a metadata record and a rows record, so that a keystroke or a
// step does not rewrite the rows.

import { ignoreErrors, runTransaction } from "./records.js";
import { deserializeStreams, serializeStreams } from "./serialize.js";
import { generateId, type HistoryEntry, type Workspace } from "./state.js";
import { claimTabId } from "./tab-id.js";

/** The metadata record of a workspace. Its fields are a stored format. */
export interface StoredRecord {
  key: string;
  /** Regenerated on each edit, to detect writes by another tab. */
  revision: string;
  savedAt: number;
  step: number;
  names: string[];
  rows: number;
  work: Omit<Workspace, "streams">;
}

/** The state of a workspace when this tab last read or wrote it. */
interface CacheEntry {
  key: string;
  revision: string;
  workspace: Workspace;
  step: number;
}

/** The save status of the current workspace. */
export type SaveStatus = "kept" | "writing" | "refused" | "none";

const getRowsKey = (key: string) => `rows/${key}`;
const getRecordKey = (key: string) => `work/${key}`;
/** Holds the id of the tab that wrote the record, until another tab opens it. Only that tab edits it in place. */
const getOwnerKey = (key: string) => `owner/${key}`;
/** Marks a record that the user deleted, so that a history entry does not restore it from its URL. */
const getTombstoneKey = (key: string) => `deleted/${key}`;

const deleteRecords = (keys: readonly string[], tombstoneKeys: readonly string[] = []) =>
  runTransaction("readwrite", (objectStore) => [
    ...keys
      .flatMap((key) => [getRecordKey(key), getRowsKey(key), getOwnerKey(key)])
      .map((key) => objectStore.delete(key)),
    ...tombstoneKeys.map((key) => objectStore.put(true, getTombstoneKey(key))),
  ]);

/**
 * Writes `record`, and `rows` if given, and resolves to the values that they replaced. A conditional write is not
 * possible, because `runTransaction` commits before any result is available.
 */
function swapRecords(
  key: string,
  record: StoredRecord,
  rows: unknown,
  owner?: string,
): Promise<[StoredRecord?, unknown?]> {
  return runTransaction("readwrite", (objectStore) => {
    const readRequests = [objectStore.get(getRecordKey(key)), ...(rows ? [objectStore.get(getRowsKey(key))] : [])];
    if (rows) objectStore.put(rows, getRowsKey(key));
    objectStore.put(record, getRecordKey(key));
    objectStore.delete(getTombstoneKey(key));
    if (owner) objectStore.put(owner, getOwnerKey(key));
    return readRequests;
  });
}

export class WorkspaceStorage {
  /** Sorted by `savedAt`, descending. */
  records: StoredRecord[] = [];
  /** The latest version of each workspace that is not yet written, or whose write failed, by workspace id. */
  readonly #unstoredWorkspaces = new Map<string, Workspace>();
  readonly #failedIds = new Set<string>();
  readonly #tabId = claimTabId();
  readonly #cache = new Map<string, CacheEntry>();
  /** Workspaces deleted while open. They are saved again only after an edit. */
  readonly #deletedWorkspaces = new WeakSet<Workspace>();
  /** The latest unwritten entry of each workspace, by workspace id. */
  readonly #pendingWrites = new Map<string, HistoryEntry>();
  #flushPromise: Promise<void> | undefined;

  /** `onKeyChange` is called as soon as the storage key of a workspace may have changed. */
  constructor(
    private readonly onChange: () => void,
    private readonly onKeyChange: () => void,
  ) {}

  /** Returns the storage key of a workspace, which is its id until a record is loaded or forked. */
  getKey({ id }: Workspace): string {
    return this.#cache.get(id)?.key ?? id;
  }

  get unstoredWorkspaces(): Workspace[] {
    return [...this.#unstoredWorkspaces.values()];
  }

  /** The status is "refused" while any workspace of this tab has a failed write, even if it is no longer open. */
  getSaveStatus(workspace: Workspace): SaveStatus {
    if (this.#failedIds.size > 0) return "refused";
    if (this.#unstoredWorkspaces.has(workspace.id)) return "writing";
    return this.records.some(({ key }) => key === this.getKey(workspace)) ? "kept" : "none";
  }

  isDeleted(workspace: Workspace): boolean {
    return this.#deletedWorkspaces.has(workspace);
  }

  async hasTombstone(key: string): Promise<boolean> {
    const results = await ignoreErrors(
      runTransaction<[true?]>("readonly", (objectStore) => [objectStore.get(getTombstoneKey(key))]),
    );
    return results?.[0] ?? false;
  }

  /** Reloads `records`, which is empty if storage is unavailable. */
  async refreshRecords(): Promise<void> {
    const createKeyRange = () => IDBKeyRange.bound(getRecordKey(""), getRecordKey("\uffff"));
    const [records = []] =
      (await ignoreErrors(
        runTransaction<[StoredRecord[]]>("readonly", (objectStore) => [objectStore.getAll(createKeyRange())]),
      )) ?? [];
    this.records = records.sort((a, b) => b.savedAt - a.savedAt);
    this.onChange();
  }

  async load(key: string): Promise<HistoryEntry | undefined> {
    await this.#flushPromise;
    const requestRecords = (objectStore: IDBObjectStore) => [
      objectStore.get(getRecordKey(key)),
      objectStore.get(getRowsKey(key)),
      objectStore.get(getOwnerKey(key)),
    ];
    const [record, serializedStreams, owner] =
      (await ignoreErrors(runTransaction<[StoredRecord?, unknown?, string?]>("readonly", requestRecords))) ?? [];
    if (owner && owner !== this.#tabId) {
      await ignoreErrors(runTransaction("readwrite", (objectStore) => [objectStore.delete(getOwnerKey(key))]));
    }
    const streams = serializedStreams ? await ignoreErrors(deserializeStreams(serializedStreams)) : undefined;
    if (!record || !streams) return undefined;
    // A new id distinguishes it from older versions of the same record in the undo stack.
    const workspace: Workspace = { ...record.work, id: generateId(), streams };
    this.#cache.set(workspace.id, { key, revision: record.revision, workspace, step: record.step });
    return { workspace, step: record.step };
  }

  /** Resolves once `historyEntry` is written. Deletes the record of a workspace that is no longer modified. */
  save(historyEntry: HistoryEntry): Promise<void> {
    const { workspace } = historyEntry;
    this.#pendingWrites.set(workspace.id, historyEntry);
    if (workspace !== this.#cache.get(workspace.id)?.workspace && this.#shouldPersist(workspace)) {
      this.#unstoredWorkspaces.set(workspace.id, workspace);
    }
    this.#flushPromise ??= this.#flushWrites();
    return this.#flushPromise;
  }

  /** Deletes the records under `keys`. Resolves to a function that restores them. */
  async delete(keys: readonly string[], currentWorkspace: Workspace): Promise<() => void> {
    const currentKey = this.getKey(currentWorkspace);
    const otherEntries = await Promise.all(keys.filter((key) => key !== currentKey).map((key) => this.load(key)));
    await this.#flushPromise;
    const deletesCurrent = keys.includes(currentKey);
    await ignoreErrors(deleteRecords(keys, deletesCurrent ? [...keys, currentWorkspace.id] : keys));
    for (const [id, { key }] of this.#cache) if (keys.includes(key)) this.#cache.delete(id);
    if (deletesCurrent) this.#deletedWorkspaces.add(currentWorkspace);
    this.onKeyChange();
    await this.refreshRecords();
    return () => {
      this.#deletedWorkspaces.delete(currentWorkspace);
      for (const historyEntry of otherEntries) if (historyEntry) this.save(historyEntry);
    };
  }

  #shouldPersist(workspace: Workspace): boolean {
    return (
      workspace.isOwn &&
      workspace.streams.length + workspace.queries.length > 0 &&
      !this.#deletedWorkspaces.has(workspace)
    );
  }

  async #flushWrites(): Promise<void> {
    for (const [id, { workspace, step }] of this.#pendingWrites) {
      this.#pendingWrites.delete(id);
      const isWritten = await ignoreErrors(this.#writeEntry({ workspace, step }).then(() => true));
      await this.refreshRecords();
      const isStored = isWritten || workspace === this.#cache.get(id)?.workspace || !this.#shouldPersist(workspace);
      if (isStored) this.#failedIds.delete(id);
      else this.#failedIds.add(id);
      if (isStored && !this.#pendingWrites.has(id)) this.#unstoredWorkspaces.delete(id);
    }
    this.#flushPromise = undefined;
    this.onChange();
  }

  async #writeEntry({ workspace, step }: HistoryEntry): Promise<void> {
    const cacheEntry = this.#cache.get(workspace.id);
    const isEdit = workspace !== cacheEntry?.workspace;
    if (cacheEntry ? !isEdit && step === cacheEntry.step : !this.#shouldPersist(workspace)) return;
    const oldKey = cacheEntry?.key ?? workspace.id;
    const [storedRecord, owner] = await runTransaction<[StoredRecord?, string?]>("readonly", (objectStore) => [
      objectStore.get(getRecordKey(oldKey)),
      objectStore.get(getOwnerKey(oldKey)),
    ]);
    const isRevisionCurrent = cacheEntry !== undefined && storedRecord?.revision === cacheEntry.revision;
    const isExclusive = isRevisionCurrent && owner === this.#tabId;
    if (!this.#shouldPersist(workspace)) {
      this.#cache.delete(workspace.id);
      this.onKeyChange();
      if (isExclusive) await deleteRecords([oldKey]);
      return;
    }
    if (!isRevisionCurrent && !isEdit) return;
    // Another tab may show or have written this record, so an edit leaves it unchanged and goes under a new key.
    const key = storedRecord && isEdit && !isExclusive ? generateId() : oldKey;
    const revision = isEdit || !cacheEntry ? generateId() : cacheEntry.revision;
    const { streams, ...metadata } = workspace;
    const rows = streams.reduce((total, { table }) => total + table.length, 0);
    const record: StoredRecord = {
      key,
      revision,
      savedAt: Date.now(),
      step,
      rows,
      names: streams.map(({ name }) => name),
      work: metadata,
    };
    const serializedStreams =
      key === oldKey && isRevisionCurrent && streams === cacheEntry.workspace.streams
        ? undefined
        : await serializeStreams(streams);
    const [previousRecord, previousRows] = await swapRecords(
      key,
      record,
      serializedStreams,
      isEdit ? this.#tabId : undefined,
    );
    if (key === oldKey && previousRecord?.revision !== storedRecord?.revision) {
      // Another tab wrote after `storedRecord` was read. Restore its records, and resolve the conflict as above.
      await (previousRecord ? swapRecords(key, previousRecord, previousRows) : deleteRecords([key]));
      return this.#writeEntry({ workspace, step });
    }
    this.#cache.set(workspace.id, { key, revision, workspace, step });
    this.onKeyChange();
  }
}
