// What the controls say against a run. A report draws the same from the saved samples.
import { ascending, figure } from "./figures.js";
import { tied } from "./ranking.js";

/** @typedef {import("./types.js").Rules} Rules */

/**
 * By the rules of reports/calm.py.
 * @param {import("./types.js").Samples} fixed @param {Rules} rules
 */
export function disturbed(fixed, { calm }) {
  const all = fixed.flat().sort(ascending);
  const median = (all[(all.length - 1) >> 1] + all[all.length >> 1]) / 2;
  const near = all.filter((time) => Math.abs(time / median - 1) <= calm.tight);
  if (near.length / all.length > calm.steady_share) return false;
  const isCalm = (/** @type {number} */ time) => time <= all[0] * (1 + calm.loose);
  const workers = fixed.filter((rounds) => rounds.some(isCalm));
  const few = all.filter(isCalm).length < Math.min(calm.enough_rounds, all.length / 3);
  return few || 3 * workers.length < fixed.length;
}

/** @param {import("./types.js").Run} run @param {Rules} rules */
export function doubts({ rows, controls }, rules) {
  const twin = rows.find((r) => r.id === controls?.twin_id && r.operation === rules.twin_operation);
  if (!controls || !twin) return [];
  const found = [];
  if (disturbed(controls.fixed, rules)) {
    found.push("the run was too disturbed to trust its times and ranks, so stop other work");
  }
  if (!tied([controls.twin], [twin.samples], rules)) {
    const difference = Math.abs(figure([controls.twin]) / figure([twin.samples]) - 1);
    found.push(
      `two entries of ${twin.id} ${twin.operation} differ by ${(100 * difference).toFixed(1)}%, ` +
        "so the machine is too noisy to tell closer rows apart",
    );
  }
  return found;
}
