// Puts loadInWorker through its paces, in Node or a browser. It gives a line for each outcome.
/** @import * as clinch from "clinch" */

/** @param {typeof clinch} module */
export async function exercise({ ClinchError, loadInWorker }) {
  const engine = await loadInWorker();
  /** @param {Promise<unknown>} call */
  const outcome = (call) => call.then(JSON.stringify, (error) => (error instanceof ClinchError ? error.kind : error.name));
  const long = { encounter: "gurps/brawl", sample: 10_000_000, effort: 30 };
  const format = () => engine.call("format", { text: "stat  a=1" });
  const seen = [];

  // A call that is aborted while it waits is never sent, so the fight that the worker keeps survives.
  const started = engine.call("start", { encounter: "gurps/duel", fight: "kept" });
  seen.push(await outcome(engine.call("odds", long, { signal: AbortSignal.abort() })));
  await started;
  seen.push(await outcome(engine.call("close", { fight: "kept" })), await outcome(engine.call("close", { fight: "kept" })));

  // One that is running ends with its worker, and the next call starts another.
  seen.push(...(await Promise.all([outcome(engine.call("odds", long, { signal: AbortSignal.timeout(200) })), outcome(format())])));

  const unfinished = [outcome(engine.call("odds", long)), outcome(format())];
  setTimeout(() => engine.close(), 50);
  seen.push(...(await Promise.all(unfinished)));

  // This one is never closed, and must not keep Node running.
  seen.push(await outcome((await loadInWorker()).call("format", { text: "" })));
  return seen.join("\n");
}
