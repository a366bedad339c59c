// Converts the student's values to the bounded data of a frame. It runs in the Worker.

import { type Frame, MAX_FIELD_COUNT, MAX_ITEM_COUNT, MAX_TEXT_LENGTH, type Scalar } from "./protocol.js";

export function isObject(value: unknown): value is Record<string | symbol, unknown> {
  return typeof value === "object" && value !== null;
}

export function isList(value: unknown): value is unknown[] {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

/** An object is described by its values, so `{ value: 7, index: 2 }` gives "7,2". */
export function toScalar(value: unknown): Scalar {
  if (value === null || Number.isFinite(value)) return value as Scalar;
  const describe = (item: unknown) => (isObject(item) ? "…" : typeof item === "string" ? `"${item}"` : String(item));
  const text = isObject(value) ? Object.values(value).slice(0, 4).map(describe).join() : describe(value);
  return text.slice(0, MAX_TEXT_LENGTH);
}

function listItems(value: unknown): unknown[] | undefined {
  return isList(value) ? value : value instanceof Map || value instanceof Set ? [...value] : undefined;
}

/** Lists the properties of `state`, and those of the objects directly in it. */
export function captureFields(state: object, prefix = ""): Frame["fields"] {
  const fields = Object.entries(state).flatMap(([key, value]) => {
    const [name, items] = [prefix + key, listItems(value)];
    if (!items && isObject(value) && !prefix) return captureFields(value, `${name}.`);
    const visibleItems = items && Array.from(items.slice(0, MAX_ITEM_COUNT), (item) => toScalar(item ?? null));
    return {
      name,
      value: visibleItems ?? toScalar(value),
      omittedCount: Math.max(0, (items?.length ?? 0) - MAX_ITEM_COUNT),
    };
  });
  return fields.slice(0, MAX_FIELD_COUNT);
}

/** Counts the numbers that are reachable from `state`. */
export function countValues(state: object): number {
  const objects = new Set([state]);
  let valueCount = 0;
  for (const object of objects) {
    for (const value of listItems(object) ?? Object.values(object)) {
      if (isObject(value)) objects.add(value);
      else if (typeof value === "number") valueCount++;
    }
  }
  return valueCount;
}
