// Best play is long work. It tells how far it has come, gives rough figures first, and can be stopped.
import { signal } from "@preact/signals";
import type { Methods, Progress } from "clinch";
import { call, isStatic } from "../service/call";
import type { Lane } from "../service/transport";
import { remembered } from "./memory";

/** Whether the odds are under best play, rather than the tactics. */
export const isBest = remembered("best", false, "sessionStorage");

export const stoppedEarly = "Stopped before best play was found.";

/** Long calls that are shown and stopped together. */
export class Work {
  /** The latest word from a call that is running. */
  readonly progress = signal<Progress | undefined>(undefined);
  #stopper = new AbortController();

  /** It is aborted when the user next stops the work. */
  get stopped() {
    return this.#stopper.signal;
  }

  stop() {
    this.#stopper.abort(new Error(stoppedEarly));
    this.#stopper = new AbortController();
  }

  async call<M extends keyof Methods>(method: M, params: Methods[M]["params"], lane: Lane, outer?: AbortSignal) {
    const signal = AbortSignal.any([this.stopped, ...(outer ? [outer] : [])]);
    let told: Progress | undefined;
    try {
      return await call(method, params, lane, signal, (progress) => (this.progress.value = told = progress));
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      if (this.progress.peek() === told) this.progress.value = undefined;
    }
  }
}

export const figuring = new Work();
export const coaching = new Work();

/** A browser learns on one core, and several times slower, so there the full effort waits to be asked for. */
const efforts = [0.02, 0.15, 1];
export const depth = signal({ efforts: isStatic ? efforts.slice(0, -1) : efforts, asked: 0 });
export const workLonger = () => (depth.value = { efforts, asked: depth.value.asked + 1 });

/** An answer, and whether more work was left undone that might have bettered it. */
export type Refined<T> = T & { canImprove?: boolean };

/** Asks with more and more effort until the answer is exact. If the user stops it, the last answer stands. */
export async function refine<T extends object>(
  ask: (effort: number) => Promise<T>,
  isExact: (answer: T) => boolean,
  meanwhile: (rough: T) => void,
): Promise<Refined<T>> {
  const { stopped } = figuring;
  const planned = depth.peek().efforts;
  let last: T | undefined;
  for (const effort of planned) {
    try {
      last = await ask(effort);
    } catch (error) {
      if (!last || !stopped.aborted) throw error;
      return { ...last, canImprove: true };
    }
    if (isExact(last)) return last;
    meanwhile(last);
  }
  return { ...(last as T), canImprove: planned.length < efforts.length };
}

/** Players are waiting at the table, so it learns for less long than the odds do. */
const bestEffort = isStatic ? 0.05 : 0.25;

/** A call about the fight at the table, which finds best play first if it needs that. */
export const callAtTable = <M extends keyof Methods>(method: M, params: Methods[M]["params"], signal?: AbortSignal) =>
  coaching.call(method, { ...params, bestEffort }, "table", signal);
