import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "data/", "tests/fixtures/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["static/**/*.js", "editor/editor.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.{js,mjs}"], ignores: ["static/**"], languageOptions: { globals: globals.node } },
  // Browser tests hand functions to the page.
  { files: ["tests/browser/**/*.js"], languageOptions: { globals: globals.browser } },
];
