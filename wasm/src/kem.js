// Calls into a module: checks and copies the arguments, and leaves its memory as it found it.

/** @typedef {import("./types.js").Kem} Kem */
/** @typedef {(kem: number, a: number, b: number, c: number, d: number) => number} Export */

const PAGE_BYTES = 65536;
const LONGEST_ID = 100;
const PAINT = 0xa5;
/** Stack that is wiped beyond an operation's first use, for rejection sampling's rare refills. */
const STACK_MARGIN = 4096;

export class InvalidKeyError extends Error {
  name = "InvalidKeyError";
}

export class UnusableCoinsError extends Error {
  name = "UnusableCoinsError";
}

/**
 * By implementation, what its operations have been seen to use of the stack.
 * @type {WeakMap<Kem, Record<string, {stackBytes: number}>>}
 */
export const stackUse = new WeakMap();

/** An instance. Its memory is the stack, the constants, and a page for arguments and results. */
export class Library {
  /**
   * @param {WebAssembly.Instance} instance
   * @param {Pick<Crypto, "getRandomValues">} random
   */
  constructor({ exports }, random) {
    const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.exports = /** @type {Record<string, (argument: number) => number>} */ (exports);
    this.random = random;
    this.stackPointer = /** @type {WebAssembly.Global} */ (exports.__stack_pointer);
    this.stackTop = Number(this.stackPointer.value);
    this.page = memory.grow(1) * PAGE_BYTES;
    this.bytes = new Uint8Array(memory.buffer);
  }

  /** @param {string} id */
  find(id) {
    const { bytes, exports, page } = this;
    const ascii = id.replace(/[^ -~]/g, "?").slice(0, LONGEST_ID); // jsdom has no TextEncoder.
    bytes.set(Array.from(ascii, (letter) => letter.charCodeAt(0)), page);
    const handle = exports.kemrank_find(page);
    bytes.fill(0, page, page + LONGEST_ID);
    if (!handle) throw new RangeError(`there is no implementation ${id} here`);
    const name = exports.kemrank_id(handle);
    const text = bytes.subarray(name, bytes.indexOf(0, name));
    return createKem(this, handle, String.fromCharCode(...text));
  }
}

/** One operation of one implementation. It learns how much stack to wipe from its first call. */
class Operation {
  stackBytes = 0;

  /**
   * @param {Library} library
   * @param {string} name
   * @param {number} handle
   */
  constructor(library, name, handle) {
    this.library = library;
    this.handle = handle;
    /** @type {Export} */
    this.run = library.exports[name];
  }

  /**
   * The status of the C function on these addresses.
   * @param {number} a @param {number} b @param {number} c @param {number} d
   */
  call(a, b, c, d) {
    const { bytes, stackTop, stackPointer } = this.library;
    let wipeFrom = 0;
    try {
      if (this.stackBytes) {
        const status = this.run(this.handle, a, b, c, d);
        wipeFrom = Math.max(stackTop - this.stackBytes - STACK_MARGIN, 0);
        return status;
      }
      bytes.fill(PAINT, 0, stackTop);
      const status = this.run(this.handle, a, b, c, d);
      let deepest = 0;
      while (bytes[deepest] === PAINT) deepest++;
      if (status === 0) this.stackBytes = stackTop - deepest; // A refusal may stop short.
      return status;
    } catch (error) {
      stackPointer.value = stackTop; // The engine's own stack can run out in mid-call.
      throw error;
    } finally {
      bytes.fill(0, wipeFrom, stackTop);
    }
  }
}

/**
 * Also true of an array from another realm, such as a frame.
 * @param {unknown} value
 * @returns {value is Uint8Array}
 */
function isBytes(value) {
  return (
    value instanceof Uint8Array ||
    (ArrayBuffer.isView(value) && Reflect.get(value, Symbol.toStringTag) === "Uint8Array")
  );
}

/**
 * @param {Library} library
 * @param {number} handle
 * @param {string} id
 * @returns {Kem}
 */
