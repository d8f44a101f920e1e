// Answers a list of requests from a worker, and prints the replies as a list.
import { readFileSync } from "node:fs";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { ClinchError, load } from "clinch";

if (isMainThread) {
  new Worker(new URL(import.meta.url)).on("message", (replies) => console.log(JSON.stringify(replies)));
} else {
  const globals = Object.keys(globalThis).join();
  const clinch = await load();
  if (globals !== Object.keys(globalThis).join()) throw new Error("loading added to the host's globals");
  const replies = [];
  for (const { method, params } of JSON.parse(readFileSync("requests.json", "utf8"))) {
    try {
      replies.push({ result: clinch.call(method, params) });
    } catch (error) {
      if (!(error instanceof ClinchError)) throw error;
      const { kind, message, diagnostics, refusal } = error;
      replies.push({ error: { kind, message, refusal, diagnostics: diagnostics.length > 0 ? diagnostics : undefined } });
    }
  }
  parentPort?.postMessage(replies);
}
