// What is timed: KEM operations over a seeded pool of inputs, and the fixed control.

const POOL = 16;
/** Sets that take more coins than this are NTRU's, whose keys are slow to make. */
const SEED_BYTES = 64;

/**
 * The high bytes of a linear congruential generator with Numerical Recipes' constants.
 * @param {number} seed
 */
export function generator(seed) {
  let state = ~seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** @param {number} length @param {number} seed */
function seededBytes(length, seed) {
  const next = generator(seed);
  return new Uint8Array(length).map(() => 256 * next());
}

/** Results go here, so that the engine cannot drop the work of making them. */
export const sink = { result: /** @type {unknown} */ (null) };

/**
 * The inputs are the same for every implementation of a set. Each makes its own keys and
 * ciphertexts from the coins, and so gets them back in the form that it likes.
 * @param {import("./types.js").Subject} kem
 * @param {import("../src/types.js").Sizes} sizes
 * @returns {(operation: string) => import("./types.js").Row["repeat"]}
 */
export function kemRows(kem, sizes) {
  const seeds = [...Array(POOL).keys()];
  const keygenCoins = seeds.map((i) => seededBytes(sizes.keygenCoins, 2 * i));
  const encapsCoins = seeds.map((i) => seededBytes(sizes.encapsCoins, 2 * i + 1));
  // The time to expand a matrix depends on the key. NTRU takes the same time with any.
  const shared = sizes.keygenCoins > SEED_BYTES && kem.keygenDerand(keygenCoins[0]);
  const keys = keygenCoins.map((coins) => shared || kem.keygenDerand(coins));
  const sent = seeds.map((i) => kem.encapsDerand(keys[i].publicKey, encapsCoins[i]).ciphertext);

  /** @type {Record<string, (i: number) => unknown>} */
  const operations = {
    keygen: (i) => kem.keygenDerand(keygenCoins[i]),
    encaps: (i) => kem.encapsDerand(keys[i].publicKey, encapsCoins[i]),
    decaps: (i) => kem.decaps(sent[i], keys[i].secretKey),
  };
  return (operation) => {
    const call = operations[operation];
    let index = 0;
    return (calls) => {
      for (let i = 0; i < calls; i++) sink.result = call((index = (index + 1) % POOL));
    };
  };
}

/**
 * Independent chains of loads, products and stores, which no change to the library touches.
 * Changing it breaks comparisons with earlier results.
 * @returns {import("./types.js").Row}
 */
export function fixedControl() {
  const table = new Int32Array(1024);
  /** @param {number} chain @param {number} i */
  const stir = (chain, i) =>
    (table[i] = (((chain << 13) | (chain >>> 19)) + Math.imul(table[i], 0x9e3779b1)) | 0);

  function pass() {
    let [a, b, c, d] = [1, 2, 3, 4];
    for (let i = 0; i < table.length; i += 4) {
      a = stir(a, i);
      b = stir(b, i + 1);
      c = stir(c, i + 2);
      d = stir(d, i + 3);
    }
  }
  return {
    repeat(calls) {
      for (let i = 0; i < 16 * calls; i++) pass();
    },
  };
}
