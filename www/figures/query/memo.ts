const cachesByOwner = new WeakMap<object, Map<string, unknown>>();
/** The limit per owner. Fitting a figure to its box tries a dozen sizes. */
const MAX_ENTRIES = 64;

/** Calls `compute` once for each `owner`, `name` and `args`, so that frames share the value. */
export function memoize<Value>(owner: object, name: string, args: unknown[], compute: () => Value): Value {
  const cache = cachesByOwner.get(owner) ?? new Map<string, unknown>();
  cachesByOwner.set(owner, cache);
  const key = `${name} ${args.join(" ")}`;
  if (!cache.has(key)) {
    if (cache.size >= MAX_ENTRIES) cache.clear();
    cache.set(key, compute());
  }
  return cache.get(key) as Value;
}
