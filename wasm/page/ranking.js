// Ranks the sets by the rules of reports/rank/ranking.py. A test holds the two to the same ranks.
import { figure, interval } from "./figures.js";

/** @typedef {import("./types.js").Samples} Samples */
/** @typedef {{id: string, set: string, ref: boolean, parts: Samples[], time: number}} Entry */
/** @typedef {Entry & {rank?: number, ratio: number, refTime?: number}} Place */

/** @param {Samples[]} a @param {Samples[]} b @param {import("./types.js").Rules} rules */
export function tied(a, b, rules) {
  const value = figure(a) / figure(b);
  const gap = Math.max(value, 1 / value) - 1;
  if (a[0].length === 1) return gap < rules.tie_without_interval;
  if (gap <= rules.tie) return true;
  const { low, high } = interval(a, b, rules.confidence);
  return Math.min(low, value) <= 1 && Math.max(high, value) >= 1;
}

/** @param {Entry[]} entries */
const bySpeed = (entries) => [...entries].sort((a, b) => a.time - b.time);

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
  return Array.from(group(wanted, (row) => row.id), ([id, own]) => {
    const [set, backend] = id.split("/");
    const parts = own.map((row) => row.samples);
    return { id, set, ref: backend === "ref", parts, time: figure(parts) };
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
      if (!tied(entry.parts, ordered[leader].parts, rules)) leader = position;
      return {
        ...entry,
        rank: level ? leader + 1 : undefined,
        ratio: entry.time / ordered[0].time,
        refTime: entries.find((other) => other.ref && other.set === entry.set)?.time,
      };
    });
    return { level, places };
  });
  return rankings.sort((a, b) => (a.level || Infinity) - (b.level || Infinity));
}
