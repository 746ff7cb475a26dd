export type MlKemSet = "ml-kem-512" | "ml-kem-768" | "ml-kem-1024";

export type KemSet =
  | MlKemSet
  | `kyber${512 | 768 | 1024}${"" | "-90s"}`
  | `${"light" | "" | "fire"}saber`
  | `ntru-${"hps2048509" | "hps2048677" | "hps4096821" | "hps40961229" | "hrss701" | "hrss1373"}`
  | "sntrup761";

/** A set, or SET/BACKEND, or SET/BACKEND/MULTIPLIER. A missing part means the fastest choice. */
export type Id<Set extends string> = Set | `${Set}/${"wasm-simd" | "ref"}${"" | `/${string}`}`;

/** An array that owns its whole buffer, and so can go to WebCrypto or be transferred. */
export type Bytes = ReturnType<Uint8Array["slice"]>;

type ModuleFile = string | { href: string } | ArrayBuffer | ArrayBufferView;

export interface Options {
  /**
   * Takes the name of a file in the package's folder `modules`, such as "ml-kem.wasm-simd.wasm".
   * Gives its URL, its bytes, or under Node its path.
   */
  locate?: (name: string) => ModuleFile | Promise<ModuleFile>;
}

export interface KeyPair {
  publicKey: Bytes;
  secretKey: Bytes;
}

export interface Encapsulation {
  ciphertext: Bytes;
  sharedSecret: Bytes;
}

export interface Sizes {
  readonly publicKey: number;
  readonly secretKey: number;
  readonly ciphertext: number;
  readonly sharedSecret: number;
  readonly keygenCoins: number;
  readonly encapsCoins: number;
}

/**
 * One implementation of one set. Its functions throw a TypeError for an argument that is no
 * Uint8Array, a RangeError for a wrong length, and an InvalidKeyError for an ML-KEM key that fails
 * the checks of FIPS 203.
 */
export interface Kem {
  /** All three parts, such as "ml-kem-768/wasm-simd/ntt". */
  readonly id: string;
  /** In bytes. */
  readonly sizes: Sizes;
  readonly keygen: () => KeyPair;
  readonly encaps: (publicKey: Uint8Array) => Encapsulation;
  /** The shared secret. A wrong ciphertext of the right length gives an unrelated one. */
  readonly decaps: (ciphertext: Uint8Array, secretKey: Uint8Array) => Bytes;
  /**
   * For tests and stored seeds. The coins must be secret and uniformly random. For sntrup761 about
   * one draw in 2^30 gives no key, and throws an UnusableCoinsError.
   */
  readonly keygenDerand: (coins: Uint8Array) => KeyPair;
  /** For tests. Coins that are used twice give the same secret twice. */
  readonly encapsDerand: (publicKey: Uint8Array, coins: Uint8Array) => Encapsulation;
}
