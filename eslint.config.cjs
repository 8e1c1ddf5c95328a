// CommonJS, which finds these packages through NODE_PATH, where .ci/check-js installs them.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  {ignores: ["out/"]},
  js.configs.recommended,
  {rules: {"eqeqeq": "error", "no-var": "error", "prefer-const": ["error", {destructuring: "all"}]}},
  {files: ["**/*.js"], languageOptions: {globals: globals.browser}},
  {files: ["**/*.mjs", "**/*.cjs"], languageOptions: {globals: globals.node}},
];
