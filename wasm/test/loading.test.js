import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "kemrank/ml-kem";

test("a module that fails to load is named, and is tried again", async (t) => {
  const failing = t.mock.method(WebAssembly, "instantiate", () => Promise.reject("no memory"));
  await assert.rejects(load("ml-kem-512"), /cannot load .*ml-kem\.wasm-simd\.wasm: no memory/);
  failing.mock.restore();
  const working = t.mock.method(WebAssembly, "instantiate");
  await Promise.all([load("ml-kem-512"), load("ml-kem-768")]);
  assert.equal(working.mock.callCount(), 1);
});
