// English and Chinese write numbers alike.

const groupedFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const compactFormat = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** A count in full: `1,048,576`. */
export function formatCount(count: number): string {
  return groupedFormat.format(count);
}

/** A count for an axis: `1.05M`. */
export function formatCompact(count: number): string {
  return compactFormat.format(count);
}

/** A value in at most `characters` characters where rounding allows it. Missing values are a dash. */
export function formatNumber(value: number | null | undefined, maxLength = 7): string {
  if (value == null || Number.isNaN(value)) return "–";
  let text = String(value).replace("Infinity", "∞");
  for (let digits = Math.min(maxLength, 17); text.length > maxLength && digits > 0; digits--) {
    const roundedValue = Number(value.toPrecision(digits));
    const [decimalText, exponentialText] = [String(roundedValue), roundedValue.toExponential().replace("+", "")];
    text = decimalText.length <= Math.max(maxLength, exponentialText.length) ? decimalText : exponentialText;
  }
  return text.replace("-", "−");
}

export const ROUNDED_MARK = "≈";

function parseNumber(text: string): number {
  return Number(text.replace("−", "-"));
}

/** `value` with all its digits. */
export function formatExact(value: number): string {
  const text = formatNumber(value, 12);
  return parseNumber(text) === value ? text : formatNumber(value, 25);
}

/**
 * `value` exactly if that takes at most `maxLength` characters, or else `ROUNDED_MARK` and about `roundedLength`
 * characters. The defaults keep what a person types, and round a repeating decimal.
 */
export function formatRounded(value: number | null | undefined, maxLength = 16, roundedLength = 7): string {
  const text = formatNumber(value, maxLength);
  if (!Number.isFinite(value) || parseNumber(text) === value) return text;
  const roundedText = formatNumber(value, Math.max(1, Math.min(maxLength, roundedLength)));
  // `12K` keeps one more digit than `1e4`.
  const hasCompactForm = /^−?\de[4-9]$/.test(roundedText);
  return ROUNDED_MARK + (hasCompactForm ? formatCompact(Number(value?.toPrecision(2))).replace("-", "−") : roundedText);
}
