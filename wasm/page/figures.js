// Figures and their intervals, as in reports/stats.py. A test holds the two to the same results.

/** @typedef {import("./types.js").Samples} Samples */

/** @param {number} a @param {number} b */
export const ascending = (a, b) => a - b;

/** @param {number[]} values */
const lowerQuartile = (values) => [...values].sort(ascending)[(values.length - 1) >> 2];

/**
 * The sum of the rows' figures. Each is the lower quartile of the workers' fastest rounds.
 * @param {Samples[]} parts
 * @param {number[]} [workers] The numbers of those that count, if not all.
 */
export function figure(parts, workers = [...parts[0].keys()]) {
  const figures = parts.map((row) => lowerQuartile(workers.map((w) => Math.min(...row[w]))));
  return figures.reduce((sum, each) => sum + each);
}

/**
 * The interval of the quotient of two figures, over every resample of the few workers.
 * @param {Samples[]} top @param {Samples[]} bottom @param {number} confidence
 */
export function interval(top, bottom, confidence) {
  const count = top[0].length;
  const quotients = Array.from({ length: count ** count }, (_, resample) => {
    const workers = top[0].map((_, draw) => Math.floor(resample / count ** draw) % count);
    return figure(top, workers) / figure(bottom, workers);
  }).sort(ascending);
  const tail = Math.floor((quotients.length * (1 - confidence)) / 2);
  return { low: quotients[tail], high: quotients[quotients.length - 1 - tail] };
}
