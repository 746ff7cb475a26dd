// Takes commands from cli/wasm/browser.py, and sends back their replies. Asking for the next
// command also shows that the page is alive.
import { ask } from "./ask.js";

/** @param {string} path @param {unknown} body */
const post = async (path, body) =>
  (await fetch(path, { method: "POST", body: JSON.stringify(body) })).json();

/** @type {Map<number, AbortController>} */
const running = new Map();

/** @param {{job: number, words: string[], lines: string[]}} command */
async function run({ job, words, lines }) {
  /** @type {object[]} */
  const outbox = [];
  let sending = Promise.resolve();
  /** In order, and several at a time if they come fast. @param {object} event */
  function send(event) {
    if (outbox.push(event) === 1) {
      sending = sending.then(() => post("events", { job, events: outbox.splice(0) }));
    }
  }

  const controller = new AbortController();
  running.set(job, controller);
  try {
    await ask(words, lines, (reply) => send({ reply }), controller.signal);
    send({ ended: true });
  } catch (error) {
    send({ error: error instanceof Error ? error.message : String(error) });
  }
  running.delete(job);
}

for (;;) {
  const command = await post("next", null);
  if (command.words) run(command);
  else running.get(command.job)?.abort();
}
