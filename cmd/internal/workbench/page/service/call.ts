import type { Methods } from "clinch";
import { overHTTP } from "./http";
import { resultOf } from "./transport";
import type { Lane, OnProgress } from "./transport";
import { inWorkers } from "./workers";

/** Whether the page is a static site, with no folder behind it. */
export const isStatic = document.querySelector<HTMLMetaElement>("meta[name=host]")?.content === "static";

const transport = isStatic ? inWorkers() : overHTTP;
const queues: Partial<Record<Lane, Promise<unknown>>> = {};

/** A worker has one core. The server gives a long calculation all of them, so there those take turns. */
const queueOf = (lane: Lane) => (!isStatic && lane === "before" ? "after" : lane);

/** Calls the service. A call that is aborted while it waits its turn is never sent. */
export function call<M extends keyof Methods>(
  method: M,
  params: Methods[M]["params"],
  lane: Lane = "typing",
  signal?: AbortSignal,
  onProgress?: OnProgress,
): Promise<Methods[M]["result"]> {
  const send = async () => {
    signal?.throwIfAborted();
    const reply = await transport.send(lane, method, params, signal, onProgress);
    signal?.throwIfAborted();
    return resultOf<Methods[M]["result"]>(reply);
  };
  const queue = queueOf(lane);
  const sent = (queues[queue] ?? Promise.resolve()).then(send, send);
  queues[queue] = sent;
  return sent;
}
