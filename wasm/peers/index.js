// Other people's packages, each through its fastest plain interface, in the shape of ours.
import { withCoins } from "./coins.js";

/** @typedef {import("../harness/types.js").Subject} Subject */

const SIZES = ["512", "768", "1024"];
const ML_KEM = SIZES.map((size) => `ml-kem-${size}`);
const KYBER = SIZES.map((size) => `kyber${size}`);
const NTRU = ["hps2048509", "hps2048677", "hps4096821", "hps40961229", "hrss701", "hrss1373"];
const FED = "takes no coins, so its random source is replaced by ours";

/** @param {string} set */
const sizeOf = (set) => set.replace(/\D+/, "");

/** @param {string} set */
function liboqsName(set) {
  if (set.startsWith("ntru-h")) return `NTRUH${set.slice("ntru-h".length)}`;
  return (set.startsWith("kyber") ? "Kyber" : "MLKEM") + sizeOf(set);
}

/**
 * @typedef {object} Peer
 * @property {string} package
 * @property {string[]} sets
 * @property {string} flags
 * @property {string[]} notes Where its work differs. Checks find where its bytes do.
 * @property {(set: string) => Promise<Subject>} load
 */

/** @type {Record<string, Peer>} */
const PEERS = {
  "crystals-kyber": {
    package: "crystals-kyber",
    sets: KYBER,
    flags: "JavaScript",
    notes: [FED, "gives keys and ciphertexts as plain arrays"],
    async load(set) {
      const { default: all } = await import("crystals-kyber");
      const names = ["KeyGen", "Encrypt", "Decrypt"];
      const [keygen, encaps, decaps] = names.map((name) => all[name + sizeOf(set)]);
      return {
        keygenDerand: (coins) => keyPair(withCoins(coins, keygen)),
        encapsDerand: (key, coins) => encapsulation(withCoins(coins, encaps, key)),
        decaps,
      };
    },
  },
  noble: {
    package: "@noble/post-quantum",
    sets: ML_KEM,
    flags: "JavaScript",
    notes: [],
    async load(set) {
      const kem = (await import("@noble/post-quantum/ml-kem.js"))[`ml_kem${sizeOf(set)}`];
      return {
        keygenDerand: (coins) => kem.keygen(coins),
        encapsDerand(key, coins) {
          const { cipherText, sharedSecret } = kem.encapsulate(key, coins);
          return { ciphertext: cipherText, sharedSecret };
        },
        decaps: (ciphertext, key) => kem.decapsulate(ciphertext, key),
      };
    },
  },
  mlkem: {
    package: "mlkem",
    sets: ML_KEM,
    flags: "JavaScript",
    notes: [],
    async load(set) {
      const kem = await (await import("mlkem"))[`createMlKem${sizeOf(set)}`]();
      return {
        keygenDerand: (coins) => keyPair(kem.deriveKeyPair(coins)),
        encapsDerand: (key, coins) => encapsulation(kem.encap(key, coins)),
        decaps: (ciphertext, key) => kem.decap(ciphertext, key),
      };
    },
  },
  "liboqs-js": {
    package: "@oqs/liboqs-js",
    sets: [...ML_KEM, ...KYBER, ...NTRU.map((name) => `ntru-${name}`)],
    flags: "WebAssembly",
    notes: [FED],
    async load(set) {
      const kem = await (await import("@oqs/liboqs-js/kem"))[`create${liboqsName(set)}`]();
      const [keygen, encaps] = [kem.generateKeyPair.bind(kem), kem.encapsulate.bind(kem)];
      return {
        keygenDerand: (coins) => withCoins(coins, keygen),
        encapsDerand: (key, coins) => withCoins(coins, encaps, key),
        decaps: (ciphertext, key) => kem.decapsulate(ciphertext, key),
      };
    },
  },
};

/** @param {import("../src/types.js").Bytes[]} pair */
const keyPair = (pair) => ({ publicKey: pair[0], secretKey: pair[1] });

/** @param {import("../src/types.js").Bytes[]} pair */
const encapsulation = (pair) => ({ ciphertext: pair[0], sharedSecret: pair[1] });

/** @type {import("../harness/types.js").Peers["describe"]} */
export const describe = () =>
  Object.entries(PEERS).map(([name, peer]) => ({ ...peer, name, load: undefined }));

/** @type {import("../harness/types.js").Peers["load"]} */
export function load(id) {
  const [set, backend] = id.split("/");
  return PEERS[backend.slice("peer-".length)].load(set);
}
