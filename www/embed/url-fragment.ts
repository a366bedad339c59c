// The iframe's URL: embed.html#v1&window-width=4&step=5&end. Users store these URLs in their pages, so the meaning of
// version 1 never changes; tests/fixtures/embed holds examples that must keep opening.

const VERSION = 1;
/** This limit is part of the format. */
const MAX_FRAGMENT_LENGTH = 100_000;

export class FragmentError extends Error {
  constructor(
    readonly code: "newer" | "damaged" | "tooLong" | "refused",
    readonly attribute = "",
  ) {
    super(code);
  }
}

/** The fragment with its `#`, or `undefined` if the attributes are too long for one. */
export function writeFragment(attributes: Record<string, string>): string | undefined {
  const fragment = `#v${VERSION}&${new URLSearchParams(attributes)}&end`;
  return fragment.length <= MAX_FRAGMENT_LENGTH ? fragment : undefined;
}

/** Parses `fragment`. A URL is untrusted, so it may set only `allowedNames`, and never `src`, which would fetch. */
export function readFragment(fragment: string, allowedNames: readonly string[]): Map<string, string> {
  if (Number(/^#v(\d+)/.exec(fragment)?.[1]) > VERSION) throw new FragmentError("newer");
  if (fragment.length > MAX_FRAGMENT_LENGTH) throw new FragmentError("tooLong");
  // A URL copied from HTML contains &amp; or &#38;, and one copied from a sentence may end in punctuation.
  const body = /^#v1&((?:.*&)?)end[^\w&=%]*$/.exec(fragment.replace(/&(amp|#38);/g, "&"))?.[1];
  if (body === undefined) throw new FragmentError("damaged");
  const attributes = new Map(new URLSearchParams(body));
  for (const name of attributes.keys()) {
    if (name === "src" || !allowedNames.includes(name)) throw new FragmentError("refused", name);
  }
  return attributes;
}
