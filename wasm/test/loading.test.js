import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import * as all from "kemrank";
import { load } from "kemrank/ml-kem";

test("a module that fails to load is named, and is tried again", async (t) => {
  const failing = t.mock.method(WebAssembly, "instantiate", () => Promise.reject("no memory"));
  await assert.rejects(load("ml-kem-512"), /cannot load .*ml-kem\.wasm-simd\.wasm: no memory/);
  failing.mock.restore();
  const working = t.mock.method(WebAssembly, "instantiate");
  await Promise.all([load("ml-kem-512"), load("ml-kem-768")]);
  assert.equal(working.mock.callCount(), 1);
});

test("locate gives a module's URL, path or bytes", async () => {
  const place = (name) => new URL(`../node_modules/kemrank/modules/${name}`, import.meta.url);
  const ways = {
    "ml-kem-512/ref": place,
    "saber/wasm-simd": (name) => fileURLToPath(place(name)),
    "saber/ref": (name) => readFile(place(name)),
  };
  for (const [id, locate] of Object.entries(ways)) {
    const lost = all.load(id, { locate: (name) => `nowhere/${name}` });
    await assert.rejects(lost, /cannot load nowhere.*ENOENT.*load\(id, { locate }\)/);
    assert.equal((await all.load(id, { locate })).id, `${id}/ntt`);
  }
});
