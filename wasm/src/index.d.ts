import type { Id, Kem, KemSet } from "./types.js";

export type { Bytes, Encapsulation, Id, Kem, KemSet, KeyPair, Sizes } from "./types.js";
export { InvalidKeyError } from "./ml-kem.js";

export const sets: readonly KemSet[];

/** Fetches and compiles the implementation's module, once. Its functions are then synchronous. */
export function load(id: Id<KemSet>): Promise<Kem>;
