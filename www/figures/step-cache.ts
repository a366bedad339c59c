/** Stepping backwards draws one step and narrates another, so one entry is not enough. */
const CAPACITY = 3;

/** Keeps the most recently computed steps, so that the frames of an animation share one computation. */
export class StepCache<Value> {
  readonly #entries = new Map<number | string, Value>();

  get(key: number | string, compute: () => Value): Value {
    if (!this.#entries.has(key)) this.#entries.set(key, compute());
    if (this.#entries.size > CAPACITY) this.#entries.delete(this.#entries.keys().next().value as number | string);
    return this.#entries.get(key) as Value;
  }
}
