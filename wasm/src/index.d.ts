import type { Id, Kem, KemSet, Options } from "./types.js";

export type { Bytes, Encapsulation, Id, Kem, KemSet, KeyPair, Options, Sizes } from "./types.js";
export { InvalidKeyError } from "./ml-kem.js";

/** From `keygenDerand`: these coins give no sntrup761 key. */
export class UnusableCoinsError extends Error {}

export const sets: readonly KemSet[];

/** For a module that is not where the package looks. */
export function load(id: Id<KemSet>, options?: Options): Promise<Kem>;
/** Fetches and compiles the implementation's module, once. Its functions are then synchronous. */
export function load(id: Id<KemSet>): Promise<Kem>;
