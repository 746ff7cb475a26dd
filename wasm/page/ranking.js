// Ranks the sets by the rules of reports/rank/ranking.py. A test holds the two to the same ranks.

/** @typedef {import("./types.js").Samples} Samples */
/** @typedef {{id: string, set: string, ref: boolean, samples: Samples, time: number}} Entry */
/** @typedef {Entry & {rank?: number, ratio: number, refTime?: number}} Place */

/** @param {number[]} values */
function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** @param {Samples} a @param {Samples} b @param {(a: number, b: number) => number} join */
const pair = (a, b, join) => a.map((rounds, i) => rounds.map((value, j) => join(value, b[i][j])));

/**
 * Paired within rounds. Up to five workers, the bootstrap's 95% interval is their whole range.
 * @param {Samples} top @param {Samples} bottom
 */
export function ratio(top, bottom) {
  const figures = pair(top, bottom, (a, b) => a / b).map(median);
  return { value: median(figures), low: Math.min(...figures), high: Math.max(...figures) };
}

/** @param {Entry} a @param {Entry} b @param {import("./types.js").Rules} rules */
function tied(a, b, rules) {
  const { value, low, high } = ratio(a.samples, b.samples);
  const gap = Math.max(value, 1 / value) - 1;
  if (a.samples.length === 1) return gap < rules.tie_without_interval;
  return gap <= rules.tie || (low <= 1 && high >= 1);
}

/** @param {Entry[]} entries */
function bySpeed(entries) {
  const { samples } = entries.reduce((best, entry) => (entry.time < best.time ? entry : best));
  const key = (/** @type {Entry} */ entry) => ratio(entry.samples, samples).value;
  return [...entries].sort((a, b) => key(a) - key(b));
}

/** @template Item, Key @param {Item[]} items @param {(item: Item) => Key} key */
function group(items, key) {
  /** @type {Map<Key, Item[]>} */
  const groups = new Map();
  for (const item of items) groups.set(key(item), [...(groups.get(key(item)) ?? []), item]);
  return groups;
}

/** @param {import("./types.js").Row[]} rows @param {string} operation @returns {Entry[]} */
function entriesOf(rows, operation) {
  const timed = rows.filter((row) => row.samples.length);
  const wanted = timed.filter((row) => [row.operation, "exchange"].includes(operation));
  return Array.from(group(wanted, (row) => row.id), ([id, parts]) => {
    const [set, backend] = id.split("/");
    const samples = parts.map((row) => row.samples).reduce((a, b) => pair(a, b, (x, y) => x + y));
    return { id, set, ref: backend === "ref", samples, time: median(samples.map(median)) };
  });
}

/**
 * The places at each level, fastest first. `ref` is ranked only where it is all that ran, and
 * level 0 comes last, without ranks.
 * @param {import("./types.js").Row[]} rows
 * @param {string} operation One of the three, or "exchange" for their sum.
 * @param {Pick<import("./types.js").Plan, "levels" | "rules">} plan
 * @returns {{level: number, places: Place[]}[]}
 */
export function rank(rows, operation, { levels, rules }) {
  const entries = entriesOf(rows, operation);
  const tuned = entries.filter((entry) => !entry.ref);
  const bySet = group(tuned.length ? tuned : entries, (entry) => entry.set);
  const entrants = Array.from(bySet.values(), (rivals) => bySpeed(rivals)[0]);
  const rankings = Array.from(group(entrants, (entry) => levels[entry.set]), ([level, field]) => {
    const ordered = bySpeed(field);
    let leader = 0;
    const places = ordered.map((entry, position) => {
      if (!tied(entry, ordered[leader], rules)) leader = position;
      return {
        ...entry,
        rank: level ? leader + 1 : undefined,
        ratio: ratio(entry.samples, ordered[0].samples).value,
        refTime: entries.find((other) => other.ref && other.set === entry.set)?.time,
      };
    });
    return { level, places };
  });
  return rankings.sort((a, b) => (a.level || Infinity) - (b.level || Infinity));
}
