// The student's code in localStorage. docs/formats.md describes the key.

const KEY_PREFIX = "sliding-window-lab/code/v1/";

/** The key includes `skeleton`, so that a figure whose skeleton differs does not show another's draft. */
export function createDraftKey(id: string, challenge: string, skeleton: string | undefined): string {
  return KEY_PREFIX + JSON.stringify([location.pathname, id, challenge, skeleton ?? null]);
}

export function loadDraft(key: string): string | undefined {
  try {
    return localStorage.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Returns false if storage is full or denied, as it is in a sandboxed iframe. `undefined` removes the draft. */
export function saveDraft(key: string, draft: string | undefined): boolean {
  try {
    if (draft === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, draft);
    return true;
  } catch {
    return false;
  }
}
