// Property access by a name that is known only at run time. A JavaScript engine keeps an inline cache for each access in
// the source, which is several times faster while it sees only one name. So each of the first positions in a list of
// names has its own access. A minifier would merge them if they were branches of `if`.

/** Returns the interned copy of `name`, which an inline cache can compare by address. */
export function toPropertyKey(name: string): string {
  return Object.keys({ [name]: 0 })[0] as string;
}

export function loadProperty(object: Record<string, unknown>, name: string, position: number): unknown {
  switch (position) {
    case 0:
      return object[name];
    case 1:
      return object[name];
    case 2:
      return object[name];
    case 3:
      return object[name];
    default:
      return object[name];
  }
}

export function storeProperty(object: Record<string, unknown>, name: string, position: number, value: unknown): void {
  switch (position) {
    case 0:
      object[name] = value;
      break;
    case 1:
      object[name] = value;
      break;
    case 2:
      object[name] = value;
      break;
    case 3:
      object[name] = value;
      break;
    default:
      object[name] = value;
  }
}
