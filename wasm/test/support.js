// tests/webassembly/test_package.py runs these tests beside the installed tarball and this plan.
import { readFileSync } from "node:fs";

/** `ids` are the implementations that were built, and `corners` each set's corner cases. */
export const plan = JSON.parse(readFileSync("plan.json", "utf8"));

export const builtSets = [...new Set(plan.ids.map((id) => id.split("/")[0]))];
