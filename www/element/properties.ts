// Every attribute is also a property, since frameworks set whichever they find. The attribute holds the value.

import { LitElement } from "lit";

/** `observedAttributes` is read once, before any figure loads, so every figure's attributes are listed here. */
const ATTRIBUTES = {
  flag: ["autoplay", "loop", "no-embed", "fit", "homework", "end", "live"],
  number: ["step", "first-step", "last-step", "speed", "window-width", "seed", "count", "history"],
  list: ["panels", "controls", "values", "kinds", "closed", "origin", "advance-to", "allowed-lateness", "emit"],
  text: [
    ...["figure", "theme", "generator", "mode", "workload", "tuple", "algorithm", "sheet", "heading", "instructions"],
    ...["challenge", "code"],
    ...["query", "data", "src", "stream", "time", "value", "model", "time-unit", "order", "slack", "types", "unit"],
  ],
} as const;

type AttributeKind = keyof typeof ATTRIBUTES;
type AttributeName<SelectedKind extends AttributeKind = AttributeKind> = (typeof ATTRIBUTES)[SelectedKind][number];
type CamelCase<Text> = Text extends `${infer Head}-${infer Tail}` ? `${Head}${Capitalize<Tail>}` : Text;

interface ValueTypes {
  flag: boolean;
  number: number | string | null;
  list: string | number | ArrayLike<string | number> | null;
  text: string | number | null;
}

type AttributeValue<Attribute> = {
  [SelectedKind in AttributeKind]: Attribute extends AttributeName<SelectedKind> ? ValueTypes[SelectedKind] : never;
}[AttributeKind];

/** The attributes as a framework's template writes them, such as `window-width`. */
export type SlidingWindowAttributes = { [Attribute in AttributeName]?: AttributeValue<Attribute> | undefined };

/** The attributes as properties, such as `windowWidth`. `null` stands for an absent one. */
export type SlidingWindowProperties = {
  [Attribute in AttributeName as CamelCase<Attribute>]: AttributeValue<Attribute>;
};

const ATTRIBUTE_NAMES: readonly AttributeName[] = Object.values(ATTRIBUTES).flat();

const toCamelCase = (name: string) => name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

/** Sets attribute `name` from a property `value`. `null`, `undefined` and `false` remove it. */
export function writeAttribute(element: Element, name: string, value: unknown): void {
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  if (value == null || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : isList ? (value as unknown[]).join(" ") : String(value));
}

class ReflectingElementBase extends LitElement {
  static override get observedAttributes(): string[] {
    // Lit prepares a class when it is first asked for these.
    // biome-ignore lint/complexity/noThisInStatic: it must prepare the subclass
    return [...super.observedAttributes, ...ATTRIBUTE_NAMES, "lang"];
  }

  override connectedCallback(): void {
    // An own property that was set before the element was upgraded would shadow its accessor.
    for (const name of [...ATTRIBUTE_NAMES.map(toCamelCase), "input"]) {
      if (!Object.hasOwn(this, name)) continue;
      const value = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    super.connectedCallback();
  }
}

for (const [kind, names] of Object.entries(ATTRIBUTES)) {
  for (const name of names) {
    Object.defineProperty(ReflectingElementBase.prototype, toCamelCase(name), {
      get(this: Element) {
        const text = this.getAttribute(name);
        if (kind === "flag") return text !== null;
        // An exercise's `seed` may be any text.
        return kind === "number" && text !== null && !Number.isNaN(Number(text)) ? Number(text) : text;
      },
      set(this: Element, value: unknown) {
        writeAttribute(this, name, value);
      },
    });
  }
}

/** Properties whose getters SlidingWindowElement overrides to return the current value, not the attribute's. */
type ComputedProperty = "step" | "firstStep" | "lastStep" | "panels" | "code";

export const ReflectingElement = ReflectingElementBase as unknown as Omit<typeof LitElement, "prototype"> &
  (new () => LitElement & Omit<SlidingWindowProperties, ComputedProperty>);
