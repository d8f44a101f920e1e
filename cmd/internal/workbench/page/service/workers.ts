import { loadEngine } from "./engine";
import type { Lane, Reply, Transport } from "./transport";

/** Runs the service in the browser, with a worker for each lane. */
export function inWorkers(): Transport {
  const module = loadEngine();
  const hire = async () => {
    const worker = new Worker("worker.js", { type: "module" });
    worker.postMessage(await module);
    return worker;
  };
  const workers: Partial<Record<Lane, Promise<Worker>>> = { typing: hire(), brief: hire() };

  return {
    async send(lane, method, params, signal) {
      const worker = await (workers[lane] ??= hire());
      signal?.throwIfAborted();
      return new Promise<Reply>((resolve) => {
        const answer = (reply: Reply) => {
          signal?.removeEventListener("abort", dismiss);
          resolve(reply);
        };
        // A busy worker hears nothing, so only ending it stops it. A short call costs less than a new worker.
        const dismiss = () => {
          worker.terminate();
          delete workers[lane];
          answer({ error: { kind: "internal", message: "The engine stopped, perhaps for want of memory." } });
        };
        if (lane === "long" || lane === "tests") signal?.addEventListener("abort", dismiss);
        worker.onmessage = ({ data }: MessageEvent<Reply | null>) => (data ? answer(data) : dismiss());
        worker.onerror = dismiss;
        worker.postMessage({ method, params });
      });
    },
  };
}
