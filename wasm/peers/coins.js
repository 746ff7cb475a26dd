// Gives our coins to a peer that draws its own, by standing in for the system's random sources.
// So it can be held to the known answers, and no more pays for the system's generator than we do.
import nodeCrypto from "node:crypto";

/** @type {Uint8Array | null} */
let coins = null;
let drawn = 0;

/** @param {any} source @param {string} name */
function standIn(source, name) {
  const real = source[name]?.bind(source);
  /** @param {Uint8Array} buffer @param {unknown[]} rest */
  source[name] = (buffer, ...rest) => {
    if (!coins) return real(buffer, ...rest);
    if (drawn + buffer.length > coins.length) throw new Error("it draws more coins than we do");
    for (let i = 0; i < buffer.length; i++) buffer[i] = coins[drawn++];
    return buffer;
  };
}

standIn(nodeCrypto.webcrypto, "getRandomValues");
standIn(nodeCrypto, "randomFillSync");

/**
 * @template Result
 * @param {Uint8Array} given
 * @param {(argument?: Uint8Array) => Result} call
 * @param {Uint8Array} [argument]
 */
export function withCoins(given, call, argument) {
  coins = given;
  drawn = 0;
  try {
    return call(argument);
  } finally {
    coins = null;
  }
}
