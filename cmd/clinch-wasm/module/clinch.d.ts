import type { Diagnostic, Error as Failure, Methods, Refusal } from "./messages.js";

export type * from "./messages.js";

/** How far a long call has come with one of its tasks, from 0 to 1. */
export interface Progress {
  task: "learning" | "calculating" | "weighing";
  done: number;
}

/** One engine, with its own fights. */
export interface Clinch {
  /** Answers at once, or throws a ClinchError. Long calculations, such as odds, belong in loadInWorker. */
  call<M extends keyof Methods>(
    method: M,
    params?: Methods[M]["params"],
    options?: { onProgress?: (progress: Progress) => void },
  ): Methods[M]["result"];
}

/** Why a call failed. It has changed nothing. */
export class ClinchError extends Error {
  constructor(failure: Failure);
  kind: Failure["kind"];
  diagnostics: Diagnostic[];
  refusal: Refusal | undefined;
}

/** An engine in a thread of its own. It answers calls one at a time, in order. */
export interface ClinchWorker {
  /**
   * Rejects with a ClinchError, or with the signal's reason. Aborting a call that is running restarts the engine,
   * which forgets its fights and its best play. One that is still waiting is dropped when its turn comes.
   */
  call<M extends keyof Methods>(
    method: M,
    params?: Methods[M]["params"],
    options?: { signal?: AbortSignal; onProgress?: (progress: Progress) => void },
  ): Promise<Methods[M]["result"]>;
  /** Ends the thread, and aborts every call. */
  close(): void;
}

/** clinch.wasm, as a URL, its bytes or a compiled module. The default is the file beside this module. */
export type Wasm = string | URL | BufferSource | WebAssembly.Module;

/** Starts an engine in this thread. */
export function load(wasm?: Wasm): Promise<Clinch>;

/** Starts an engine in a worker, in Node or a browser, so that long calls hold nothing up. */
export function loadInWorker(wasm?: Wasm): Promise<ClinchWorker>;
