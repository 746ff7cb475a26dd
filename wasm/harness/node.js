// The harness in Node: a command as arguments, lines on standard input, JSON lines on output.
import { text } from "node:stream/consumers";
import { execute } from "./commands.js";

try {
  const lines = (await text(process.stdin)).split("\n").filter(Boolean);
  await execute(process.argv.slice(2), lines, (reply) => console.log(JSON.stringify(reply)));
} catch (error) {
  console.error(String(error));
  process.exitCode = 1;
}
