import type { ClinchWorker } from "clinch";
import { loadEngine } from "./engine";
import type { Lane, Transport } from "./transport";

/** Runs the service in the browser, with a worker for each lane. */
export function inWorkers(): Transport {
  const loaded = loadEngine();
  const workers: Partial<Record<Lane, Promise<ClinchWorker>>> = {};
  return {
    async send(lane, method, params, signal) {
      const { ClinchError, loadInWorker, module } = await loaded;
      const worker = await (workers[lane] ??= loadInWorker(module));
      // Aborting a call restarts its worker, which costs more than a short call does.
      const isShort = lane === "typing" || lane === "brief";
      try {
        return { result: await worker.call(method, params, isShort ? {} : { signal }) };
      } catch (error) {
        if (error instanceof ClinchError) return { error };
        throw error;
      }
    },
  };
}
