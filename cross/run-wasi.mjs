// Runs a WASI command in Node, for Meson's tests: node run-wasi.mjs PROGRAM [ARGUMENT]...
// The program gets the standard streams, and no files.
import { readFileSync } from "node:fs";
import process from "node:process";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, returnOnExit: true });
const imports = { wasi_snapshot_preview1: wasi.wasiImport }; // Node 18 has no getImportObject.
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), imports);
process.exitCode = wasi.start(instance);
