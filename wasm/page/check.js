// Holds an implementation to its set's first known answer and corner cases, as `run` does.
import { toHex } from "../harness/answer.js";
import { ask } from "../harness/ask.js";

/** @typedef {import("../harness/types.js").Reply} Reply */

/** @param {import("./types.js").Call} call @param {Reply} reply */
function problem(call, reply) {
  if (reply.fault) return reply.fault;
  if (call.refused) return reply.status ? "" : "did not refuse an invalid key";
  if (reply.status) return "refused a valid key";
  const wrong = Object.keys(call.outputs).filter((name) => reply[name] !== call.outputs[name]);
  return wrong.length ? `gave the wrong ${wrong.join(" and ")}` : "";
}

/**
 * Compares the digest of an exchange's record, in NIST's format.
 * @param {import("./types.js").Checks["known"]} known
 * @param {Reply[]} replies
 */
async function knownAnswerFailures({ seed, digest }, [{ pk, sk }, { ct, ss }, received]) {
  const fields = Object.entries({ count: 0, seed, pk, sk, ct, ss });
  const record = fields.map(([name, value]) => `${name} = ${String(value).toUpperCase()}\n`);
  const found = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(record.join("")));
  return [
    ...(toHex(new Uint8Array(found)) === digest ? [] : ["the known answer's digest is wrong"]),
    ...(received.ss === ss ? [] : ["known answer 0: decaps and encaps give different secrets"]),
  ];
}

/**
 * @param {string} id
 * @param {import("./types.js").Checks} checks
 * @param {import("./types.js").Rules} rules
 * @param {AbortSignal} signal
 * @returns {Promise<import("./types.js").Check>}
 */
export async function check(id, { known, corners }, rules, signal) {
  // Plain HTTP from another machine has no SHA-256. The corner cases hold whole exchanges too.
  const batches = isSecureContext ? [known, corners] : [corners];
  const calls = batches.flatMap((batch) => batch.calls);
  const lines = calls.map((call) => [call.operation, ...call.inputs].join(" "));
  /** @type {Reply[]} */
  const replies = [];
  const failures = [];
  try {
    await ask(["answer", id], lines, (reply) => replies.push(reply), signal);
    if (isSecureContext) failures.push(...(await knownAnswerFailures(known, replies)));
    for (const [index, call] of calls.entries()) {
      const found = problem(call, replies[index]);
      if (found) failures.push(`${call.case}: ${call.operation} ${found}`);
    }
  } catch (error) {
    signal.throwIfAborted();
    failures.push(error instanceof Error ? error.message : String(error));
  }
  return {
    passed: failures.length === 0,
    method: batches.map((batch) => batch.method).join(", "),
    cases: new Set(calls.map((call) => call.case)).size,
    failures: failures.slice(0, rules.most_failures),
  };
}
