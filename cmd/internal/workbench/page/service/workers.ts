import type { ClinchWorker } from "clinch";
import { loadEngine } from "./engine";
import type { Lane, OnProgress, Transport } from "./transport";

/** Aborting a call restarts its worker. That costs more than a short call does, and at the table more than anything but learning. */
function optionsOf(lane: Lane, signal?: AbortSignal, onProgress?: OnProgress) {
  if (lane === "typing" || lane === "brief") return {};
  if (lane !== "table") return { signal, onProgress };
  const restart = new AbortController();
  const watch: OnProgress = (progress) => (signal?.aborted && progress.task === "learning" ? restart.abort(signal.reason) : onProgress?.(progress));
  return { signal: restart.signal, onProgress: watch };
}

/** Runs the service in the browser, with a worker for each lane. */
export function inWorkers(): Transport {
  const loaded = loadEngine();
  const workers: Partial<Record<Lane, Promise<ClinchWorker>>> = {};
  return {
    async send(lane, method, params, signal, onProgress) {
      const { ClinchError, loadInWorker, module } = await loaded;
      const worker = await (workers[lane] ??= loadInWorker(module));
      try {
        return { result: await worker.call(method, params, optionsOf(lane, signal, onProgress)) };
      } catch (error) {
        if (error instanceof ClinchError) return { error };
        throw error;
      }
    },
  };
}
