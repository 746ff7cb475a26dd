// Checks the implementations, and times those that pass. Each worker stands for a process.
import { ask } from "../harness/ask.js";
import { check } from "./check.js";

/** @typedef {import("./types.js").Run} Run */
/** @typedef {import("./types.js").Rules} Rules */
/** @typedef {(text: string, done: number) => void} Progress `done` runs from 0 to 1. */

const CHECKING_SHARE = 0.1;

/** @param {string} path */
export async function fetchJson(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`cannot load ${path}: HTTP status ${response.status}`);
  return response.json();
}

/** @param {Run} run @param {Rules} rules @param {AbortSignal} signal */
async function describeClock(run, rules, signal) {
  /** @param {import("../harness/types.js").Reply} reply */
  function record({ step, batch }) {
    const short = (/** @type {number} */ value) => Number(value.toPrecision(2));
    const tick = `${short(1000 * Number(step))} µs`;
    run.state["clock step"] = tick;
    run.state.batch = `${short(Number(batch))} ms`;
    if (Number(step) > rules.coarse_step) {
      run.warnings.push(`the clock ticks every ${tick}, which blurs close ranks`);
    }
  }
  await ask(["engine"], [], record, signal);
}

/**
 * @param {Run} run @param {string[]} ids @param {Rules} rules
 * @param {Progress} progress @param {AbortSignal} signal
 */
async function checkAll(run, ids, rules, progress, signal) {
  /** @type {Record<string, import("./types.js").Checks>} */
  const vectors = {};
  for (const [index, id] of ids.entries()) {
    progress(`Checking ${id}`, (CHECKING_SHARE * index) / ids.length);
    const set = id.split("/")[0];
    vectors[set] ??= await fetchJson(`checks/${set}.json`);
    const outcome = await check(id, vectors[set], rules, signal);
    for (const operation of rules.operations) {
      run.rows.push({ kind: "kem", id, operation, check: outcome, samples: [] });
    }
  }
}

/** @param {Run} run @param {Rules} rules @param {Progress} progress @param {AbortSignal} signal */
async function timeAll(run, rules, progress, signal) {
  const rows = run.rows.filter((row) => row.check.passed);
  const twin = rows.find((row) => row.operation === rules.twin_operation);
  if (!twin) return;
  const tasks = [...[...rows, twin].map((row) => `kem:${row.id}:${row.operation}`), "control"];
  /** @type {NonNullable<Run["controls"]>} */
  const controls = { twin_id: twin.id, twin_operation: twin.operation, twin: [], fixed: [] };
  const columns = [...rows.map((row) => row.samples), controls.twin, controls.fixed];

  for (let worker = 0; worker < rules.workers; worker++) {
    let rounds = 0;
    let failure = "";
    const show = () => {
      const done = (worker + rounds / rules.rounds) / rules.workers;
      const doing = rounds ? `${rounds} of ${rules.rounds} rounds done` : "warming up";
      const text = `Timing ${rows.length} rows, pass ${worker + 1} of ${rules.workers}: ${doing}`;
      progress(text, CHECKING_SHARE + (1 - CHECKING_SHARE) * done);
    };
    /** @param {import("../harness/types.js").Reply} reply */
    const keep = ({ round, failed, reason }) => {
      if (reason) failure = `${tasks[Number(failed)]} ${reason}`;
      if (!Array.isArray(round)) return;
      columns.forEach((samples, index) => (samples[worker] ??= []).push(round[index]));
      run.controls = controls;
      rounds++;
      show();
    };
    show();
    const words = ["time", "clock", "free", String(rules.rounds), String(worker)];
    await ask(words, tasks, keep, signal);
    if (failure) throw new Error(failure);
  }
}

/**
 * `run` holds whatever has finished, even if this throws.
 * @param {Run} run @param {string[]} ids @param {Rules} rules
 * @param {Progress} progress @param {AbortSignal} signal
 */
export async function measure(run, ids, rules, progress, signal) {
  await describeClock(run, rules, signal);
  await checkAll(run, ids, rules, progress, signal);
  await timeAll(run, rules, progress, signal);
}