function createKem(library, handle, id) {
  const { bytes, exports, page, random } = library;
  const set = id.split("/")[0];
  const sizes = Object.freeze({
    publicKey: exports.kemrank_public_key_bytes(handle),
    secretKey: exports.kemrank_secret_key_bytes(handle),
    ciphertext: exports.kemrank_ciphertext_bytes(handle),
    sharedSecret: exports.kemrank_shared_secret_bytes(handle),
    keygenCoins: exports.kemrank_keygen_coin_bytes(handle),
    encapsCoins: exports.kemrank_encaps_coin_bytes(handle),
  });

  let end = page;
  /** @param {number} length */
  function reserve(length) {
    const buffer = bytes.subarray(end, end + length);
    end += Math.ceil(length / 64) * 64;
    return buffer;
  }
  const [pk, sk, ct, ss, keygenCoins, encapsCoins] = Object.values(sizes).map(reserve);
  const [pkAt, skAt, ctAt, ssAt] = [pk, sk, ct, ss].map((buffer) => buffer.byteOffset);

  const keygen = new Operation(library, "kemrank_keygen_derand", handle);
  const encaps = new Operation(library, "kemrank_encaps_derand", handle);
  const decaps = new Operation(library, "kemrank_decaps", handle);

  /**
   * @param {Uint8Array} buffer
   * @param {unknown} value
   * @param {string} name
   */
  function copyIn(buffer, value, name) {
    if (!isBytes(value)) throw new TypeError(`${set}: the ${name} must be a Uint8Array`);
    if (value.length !== buffer.length) {
      const lengths = `${buffer.length} bytes, not ${value.length}`;
      throw new RangeError(`${set}: the ${name} must have ${lengths}`);
    }
    buffer.set(value);
  }

  /** @param {boolean} draw @param {unknown} [coins] */
  function generate(draw, coins) {
    try {
      if (draw) random.getRandomValues(keygenCoins);
      else copyIn(keygenCoins, coins, "coins");
      while (keygen.call(pkAt, skAt, keygenCoins.byteOffset, 0)) {
        if (!draw) throw new UnusableCoinsError(`${set}: these coins give no key; draw others`);
        random.getRandomValues(keygenCoins);
      }
      return { publicKey: pk.slice(), secretKey: sk.slice() };
    } finally {
      bytes.fill(0, page, end);
    }
  }

  /** @param {unknown} publicKey @param {boolean} draw @param {unknown} [coins] */
  function encapsulate(publicKey, draw, coins) {
    try {
      copyIn(pk, publicKey, "public key");
      if (draw) random.getRandomValues(encapsCoins);
      else copyIn(encapsCoins, coins, "coins");
      if (encaps.call(ctAt, ssAt, pkAt, encapsCoins.byteOffset)) {
        throw new InvalidKeyError(`${set}: the public key fails FIPS 203's modulus check`);
      }
      return { ciphertext: ct.slice(), sharedSecret: ss.slice() };
    } finally {
      bytes.fill(0, page, end);
    }
  }

  /** @type {Kem} */
  const kem = {
    id,
    sizes,
    keygen: () => generate(true),
    keygenDerand: (coins) => generate(false, coins),
    encaps: (publicKey) => encapsulate(publicKey, true),
    encapsDerand: (publicKey, coins) => encapsulate(publicKey, false, coins),
    decaps(ciphertext, secretKey) {
      try {
        copyIn(ct, ciphertext, "ciphertext");
        copyIn(sk, secretKey, "secret key");
        if (decaps.call(ssAt, ctAt, skAt, 0)) {
          throw new InvalidKeyError(`${set}: the secret key fails FIPS 203's hash check`);
        }
        return ss.slice();
      } finally {
        bytes.fill(0, page, end);
      }
    },
  };
  stackUse.set(kem, { keygen, encaps, decaps });
  return Object.freeze(kem);
}
