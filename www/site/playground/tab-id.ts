import { generateId } from "./state.js";

const TAB_ID_KEY = "sliding-window-lab/playground/tab-id";

/**
 * Returns an id that survives a reload and a navigation in this tab. A duplicated tab copies `sessionStorage`, so the id
 * is stored there only while the page is not shown.
 */
export function claimTabId(): string {
  try {
    const tabId = sessionStorage.getItem(TAB_ID_KEY) ?? generateId();
    const removeTabId = () => sessionStorage.removeItem(TAB_ID_KEY);
    removeTabId();
    addEventListener("pageshow", removeTabId);
    addEventListener("pagehide", () => sessionStorage.setItem(TAB_ID_KEY, tabId));
    return tabId;
  } catch {
    return generateId();
  }
}
