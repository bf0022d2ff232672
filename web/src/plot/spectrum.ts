import FFT from "fft.js";
import { valueAt } from "./curve";

const MOST_SAMPLES = 2 ** 20;

/** The usual distance between rows. Events add others, and rows at no distance, which may be every second one. */
function usualStep(times: Float64Array): number {
  const steps: number[] = [];
  for (let i = 1; i < times.length; i += Math.ceil(times.length / 1001)) {
    while (i < times.length && times[i] === times[i - 1]) i++;
    if (i < times.length) steps.push(times[i] - times[i - 1]);
  }
  return steps.sort((a, b) => a - b)[steps.length >> 1];
}

/** The curve's mean over each of `count` equal intervals. Single values would show a fast vibration as a slow one. */
function means(times: Float64Array, values: Float64Array, count: number): Float64Array {
  const width = (times[times.length - 1] - times[0]) / count;
  const result = new Float64Array(count);
  for (let row = 1; row < times.length; row++) {
    const [from, to] = [(times[row - 1] - times[0]) / width, (times[row] - times[0]) / width];
    if (from === to) continue;
    const slope = (values[row] - values[row - 1]) / (to - from);
    for (let i = Math.floor(from); i < Math.min(to, count); i++) {
      const [left, right] = [Math.max(from, i), Math.min(to, i + 1)];
      result[i] += (right - left) * (values[row - 1] + slope * ((left + right) / 2 - from));
    }
  }
  return result;
}

/**
 * The amplitude at each frequency, so that a sine of amplitude 1 has a peak of 1. The signal is sampled evenly, loses
 * its mean, and gets a Hann window. Zeros are added, so that a peak between two frequencies keeps its height.
 * A gap is bridged by a straight line.
 */
export function spectrum(rows: Float64Array, cells: Float64Array): [hertz: Float64Array, amplitudes: Float64Array] {
  const [times, values] = [rows, cells].map((column) => column.filter((_, row) => Number.isFinite(cells[row])));
  const [start, stop] = [times[0], times[times.length - 1]];
  const wanted = Math.round((stop - start) / usualStep(times));
  const steps = Math.min(wanted, MOST_SAMPLES);
  if (!(steps >= 4)) return [new Float64Array(), new Float64Array()];
  const window = Float64Array.from({ length: steps }, (_, i) => Math.sin((Math.PI * i) / steps) ** 2);
  const isAveraged = steps < wanted;
  const samples = isAveraged
    ? means(times, values, steps)
    : window.map((_, i) => valueAt(times, values, start + ((stop - start) * i) / steps));
  const weight = steps / 2;
  const mean = samples.reduce((sum, sample, i) => sum + sample * window[i], 0) / weight;

  const size = Math.min(2 ** Math.ceil(Math.log2(8 * steps)), 2 * MOST_SAMPLES);
  const padded = new Float64Array(size);
  padded.set(samples.map((sample, i) => (sample - mean) * window[i]));
  const complex = new Float64Array(2 * size);
  new FFT(size).realTransform(complex, padded);
  const hertz = Float64Array.from({ length: size / 2 }, (_, i) => (i * steps) / size / (stop - start));
  // Averaging lowers the higher frequencies by a known factor.
  const gain = (i: number): number =>
    isAveraged && i > 0 ? Math.sin((Math.PI * i) / size) / ((Math.PI * i) / size) : 1;
  return [hertz, hertz.map((_, i) => (2 * Math.hypot(complex[2 * i], complex[2 * i + 1])) / weight / gain(i))];
}
