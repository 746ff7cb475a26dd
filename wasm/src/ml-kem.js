// ML-KEM alone. A bundler that starts here takes none of the other modules.
import { open, parse } from "./loader.js";

export { InvalidKeyError } from "./kem.js";

/** @type {typeof import("./ml-kem.js").sets} */
export const sets = Object.freeze(["ml-kem-512", "ml-kem-768", "ml-kem-1024"]);

/** The addresses are spelt out so that bundlers find them. */
const modules = () => ({
  "wasm-simd": new URL("../modules/ml-kem.wasm-simd.wasm", import.meta.url),
  ref: new URL("../modules/ml-kem.ref.wasm", import.meta.url),
});

/**
 * @param {unknown} id
 * @param {import("./types.js").Options} [options]
 */
export async function load(id, options) {
  return open(parse(id, sets), "ml-kem", modules, options);
}
