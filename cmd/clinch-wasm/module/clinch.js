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

/**
 * @param {types.Wasm} wasm
 * @returns {Promise<WebAssembly.Module>}
 */
async function compile(wasm = new URL("clinch.wasm", import.meta.url)) {
  if (typeof wasm === "string") wasm = new URL(wasm, globalThis.location?.href ?? import.meta.url);
  if (wasm instanceof URL) wasm = await read(wasm);
  return wasm instanceof WebAssembly.Module ? wasm : WebAssembly.compile(/** @type {BufferSource} */ (wasm));
}

/** @type {typeof types.load} */
export async function load(wasm) {
  /** @type {Record<string, unknown>} All that the engine can reach: no disk and no network. */
  const scope = { Object, Array, Date, Uint8Array, TextEncoder, TextDecoder, crypto, performance };
  const go = runtimeIn(scope);
  void go.run(await WebAssembly.instantiate(await compile(wasm), go.importObject));
  const ask = /** @type {(method: string, params: string, report?: (task: string, done: number) => void) => string} */ (scope.clinch);

  return {
    call(method, params, { onProgress } = {}) {
      /** @type {unknown[]} What the listener has thrown, which would kill the engine if it were let through. */
      const thrown = [];
      const report = (/** @type {string} */ task, /** @type {number} */ done) => {
        try {
          onProgress?.(/** @type {types.Progress} */ ({ task, done }));
        } catch (error) {
          thrown.push(error);
        }
      };
      const { result, error } = JSON.parse(ask(String(method), JSON.stringify(params ?? {}), onProgress && report));
      if (thrown.length > 0) throw thrown[0];
      if (error) throw new ClinchError(error);
      return result;
    },
  };
}

/** @typedef {{ result?: unknown, failure?: Failure, died?: string, progress?: types.Progress }} Reply */

/**
 * Starts worker.js, in Node or a browser.
 * @param {(reply: Reply) => void} receive
 * @returns {Promise<Worker & { ref?: () => void, unref?: () => void }>}
 */
async function startWorker(receive) {
  if (typeof Worker !== "undefined") {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = (event) => receive({ died: event.message ?? "cannot load worker.js" });
    return worker;
  }
  const threads = "node:worker_threads";
  const node = await import(/* webpackIgnore: true */ /* @vite-ignore */ threads);
  return new node.Worker(new URL("worker.js", import.meta.url), { execArgv: [] })
    .on("message", receive)
    .on("error", (/** @type {Error} */ error) => receive({ died: error.message }));
}

/** @type {typeof types.loadInWorker} */
export async function loadInWorker(wasm) {
  const module = await compile(wasm);
  const closed = new AbortController();
  /** @type {Awaited<ReturnType<typeof startWorker>> | undefined} */
  let worker;
  /** @type {((reply: Reply) => void) | undefined} Takes the reply to the call that is running. */
  let receive;
  /** @type {Promise<unknown>} Settles when the calls so far have. */
  let queue = Promise.resolve();

  function stop() {
    worker?.terminate();
    worker = undefined;
  }

  /** @type {(request: object, signals: AbortSignal[], onProgress?: (progress: types.Progress) => void) => Promise<unknown>} */
  async function send(request, signals, onProgress) {
    const throwIfAborted = () => signals.forEach((signal) => signal.throwIfAborted());
    throwIfAborted();
    /** @type {NonNullable<typeof worker>} */
    const own = (worker ??= await startWorker((reply) => worker === own && receive?.(reply)));
    const abort = () => receive?.({ died: "aborted" }); // a busy worker hears nothing, so only ending it stops the call
    /** @type {Reply} */
    const { result, failure, died } = await new Promise((resolve) => {
      receive = (reply) => (reply.progress ? onProgress?.(reply.progress) : resolve(reply));
      if (signals.some((signal) => signal.aborted)) return abort();
      for (const signal of signals) signal.addEventListener("abort", abort);
      own.ref?.(); // Node waits for the worker only while it has a call
      own.postMessage({ module, ...request });
    });
    for (const signal of signals) signal.removeEventListener("abort", abort);
    own.unref?.();
    if (died) {
      stop();
      throwIfAborted();
      throw new ClinchError({ kind: "internal", message: `the engine stopped: ${died}` });
    }
    if (failure) throw new ClinchError(failure);
    return result;
  }

  return {
    async call(method, params, { signal, onProgress } = {}) {
      const request = { method, params: JSON.stringify(params ?? {}) }; // now, since the caller may change them while the call waits
      const sent = queue.then(() => send(request, signal ? [signal, closed.signal] : [closed.signal], onProgress));
      queue = sent.catch(() => {});
      return /** @type {Promise<never>} */ (sent);
    },
    close() {
      closed.abort();
      stop();
    },
  };
}
