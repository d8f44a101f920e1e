// The thread behind loadInWorker. It is sent one call at a time, each with the compiled module, and posts its progress and then one reply.
import { ClinchError, load } from "./clinch.js";

const threads = "node:worker_threads"; // in a variable, so that bundlers for browsers leave it alone

/** @param {MessagePort} port */
function serve(port) {
  /** @type {ReturnType<typeof load> | undefined} */
  let engine;
  port.onmessage = async ({ data: { module, method, params } }) => {
    try {
      const clinch = await (engine ??= load(module));
      port.postMessage({ result: clinch.call(method, JSON.parse(params), { onProgress: (progress) => port.postMessage({ progress }) }) });
    } catch (error) {
      // Any error but a ClinchError means that the engine has died.
      port.postMessage(error instanceof ClinchError ? { failure: { ...error, message: error.message } } : { died: String(error) });
    }
  };
}

if ("WorkerGlobalScope" in globalThis) serve(/** @type {MessagePort} */ (/** @type {unknown} */ (globalThis)));
else void import(/* webpackIgnore: true */ /* @vite-ignore */ threads).then(({ parentPort }) => serve(parentPort));
