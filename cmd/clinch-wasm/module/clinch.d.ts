import type { Diagnostic, Error as Failure, Methods, Refusal } from "./messages.js";

export type * from "./messages.js";

/** One engine, with its own fights. */
export interface Clinch {
  /** Answers at once, or throws a ClinchError. Long calculations, such as odds, belong in a worker. */
  call<M extends keyof Methods>(method: M, params?: Methods[M]["params"]): Methods[M]["result"];
}

/** Why a call failed. It has changed nothing. */
export class ClinchError extends Error {
  constructor(failure: Failure);
  kind: Failure["kind"];
  diagnostics: Diagnostic[];
  refusal: Refusal | undefined;
}

/** Starts an engine from clinch.wasm: by default the one beside this module, or else a URL, its bytes or a compiled module. */
export function load(wasm?: string | URL | BufferSource | WebAssembly.Module): Promise<Clinch>;
