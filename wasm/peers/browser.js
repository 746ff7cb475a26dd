// What the peers take from Node, for their bundle: `Buffer`, and the modules `crypto` and `fs`.
export { Buffer } from "buffer";

export const webcrypto = globalThis.crypto;
export default { webcrypto };
