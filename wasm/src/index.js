// All the sets. Each family has its own modules, which are fetched when first asked for.
import { open, parse } from "./loader.js";
import * as mlKem from "./ml-kem.js";

export { InvalidKeyError, UnusableCoinsError } from "./kem.js";

/** @type {typeof import("./index.js").sets} */
export const sets = Object.freeze([
  ...mlKem.sets,
  "kyber512",
  "kyber768",
  "kyber1024",
  "kyber512-90s",
  "kyber768-90s",
  "kyber1024-90s",
  "lightsaber",
  "saber",
  "firesaber",
  "ntru-hps2048509",
  "ntru-hps2048677",
  "ntru-hps4096821",
  "ntru-hps40961229",
  "ntru-hrss701",
  "ntru-hrss1373",
  "sntrup761",
]);

/** The addresses are spelt out so that bundlers find them. */
const modules = {
  kyber: () => ({
    "wasm-simd": new URL("../modules/kyber.wasm-simd.wasm", import.meta.url),
    ref: new URL("../modules/kyber.ref.wasm", import.meta.url),
  }),
  saber: () => ({
    "wasm-simd": new URL("../modules/saber.wasm-simd.wasm", import.meta.url),
    ref: new URL("../modules/saber.ref.wasm", import.meta.url),
  }),
  ntru: () => ({
    "wasm-simd": new URL("../modules/ntru.wasm-simd.wasm", import.meta.url),
    ref: new URL("../modules/ntru.ref.wasm", import.meta.url),
  }),
  ntruprime: () => ({
    "wasm-simd": new URL("../modules/ntruprime.wasm-simd.wasm", import.meta.url),
    ref: new URL("../modules/ntruprime.ref.wasm", import.meta.url),
  }),
};

/** @param {string} set */
function familyOf(set) {
  if (set.endsWith("saber")) return "saber";
  if (set.startsWith("sntrup")) return "ntruprime";
  return set.startsWith("ntru") ? "ntru" : "kyber";
}

/**
 * @param {unknown} id
 * @param {import("./types.js").Options} [options]
 */
export async function load(id, options) {
  const choice = parse(id, sets);
  if (choice.set.startsWith("ml-kem") && (choice.multiplier ?? "ntt") === "ntt") {
    return mlKem.load(/** @type {Parameters<typeof mlKem.load>[0]} */ (id), options);
  }
  const family = familyOf(choice.set);
  return open(choice, family, modules[family], options);
}
