// Chooses a module for this engine, and loads it from a server or from a file.
import { Library } from "./kem.js";

/** @typedef {"wasm-simd" | "ref"} Backend */
/** @typedef {{id: string, set: string, backend: Backend, multiplier?: string}} Choice */

/** Whether the engine takes a module whose one function returns `i8x16.splat(0)`. */
export function hasSimd() {
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const types = [1, 5, 1, 0x60, 0, 1, 0x7b];
  const functions = [3, 2, 1, 0];
  const code = [10, 8, 1, 6, 0, 0x41, 0, 0xfd, 0x0f, 0x0b];
  return WebAssembly.validate(Uint8Array.of(...header, ...types, ...functions, ...code));
}

/**
 * @param {unknown} id
 * @param {readonly string[]} sets
 * @returns {Choice}
 */
export function parse(id, sets) {
  if (typeof id !== "string") {
    throw new TypeError(`load takes the name of a set, such as "${sets[1]}"`);
  }
  const simd = hasSimd();
  const [set, backend = simd ? "wasm-simd" : "ref", ...rest] = id.split("/");
  if (!sets.includes(set)) {
    throw new RangeError(`unknown set "${set}"; choose from ${sets.join(", ")}`);
  }
  if (backend !== "wasm-simd" && backend !== "ref") {
    throw new RangeError(`unknown back end "${backend}"; choose from wasm-simd, ref`);
  }
  if (backend === "wasm-simd" && !simd) {
    throw new RangeError(`${id} needs WebAssembly SIMD, which this engine lacks`);
  }
  return { id: [set, backend, ...rest].join("/"), set, backend, multiplier: rest[0] };
}

/**
 * A module of Node's, by a name that bundlers do not follow.
 * @param {string} name
 */
const builtIn = (name) => import(/* webpackIgnore: true */ /* @vite-ignore */ name);

/**
 * @param {URL} url
 * @returns {Promise<ArrayBuffer>}
 */
export async function read(url) {
  if (url.protocol === "file:" && globalThis.process?.versions?.node) {
    return (await builtIn("node:fs/promises")).readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  return response.arrayBuffer();
}

/** @param {URL} url */
async function instantiate(url) {
  try {
    const { instance } = await WebAssembly.instantiate(await read(url));
    const random = globalThis.crypto ?? (await builtIn("node:crypto")).webcrypto; // Node 18
    return new Library(instance, random);
  } catch (cause) {
    libraries.delete(url.href); // The next call tries again.
    throw new Error(`cannot load ${url}: ${cause}`, { cause });
  }
}

/** @type {Map<string, Promise<Library>>} */
const libraries = new Map();

/**
 * @param {Choice} choice
 * @param {Record<Backend, URL>} modules
 */
export async function open(choice, modules) {
  const url = modules[choice.backend];
  const library = libraries.get(url.href) ?? instantiate(url);
  libraries.set(url.href, library);
  return (await library).find(choice.id);
}
