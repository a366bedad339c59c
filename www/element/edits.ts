import type { AttributeValues } from "./figure.js";
import { COMMON_ATTRIBUTES } from "./options.js";
import { writeAttribute } from "./properties.js";

/** Records the attribute values from before the user's edits, so that `restore` can revert them. */
export class EditTracker {
  readonly #element: Element;
  readonly #originalValues = new Map<string, string | null>();

  constructor(element: Element) {
    this.#element = element;
  }

  get hasEditedAttributes(): boolean {
    return [...this.#originalValues].some(([name, value]) => this.#element.getAttribute(name) !== value);
  }

  /**
   * Sets attributes on behalf of the user. `COMMON_ATTRIBUTES` only affect the view, so they are not recorded as edits.
   */
  writeAttributes(values: AttributeValues): void {
    for (const [name, value] of Object.entries(values)) {
      const originalValue = this.#originalValues.has(name)
        ? this.#originalValues.get(name)
        : this.#element.getAttribute(name);
      writeAttribute(this.#element, name, value);
      if (!COMMON_ATTRIBUTES.includes(name)) this.#originalValues.set(name, originalValue ?? null);
    }
  }

  /** Called when attribute `name` changes: a value that the host page sets becomes the new original. */
  clearOriginalValue(name: string): void {
    if (name === "figure") this.#originalValues.clear();
    else this.#originalValues.delete(name);
  }

  restore(): void {
    for (const [name, value] of [...this.#originalValues]) writeAttribute(this.#element, name, value);
    this.#originalValues.clear();
  }
}
