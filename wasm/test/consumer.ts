// What a TypeScript user may write, and what the types must refuse. It is checked, and never run.
import { InvalidKeyError, load, sets, type Kem } from "kemrank";
import * as mlKem from "kemrank/ml-kem";

const kem: Kem = await mlKem.load("ml-kem-768");
const { publicKey, secretKey } = kem.keygen();
const { ciphertext } = kem.encaps(publicKey);
await crypto.subtle.importKey("raw", kem.decaps(ciphertext, secretKey), "HKDF", false, []);
await Promise.all([load("saber/ref/toom"), ...sets.map((set) => load(set))]);
await Promise.all(sets.map(load));
await load("saber", { locate: (name) => new URL(name, "https://example.org/") });
await mlKem.load("ml-kem-512", { locate: async (name) => (await fetch(name)).arrayBuffer() });
export const refusal: Error = new InvalidKeyError();

// @ts-expect-error There is no such set.
await load("kyber769");
// @ts-expect-error It is not ML-KEM.
await mlKem.load("saber");
// @ts-expect-error A key is bytes.
kem.encaps("00ff");
// @ts-expect-error It needs the secret key.
kem.decaps(ciphertext);
