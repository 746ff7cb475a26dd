// Runs workloads.wasm (see workloads.c), with as much of WASI as its lines of text need.
import { read } from "../src/files.js";

const POOL = 2;
const STANDARD_OUTPUT = 1;
const NOT_SUPPORTED = 58;

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {() => void} list
 * @property {(cases: number) => void} compare
 * @property {(pool: number) => number} open
 * @property {(workload: number, calls: number) => number} repeat
 */

export class Workloads {
  #input = new Uint8Array();
  #output = "";
  #errors = "";
  #exports;

  /** @param {(reply: import("./types.js").Reply) => void} [reply] Gets each line of output. */
  static async load(reply = () => {}) {
    const bytes = await read(new URL("../modules/workloads.wasm", import.meta.url));
    return new Workloads(await WebAssembly.compile(bytes), reply);
  }

  /**
   * @param {WebAssembly.Module} module
   * @param {(reply: import("./types.js").Reply) => void} reply
   */
  constructor(module, reply) {
    /** @type {WebAssembly.ModuleImports} */
    const wasi = {};
    for (const { name } of WebAssembly.Module.imports(module)) wasi[name] = () => NOT_SUPPORTED;
    wasi.fd_read = this.#transfer((_, buffer) => {
      const taken = this.#input.subarray(0, buffer.length);
      buffer.set(taken);
      this.#input = this.#input.subarray(taken.length);
      return taken.length;
    });
    const decoder = new TextDecoder();
    wasi.fd_write = this.#transfer((file, buffer) => {
      const text = decoder.decode(buffer, { stream: true });
      if (file === STANDARD_OUTPUT) {
        const lines = (this.#output + text).split("\n");
        this.#output = lines.pop() ?? "";
        for (const line of lines) reply(JSON.parse(line));
      } else {
        this.#errors += text;
      }
      return buffer.length;
    });
    wasi.proc_exit = () => {
      throw new Error(this.#errors.trim());
    };
    const { exports } = new WebAssembly.Instance(module, { wasi_snapshot_preview1: wasi });
    this.#exports = /** @type {Exports} */ (/** @type {unknown} */ (exports));
    this.#exports._initialize();
  }

  /**
   * A WASI call on a list of buffers.
   * @param {(file: number, buffer: Uint8Array) => number} move Gives the bytes that it moved.
   * @returns {(file: number, list: number, count: number, result: number) => number}
   */
  #transfer(move) {
    return (file, list, count, result) => {
      const { buffer } = this.#exports.memory;
      const words = new Uint32Array(buffer, list, 2 * count);
      let moved = 0;
      for (let i = 0; i < words.length; i += 2) {
        moved += move(file, new Uint8Array(buffer, words[i], words[i + 1]));
      }
      new Uint32Array(buffer, result, 1)[0] = moved;
      return 0;
    };
  }

  /** @param {string[]} lines */
  #give(lines) {
    this.#input = new TextEncoder().encode(lines.map((line) => `${line}\n`).join(""));
  }

  list() {
    this.#exports.list();
  }

  /** @param {number} cases @param {string[]} tasks */
  compare(cases, tasks) {
    this.#give(tasks);
    this.#exports.compare(cases);
  }

  /** @param {string} task @returns {import("./types.js").Row} */
  row(task) {
    const { open, repeat } = this.#exports;
    this.#give([task]);
    const workload = open(POOL);
    if (!workload) throw new Error(`the inputs of ${task} could not be made`);
    return {
      repeat(calls) {
        if (repeat(workload, calls)) throw new Error("the call reported an error");
      },
    };
  }
}
