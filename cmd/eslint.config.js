import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

// It is run from the top of the repository, so that it reaches the examples in docs.
export default defineConfig(
  globalIgnores(["cmd/internal/workbench/assets"]),
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
);
