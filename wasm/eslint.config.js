import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["cjs"] },
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022, globals: globals["shared-node-browser"] },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "max-len": ["error", { code: 100 }],
    },
  },
  {
    files: ["page/**", "harness/{ask,relay}.js", "test/visitor.js"],
    languageOptions: { globals: globals.browser },
  },
  { files: ["harness/worker.js"], languageOptions: { globals: globals.worker } },
  {
    files: ["harness/node.js", "test/*.test.js"],
    languageOptions: { globals: globals.nodeBuiltin },
  },
];
