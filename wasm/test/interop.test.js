import assert from "node:assert/strict";
import { webcrypto } from "node:crypto";
import { test } from "node:test";
import * as noble from "@noble/post-quantum/ml-kem.js";
import { load, sets } from "kemrank/ml-kem";

globalThis.crypto ??= webcrypto; // noble needs it, and Node 18 lacks it.

for (const set of sets) {
  const theirs = noble[set.replace("ml-kem-", "ml_kem")];

  test(`${set}: noble sends to our key`, async () => {
    const ours = await load(set);
    const { publicKey, secretKey } = ours.keygen();
    const { cipherText, sharedSecret } = theirs.encapsulate(publicKey);
    assert.deepEqual(ours.decaps(cipherText, secretKey), sharedSecret);
    assert.deepEqual(theirs.decapsulate(cipherText, secretKey), sharedSecret);
  });

  test(`${set}: we send to noble's key`, async () => {
    const ours = await load(set);
    const { publicKey, secretKey } = theirs.keygen();
    const { ciphertext, sharedSecret } = ours.encaps(publicKey);
    assert.deepEqual(theirs.decapsulate(ciphertext, secretKey), sharedSecret);
    ciphertext[0] ^= 1;
    assert.deepEqual(ours.decaps(ciphertext, secretKey), theirs.decapsulate(ciphertext, secretKey));
  });
}
