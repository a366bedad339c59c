// Synchronizes the URL and `history.state` with the workspace. The fragment encodes the workspace if it fits, and
// `history.state` holds its storage key, which Back, Forward and a reload use to load it.

import { writeLink } from "./link.js";
import type { Snapshot } from "./state.js";

/** Safari allows 100 `history.replaceState` calls in 30 seconds. */
const URL_DEBOUNCE_MS = 400;

/** What `history.state` holds. */
export interface NavigationState {
  key: string;
  example?: string | undefined;
}

interface UrlHost {
  readonly snapshot: Snapshot;
  readonly navigationState: NavigationState;
  readonly isDeleted: boolean;
  scheduleRender(): void;
}

const BACKUP_KEY = "sliding-window-lab/playground/history-state";

/**
 * Chromium discards `history.state` if the URL changes while a reload is pending, which a debounced write
 * can cause. A copy in `sessionStorage` survives the reload.
 */
function writeStateBackup(navigationState: NavigationState | null): void {
  try {
    sessionStorage.setItem(BACKUP_KEY, JSON.stringify(navigationState));
  } catch {
    // Storage is disabled, so there is no stored workspace to find either.
  }
}

/** Returns `history.state`, or its backup if a reload discarded it. */
export function readHistoryState(isPageLoad: boolean): NavigationState | null {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (history.state || !isPageLoad || navigation?.type !== "reload") return history.state;
  try {
    return JSON.parse(sessionStorage.getItem(BACKUP_KEY) ?? "null");
  } catch {
    return null;
  }
}

function replaceUrl(navigationState: NavigationState, fragment: string): void {
  const url = new URL(location.href);
  url.hash = fragment;
  writeStateBackup(navigationState);
  // Even a write that changes nothing is a navigation, and would race with a Back that is pending.
  const isUnchanged = url.href === location.href && JSON.stringify(history.state) === JSON.stringify(navigationState);
  if (!isUnchanged) history.replaceState(navigationState, "", url);
}

export class UrlState {
  isTooLarge = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #generation = 0;
  /** True from a user navigation until the page shows the workspace that the new URL identifies. */
  #isSuspended = true;

  constructor(private readonly page: UrlHost) {}

  /** Stops URL writes until `resumeUpdates`, so that they do not overwrite a URL that the user navigated to. */
  suspendUpdates(): void {
    this.#isSuspended = true;
    this.#cancelWrite();
    writeStateBackup(null);
  }

  /** Resumes URL writes. If the history entry is for another workspace, clears its fragment unless `keepsFragment`. */
  resumeUpdates(keepsFragment = false): void {
    this.#isSuspended = false;
    this.#generation++;
    this.syncStorageKey(keepsFragment ? location.hash : "");
    this.scheduleWrite();
  }

  /** Updates `history.state`, without debouncing, if it does not hold the storage key of the current workspace. */
  syncStorageKey(fragment = location.hash): void {
    const { navigationState } = this.page;
    if (!this.#isSuspended && (history.state as NavigationState | null)?.key !== navigationState.key)
      replaceUrl(navigationState, fragment);
  }

  scheduleWrite(): void {
    if (!this.#isSuspended) this.#timer ??= setTimeout(() => this.writeUrl(), URL_DEBOUNCE_MS);
  }

  /**
   * Writes the fragment and resolves to the share link. Clears the fragment if the workspace is too large, or if it is
   * deleted and not `isSharing`.
   */
  async writeUrl(isSharing = false): Promise<string | undefined> {
    this.#cancelWrite();
    const generation = this.#generation;
    const fragment = await writeLink(this.page.snapshot);
    if (generation === this.#generation && !this.#isSuspended) {
      replaceUrl(this.page.navigationState, this.page.isDeleted && !isSharing ? "" : (fragment ?? ""));
      this.isTooLarge = !fragment;
      this.page.scheduleRender();
    }
    return fragment && new URL(`#${fragment}`, location.href).href;
  }

  #cancelWrite(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#generation++;
  }
}
