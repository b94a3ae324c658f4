import js from "@eslint/js";
import { defineConfig } from "eslint/config";

export default defineConfig(js.configs.recommended, {
  rules: {
    eqeqeq: "error",
    "no-undef": "off", // tsc reports undefined names, and has the browser's globals
    "prefer-const": "error",
  },
});
