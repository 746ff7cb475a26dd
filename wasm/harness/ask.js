// Runs one command of the harness in a new worker, so that a trap in it fails no other.

/**
 * Settles when the command ends, fails or is aborted.
 * @param {string[]} words
 * @param {string[]} lines
 * @param {(reply: import("./types.js").Reply) => void} onReply
 * @param {AbortSignal} signal
 */
export async function ask(words, lines, onReply, signal) {
  signal.throwIfAborted();
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  try {
    await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      worker.onerror = ({ message }) => reject(new Error(message || "the worker did not start"));
      worker.onmessage = ({ data }) => {
        if (data.reply) onReply(data.reply);
        else if (data.ended) resolve(undefined);
        else reject(new Error(data.error));
      };
      worker.postMessage({ words, lines });
    });
  } finally {
    worker.terminate();
  }
}
