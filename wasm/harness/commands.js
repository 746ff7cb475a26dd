// The commands of harness/probe/probe.h and harness/timing/commands.hpp, in JavaScript.
// They take the same arguments and lines, and give the same replies.
import { load } from "../src/index.js";
import { stackUse } from "../src/kem.js";
import { hasSimd } from "../src/loader.js";
import { answerer } from "./answer.js";
import { fixedControl, kemRows } from "./rows.js";
import { RowError, Sampler, clock } from "./sampler.js";
import { Workloads } from "./workloads.js";

/** @typedef {import("./types.js").Reply} Reply */
/** @typedef {import("./types.js").Row} Row */
/** @typedef {import("./types.js").Subject} Subject */
/** @typedef {(words: string[], lines: string[], reply: (r: Reply) => void) => unknown} Command */

/** @param {string} id */
const isPeer = (id) => id.includes("/peer-");

/** @returns {Promise<import("./types.js").Peers>} */
const peers = () => import(new URL("../peers/index.js", import.meta.url).href);

/** @param {string} id */
const ours = (id) => load(/** @type {Parameters<typeof load>[0]} */ (id));

/** @param {string} id @returns {Promise<Subject>} */
const subject = async (id) => (isPeer(id) ? (await peers()).load(id) : ours(id));

/** @returns {Reply} */
const counter = () => ({ counter: "clock", unit: "ns", refused: [], read_cost: 0 });

/**
 * The rows of these tasks, in order.
 * @param {string[]} tasks
 */
async function openRows(tasks) {
  /** @type {Map<string, ReturnType<typeof kemRows>>} */
  const kems = new Map();
  /** @type {Workloads | undefined} */
  let workloads;

  /** @param {string} task @returns {Promise<Row>} */
  async function open(task) {
    const [kind, id, operation] = task.split(":");
    if (kind === "control") return fixedControl();
    if (kind !== "kem") return (workloads ??= await Workloads.load()).row(task);
    const rows = kems.get(id) ?? kemRows(await subject(id), (await ours(sibling(id))).sizes);
    kems.set(id, rows);
    return { repeat: rows(operation), script: isPeer(id) };
  }

  const rows = [];
  for (const task of tasks) {
    try {
      rows.push(await open(task));
    } catch (error) {
      throw new RowError(rows.length, error);
    }
  }
  return rows;
}

/** An implementation of ours with the same sizes. @param {string} id */
const sibling = (id) => (isPeer(id) ? `${id.split("/")[0]}/ref` : id);

/** @type {Record<string, Command>} */
const commands = {
  async list(_words, _lines, reply) {
    (await Workloads.load(reply)).list();
  },

  async compare([cases], lines, reply) {
    (await Workloads.load(reply)).compare(Number(cases), lines);
  },

  async answer([id], lines, reply) {
    const answer = answerer(await subject(id), isPeer(id));
    for (const line of lines) reply(answer(line));
  },

  async peers(_words, _lines, reply) {
    for (const peer of (await peers()).describe()) reply(peer);
  },

  async engine(_words, _lines, reply) {
    reply({ simd: hasSimd(), v8: globalThis.process?.versions.v8, ...clock() });
  },

  async time([, , rounds, seed], lines, reply) {
    reply(counter());
    const sampler = new Sampler(await openRows(lines), Number(seed));
    await sampler.warmUp();
    for (let round = 0; round < Number(rounds); round++) reply({ round: await sampler.round() });
  },

  async profile(_words, lines, reply) {
    reply(counter());
    for (const [index, task] of lines.entries()) {
      const [, id, operation] = task.split(":");
      const kem = await ours(id);
      kemRows(kem, kem.sizes)(operation)(1);
      reply({ profiled: index, stack_bytes: stackUse.get(kem)?.[operation].stackBytes });
    }
  },
};

/**
 * @param {string[]} words The command and its arguments.
 * @param {string[]} lines
 * @param {(reply: Reply) => void} reply
 */
export async function execute([name, ...words], lines, reply) {
  if (!Object.hasOwn(commands, name)) {
    throw new Error(`unknown command "${name}"; choose from ${Object.keys(commands).join(", ")}`);
  }
  try {
    await commands[name](words, lines, reply);
  } catch (error) {
    if (!(error instanceof RowError)) throw error;
    reply({ failed: error.index, reason: error.message });
  }
}
