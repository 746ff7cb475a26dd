// What the peers take from Node, for their bundle: `Buffer`, and the modules `crypto` and `fs`.
export { Buffer } from "buffer";

export const webcrypto = globalThis.crypto;
export default { webcrypto };

// crystals-kyber assigns to these without declaring them, which a bundle's strict mode refuses.
const functions = ["KeyGen", "Encrypt", "Decrypt", "Test"];
const undeclared = ["i", ...functions.flatMap((name) => [512, 768, 1024].map((n) => name + n))];
for (const name of undeclared) Reflect.set(globalThis, name, undefined);
