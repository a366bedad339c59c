// Reads a field by name or by nested path.

/** Returns the field `name` of `record` or, if it has none, the nested field at that path, such as `req.ms`. */
export function readField(record: object, name: string): unknown {
  const value = (record as Record<string, unknown>)[name];
  return value === undefined ? findNestedField(record, name)?.[0] : value;
}

export function hasField(record: object, name: string): boolean {
  return name in record || findNestedField(record, name) !== undefined;
}

/** Returns the value at `path` in an array of one. A name at any level may itself contain dots. */
export function findNestedField(record: object, path: string): [value: unknown] | undefined {
  for (let dot = path.indexOf("."); dot >= 0 && !(path in record); dot = path.indexOf(".", dot + 1)) {
    const child = (record as Record<string, unknown>)[path.slice(0, dot)];
    if (typeof child !== "object" || child === null) continue;
    const rest = path.slice(dot + 1);
    // Every object inherits "constructor" and the like, but they are not its fields.
    const isField = rest in Object.prototype ? Object.hasOwn(child, rest) : rest in child;
    const found = isField ? [(child as Record<string, unknown>)[rest]] : findNestedField(child, rest);
    if (found) return found as [unknown];
  }
  return undefined;
}
