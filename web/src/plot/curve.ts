// Curves, and the arithmetic on their points.
import type { Quantity } from "../api";
import type { ShownResult } from "../runs";
import type { Cases } from "./cases";

export type Range = [low: number, high: number];

export interface Curve {
  variable: Quantity;
  source: ShownResult;
  colour: string;
  /** What runs along the curve, and never falls: the time, the frequency, or the number of a table's row. */
  along: Float64Array;
  /** The same array as `along`, unless the curve is against another variable. */
  x: Float64Array;
  y: Float64Array;
  unit: string;
  /** What `x` is. Curves that have the same name and unit here are zoomed together. */
  axis: Pick<Quantity, "name" | "unit" | "literals">;
  /** Only for a sweep. */
  cases?: Cases;
}

export function titled(name: string, unit: string): string {
  return unit && unit !== "1" ? `${name} [${unit}]` : name;
}

/** The number of values that are at most `value`. */
export function rankOf(sorted: ArrayLike<number>, value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The rows from the first to the last that lie in the range, as arguments for `subarray`. */
export function rowsIn(along: Float64Array, [low, high]: Range): Range {
  let first = rankOf(along, low);
  while (first > 0 && along[first - 1] === low) first--;
  return [first, rankOf(along, high)];
}

/** Linear between rows; at an event, the value after it; NaN outside the curve. */
export function valueAt(along: Float64Array, values: Float64Array, at: number): number {
  const row = rankOf(along, at) - 1;
  if (along[row] === at) return values[row];
  if (row < 0 || row + 1 === along.length) return Number.NaN;
  return values[row] + ((values[row + 1] - values[row]) * (at - along[row])) / (along[row + 1] - along[row]);
}

/** Widens `range` to hold the finite values. */
export function cover(range: Range, values: ArrayLike<number>): Range {
  let [low, high] = range;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value < low && value !== -Infinity) low = value;
    if (value > high && value !== Infinity) high = value;
  }
  return [low, high];
}

export const NO_RANGE: Range = [Infinity, -Infinity];

/**
 * The points to draw for a range of x that is so many pixels wide. Of the rows within one pixel, the first, the least,
 * the greatest and the last remain, so no peak is lost. A curve that may turn back stays whole.
 */
export function thinned({ along, x, y }: Curve, range: Range, pixels: number): [ArrayLike<number>, ArrayLike<number>] {
  if (x !== along) return [x, y];
  const [inside, beyond] = rowsIn(x, range);
  const [first, end] = [Math.max(inside - 1, 0), Math.min(beyond + 1, x.length)];
  if (end - first <= 4 * pixels) return [x.subarray(first, end), y.subarray(first, end)];
  const rows: number[] = [];
  for (let pixel = 0, row = first; row < end; pixel++) {
    const stop = pixel > pixels ? end : Math.min(rankOf(x, range[0] + (pixel * (range[1] - range[0])) / pixels), end);
    if (stop <= row) continue;
    let [least, greatest, low, high] = [row, row, Infinity, -Infinity];
    for (let i = row; i < stop; i++) {
      const value = y[i];
      if (value < low) {
        low = value;
        least = i;
      }
      if (value > high) {
        high = value;
        greatest = i;
      }
    }
    rows.push(row, Math.min(least, greatest), Math.max(least, greatest), stop - 1);
    row = stop;
  }
  return [rows.map((row) => x[row]), rows.map((row) => y[row])];
}
