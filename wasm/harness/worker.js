// The harness in a browser: one command per worker. ask.js is the other end.
import { execute } from "./commands.js";

addEventListener("message", async ({ data: { words, lines } }) => {
  try {
    await execute(words, lines, (reply) => postMessage({ reply }));
    postMessage({ ended: true });
  } catch (error) {
    postMessage({ error: String(error) });
  }
});
