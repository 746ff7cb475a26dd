// Chooses a module for this engine, and compiles it once.
import { builtIn, find, read } from "./files.js";
import { Library } from "./kem.js";

/** @typedef {"wasm-simd" | "ref"} Backend */
/** @typedef {import("./types.js").Options} Options */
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

const ADVICE =
  "If a bundler has moved or lost the file, give its place or bytes with load(id, { locate }).";

/**
 * @param {string} name
 * @param {() => URL} spelt
 * @param {Options["locate"]} locate
 */
async function instantiate(name, spelt, locate) {
  let shown = name;
  try {
    const found = await (locate ? locate(name) : find(name, spelt));
    const isPlace = typeof found === "string" || "href" in found;
    if (isPlace) shown = String(found);
    const bytes = /** @type {BufferSource} */ (isPlace ? await read(shown) : found);
    const { instance } = await WebAssembly.instantiate(bytes);
    const random = globalThis.crypto ?? (await builtIn("node:crypto")).webcrypto; // Node 18
    return new Library(instance, random);
  } catch (cause) {
    throw new Error(`cannot load ${shown}: ${cause}. ${ADVICE}`, { cause });
  }
}

/** @type {Map<string, Promise<Library>>} */
const libraries = new Map();

/**
 * @param {Choice} choice
 * @param {string} group The start of the modules' names.
 * @param {() => Record<Backend, URL>} modules
 * @param {Options} [options]
 */
export async function open({ id, backend }, group, modules, options) {
  const name = `${group}.${backend}.wasm`;
  let library = libraries.get(name);
  if (!library) {
    library = instantiate(name, () => modules()[backend], options?.locate);
    libraries.set(name, library);
    library.catch(() => libraries.delete(name)); // The next call tries again.
  }
  return (await library).find(id);
}
