// Numbers and names as the page shows and reads them.
import type { Quantity } from "./api";

export function numberText(value: number, digits = 6): string {
  if (!Number.isFinite(value)) return "–";
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size !== 0 && (size < 1e-4 || size >= 1e7) ? rounded.toExponential().replace("e+", "e") : String(rounded);
}

export function valueText(quantity: Quantity, value: number): string {
  if (quantity.type === "Boolean" && Number.isFinite(value)) return String(value !== 0);
  return quantity.literals?.[value - 1] ?? numberText(value);
}

/** The unit that values are shown in; nothing for a pure number. */
export function unitText({ unit, display }: Quantity): string {
  return display?.unit ?? (unit === "1" ? "" : unit);
}

const AMBIGUOUS = /^[+-]?[1-9]\d{0,2},\d{3}$/;

/** NaN unless the text is one finite number. A comma may be the decimal mark, unless it could set off thousands. */
export function readNumber(text: string): number {
  const plain = text.trim().replace("−", "-");
  const value = plain === "" || AMBIGUOUS.test(plain) ? Number.NaN : Number(plain.replace(",", "."));
  return Number.isFinite(value) ? value : Number.NaN;
}

/** What to type in place of a text that `readNumber` refuses. */
export function numberAdvice(text: string, unit: string): string {
  const plain = text.trim();
  if (AMBIGUOUS.test(plain)) return `Type ${plain.replace(",", "")} or ${plain.replace(",", ".")}.`;
  return unit ? `Type a number alone, in ${unit}.` : "Type a number.";
}

/** `a[1].'b.c'.d` has three parts, and `der(a.b)` has one. */
export function nameParts(name: string): string[] {
  return name.match(/(?:'(?:[^'\\]|\\.)*'|\[[^\]]*\]|\(.*\)|[^.])+/g) ?? [name];
}

/** Whether a name is that of the component, or of something in it. Every name is in the empty scope. */
export function isWithin(name: string, scope: string): boolean {
  return scope === "" || (name.startsWith(scope) && ".[".includes(name.charAt(scope.length)));
}

/** Each word of the query must be in the name or the description, in any case of letters. `*` is any text. */
export function matcher(query: string): (quantity: Quantity) => boolean {
  const words = query.toLowerCase().split(/\s+/);
  const holds = (text: string, word: string): boolean => {
    let at = 0;
    return word.split("*").every((piece) => {
      const found = text.indexOf(piece, at);
      at = found + piece.length;
      return found >= 0;
    });
  };
  return ({ name, description }) =>
    words.every((word) => holds(name.toLowerCase(), word) || holds(description.toLowerCase(), word));
}

/** Alphabetical, with `a[2]` before `a[10]`. */
export const compareNames: (a: string, b: string) => number = new Intl.Collator("en", { numeric: true }).compare;

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
