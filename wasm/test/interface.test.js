import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { InvalidKeyError, UnusableCoinsError, load, sets } from "kemrank";
import * as mlKem from "kemrank/ml-kem";
import { builtSets, plan } from "./support.js";

test("it names every set", () => {
  assert.deepEqual([...sets].sort(), Object.keys(plan.corners).sort());
});

for (const set of builtSets) {
  test(`${set} exchanges a fresh secret, on SIMD`, async () => {
    const { id, sizes, keygen, encaps, decaps } = await load(set);
    assert.equal(id, plan.ids.find((each) => each.startsWith(`${set}/wasm-simd/`)));
    const { publicKey, secretKey } = keygen();
    const { ciphertext, sharedSecret } = encaps(publicKey);
    assert.notDeepEqual(keygen().publicKey, publicKey);
    assert.notDeepEqual(encaps(publicKey).sharedSecret, sharedSecret);
    assert.deepEqual(decaps(ciphertext, secretKey), sharedSecret);
    const outputs = { publicKey, secretKey, ciphertext, sharedSecret };
    for (const [name, bytes] of Object.entries(outputs)) {
      assert.equal(bytes.buffer.byteLength, sizes[name], `${name} owns its whole buffer`);
    }
    ciphertext[0] ^= 1;
    assert.notDeepEqual(decaps(ciphertext, secretKey), sharedSecret);
  });
}

test("all coins come from crypto.getRandomValues", async (t) => {
  const kem = await mlKem.load("ml-kem-768");
  const source = globalThis.crypto ?? (await import("node:crypto")).webcrypto;
  t.mock.method(source, "getRandomValues", (buffer) => buffer.fill(7));
  const keys = kem.keygen();
  assert.deepEqual(keys, kem.keygenDerand(new Uint8Array(64).fill(7)));
  const sent = kem.encapsDerand(keys.publicKey, new Uint8Array(32).fill(7));
  assert.deepEqual(kem.encaps(keys.publicKey), sent);
});

const skip = !builtSets.includes("sntrup761");
test("keygen draws again after coins that give no key", { skip }, async (t) => {
  const kem = await load("sntrup761");
  const unusable = new Uint8Array(kem.sizes.keygenCoins).fill(0x20); // so g is zero
  const usable = new Uint8Array(kem.sizes.keygenCoins);
  assert.throws(() => kem.keygenDerand(unusable), UnusableCoinsError);
  const source = globalThis.crypto ?? (await import("node:crypto")).webcrypto;
  const draws = [unusable, unusable, usable];
  t.mock.method(source, "getRandomValues", (buffer) => buffer.set(draws.shift()));
  assert.deepEqual(kem.keygen(), kem.keygenDerand(usable));
});

test("it takes a Buffer, and an array from another realm", async () => {
  const kem = await load("ml-kem-512");
  const { publicKey, secretKey } = kem.keygen();
  const { ciphertext, sharedSecret } = kem.encaps(Buffer.from(publicKey));
  const foreign = runInNewContext("Uint8Array").from(ciphertext);
  assert.deepEqual(kem.decaps(foreign, secretKey), sharedSecret);
});

test("a wrong argument gets an error that names it, and does no harm", async () => {
  const kem = await load("ml-kem-512");
  const { publicKey, secretKey } = kem.keygen();
  const { ciphertext, sharedSecret } = kem.encaps(publicKey);
  for (const [name, length, call] of [
    ["public key", 800, (value) => kem.encaps(value)],
    ["ciphertext", 768, (value) => kem.decaps(value, secretKey)],
    ["secret key", 1632, (value) => kem.decaps(ciphertext, value)],
    ["coins", 64, (value) => kem.keygenDerand(value)],
    ["coins", 32, (value) => kem.encapsDerand(publicKey, value)],
  ]) {
    for (const wrong of [0, length - 1, length + 1, 1 << 20]) {
      const message = `ml-kem-512: the ${name} must have ${length} bytes, not ${wrong}`;
      assert.throws(() => call(new Uint8Array(wrong)), new RangeError(message));
    }
    const lookalikes = [Array(length).fill(0), new Uint16Array(length), new ArrayBuffer(length)];
    for (const wrong of [undefined, null, length, "0".repeat(length), ...lookalikes]) {
      const message = `ml-kem-512: the ${name} must be a Uint8Array`;
      assert.throws(() => call(wrong), new TypeError(message));
    }
  }
  assert.deepEqual(kem.decaps(ciphertext, secretKey), sharedSecret);
});

test("an invalid key gets an InvalidKeyError", async () => {
  const kem = await mlKem.load("ml-kem-1024");
  const { publicKey, secretKey } = kem.keygen();
  const { ciphertext } = kem.encaps(publicKey);
  publicKey.fill(0xff, 0, 2);
  secretKey[secretKey.length - 40] ^= 1;
  const refusal = (text) => (error) => error instanceof InvalidKeyError && text.test(String(error));
  assert.throws(() => kem.encaps(publicKey), refusal(/^InvalidKeyError: .*public key.*modulus/));
  assert.throws(() => kem.decaps(ciphertext, secretKey), refusal(/secret key.*hash check/));
});

test("a wrong id gets an error that names it", async () => {
  await assert.rejects(load(), /TypeError: load takes the name of a set/);
  await assert.rejects(load("kyber769"), /unknown set "kyber769"; choose from ml-kem-512/);
  await assert.rejects(mlKem.load("saber"), /unknown set "saber"/);
  await assert.rejects(load("saber/neon"), /unknown back end "neon"/);
  await assert.rejects(load("ml-kem-512/ref/tmvp"), /no implementation ml-kem-512\/ref\/tmvp/);
  await assert.rejects(load(`saber/ref/${"t".repeat(500)}`), /no implementation saber\/ref\/t/);
});
