import type { Id, Kem, MlKemSet, Options } from "./types.js";

export type { Bytes, Encapsulation, Id, Kem, KeyPair, MlKemSet, Options, Sizes } from "./types.js";

/** An ML-KEM key failed a check of FIPS 203. */
export class InvalidKeyError extends Error {}

export const sets: readonly MlKemSet[];

/** For a module that is not where the package looks. */
export function load(id: Id<MlKemSet>, options?: Options): Promise<Kem>;
/** Fetches and compiles the implementation's module, once. Its functions are then synchronous. */
export function load(id: Id<MlKemSet>): Promise<Kem>;
