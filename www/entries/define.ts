import { SlidingWindowElement } from "../element/element.js";
import { type RegistryEntries, registerParts } from "../element/registry.js";

export function defineElement(parts: RegistryEntries): void {
  registerParts({ ...parts, loadEmbedDialog: async () => (await import("../embed/dialog/dialog.js")).openEmbedDialog });
  // A server has no document, and a page may load several of the scripts.
  if (typeof document !== "undefined" && !customElements.get("sliding-window")) {
    customElements.define("sliding-window", SlidingWindowElement);
  }
}
