import { runtimeIn } from "./runtime.js";

/** @import * as types from "./clinch.js" */
/** @import { Error as Failure } from "./messages.js" */

/** @implements {types.ClinchError} */
export class ClinchError extends Error {
  /** @param {Failure} failure */
  constructor(failure) {
    super(failure.message);
    this.name = "ClinchError";
    this.kind = failure.kind;
    this.diagnostics = failure.diagnostics ?? [];
    this.refusal = failure.refusal;
  }
}

/**
 * @param {URL} url
 * @returns {Promise<BufferSource>}
 */
async function read(url) {
  if (url.protocol === "file:") {
    const files = "node:fs/promises"; // in a variable, so that bundlers for browsers leave it alone
    return (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: ${response.status}`);
  return response.arrayBuffer();
}

/** @type {typeof types.load} */
export async function load(wasm = new URL("clinch.wasm", import.meta.url)) {
  if (typeof wasm === "string") wasm = new URL(wasm, globalThis.location?.href ?? import.meta.url);
  if (wasm instanceof URL) wasm = await read(wasm);

  /** @type {Record<string, unknown>} All that the engine can reach: no disk and no network. */
  const scope = { Object, Array, Date, Uint8Array, TextEncoder, TextDecoder, crypto, performance };
  const go = runtimeIn(scope);
  const module = wasm instanceof WebAssembly.Module ? wasm : await WebAssembly.compile(/** @type {BufferSource} */ (wasm));
  void go.run(await WebAssembly.instantiate(module, go.importObject));
  const ask = /** @type {(method: string, params: string) => string} */ (scope.clinch);

  return {
    call(method, params) {
      const { result, error } = JSON.parse(ask(String(method), JSON.stringify(params ?? {})));
      if (error) throw new ClinchError(error);
      return result;
    },
  };
}
