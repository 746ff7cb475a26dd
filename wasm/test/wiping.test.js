// After any call, a module's whole memory must be as it was before the first.
import assert from "node:assert/strict";
import { test } from "node:test";
import { InvalidKeyError, UnusableCoinsError, load } from "kemrank";
import { plan } from "./support.js";

const memories = [];
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (bytes) => {
  const made = await instantiate(bytes);
  memories.push(made.instance.exports.memory);
  return made;
};

const METHODS = { keygen: "keygenDerand", encaps: "encapsDerand", decaps: "decaps" };

/** Most of an NTRU test's time would go into making keys. */
const isQuick = (id, call) => !id.startsWith("ntru") || call.operation !== "keygen";

for (const id of plan.ids) {
  test(`${id} leaves nothing behind`, async () => {
    const kem = await load(id);
    const clean = memories.map((memory) => Buffer.from(memory.buffer.slice(0)));
    assert.ok(clean.length);
    function expectClean(what) {
      const same = memories.every((memory, i) => clean[i].equals(Buffer.from(memory.buffer)));
      assert.ok(same, `memory differs after ${what}`);
    }

    // The first call shows how much stack to wipe. The corner cases refill the sampler after it.
    const { publicKey, secretKey } = kem.keygen();
    expectClean("the first keygen");
    const { ciphertext } = kem.encaps(publicKey);
    expectClean("the first encaps");
    kem.decaps(ciphertext, secretKey);
    expectClean("the first decaps");
    assert.throws(() => kem.decaps(ciphertext, secretKey.subarray(1)), RangeError);
    expectClean("a wrong length");
    kem.keygen();
    expectClean("the second keygen");

    for (const call of plan.corners[id.split("/")[0]].filter((each) => isQuick(id, each))) {
      const inputs = call.inputs.map((hex) => Buffer.from(hex, "hex"));
      const run = () => kem[METHODS[call.operation]](...inputs);
      const refusal = call.operation === "keygen" ? UnusableCoinsError : InvalidKeyError;
      if (call.refused) assert.throws(run, refusal);
      else run();
      expectClean(`${call.case}: ${call.operation}`);
    }
  });
}
