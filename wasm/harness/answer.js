// Answers the requests of harness/probe/answer.c. It knows no answer: whoever asks compares.
import { InvalidKeyError, UnusableCoinsError } from "../src/kem.js";

const INVALID_KEY = 1;
const UNUSABLE_COINS = 3;
const DIGITS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

/** @param {ArrayLike<number>} bytes */
export const toHex = (bytes) => Array.from(bytes, (byte) => DIGITS[byte]).join("");

/** A view that neither starts nor ends its buffer, as a caller's may be. @param {string} hex */
function fromHex(hex) {
  const bytes = new Uint8Array(hex.length / 2 + 2).subarray(1, -1);
  for (let i = 0; i < bytes.length; i++) bytes[i] = parseInt(hex.slice(2 * i, 2 * i + 2), 16);
  return bytes;
}

/**
 * @typedef {object} Request
 * @property {string[]} inputs
 * @property {(kem: import("./types.js").Subject, inputs: Uint8Array[]) => object} call
 */

/** @type {Record<string, Request>} */
const REQUESTS = {
  keygen: {
    inputs: ["coins"],
    call(kem, [coins]) {
      const { publicKey, secretKey } = kem.keygenDerand(coins);
      return { pk: toHex(publicKey), sk: toHex(secretKey) };
    },
  },
  encaps: {
    inputs: ["pk", "coins"],
    call(kem, [pk, coins]) {
      const { ciphertext, sharedSecret } = kem.encapsDerand(pk, coins);
      return { ct: toHex(ciphertext), ss: toHex(sharedSecret) };
    },
  },
  decaps: {
    inputs: ["ct", "sk"],
    call: (kem, [ct, sk]) => ({ ss: toHex(kem.decaps(ct, sk)) }),
  },
};

/**
 * @param {import("./types.js").Subject} kem
 * @param {boolean} peer A peer refuses a key with errors of its own, and may want aligned inputs.
 * @returns {(line: string) => import("./types.js").Reply}
 */
export function answerer(kem, peer) {
  /** @type {Record<string, string>} */
  const latest = {};
  return (line) => {
    const [name, ...words] = line.split(" ");
    const request = REQUESTS[name];
    const given = request.inputs.map((field, i) => (words[i] === "-" ? latest[field] : words[i]));
    const inputs = given.map(fromHex).map((bytes) => (peer ? bytes.slice() : bytes));
    let outputs;
    try {
      outputs = request.call(kem, inputs);
    } catch (error) {
      if (error instanceof UnusableCoinsError) return { status: UNUSABLE_COINS };
      if (peer || error instanceof InvalidKeyError) return { status: INVALID_KEY };
      throw error;
    }
    Object.assign(latest, outputs);
    const changed = request.inputs.find((_, i) => toHex(inputs[i]) !== given[i]);
    return { status: 0, ...outputs, ...(changed && { fault: `changed its input ${changed}` }) };
  };
}
