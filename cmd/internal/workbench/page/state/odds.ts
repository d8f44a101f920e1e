// The odds of the fight without the house rule and with it. Each side is worked out alone, so that an edit redoes only its own.
import { computed } from "@preact/signals";
import type { Methods, OddsCounts } from "clinch";
import { call, isStatic } from "../service/call";
import type { Lane } from "../service/transport";
import { live } from "./live";
import { after, before, encounter, view } from "./setup";
import type { Situation } from "./setup";

type Odds = Methods["odds"]["result"];

export const situations = { before, after };

/** The share of the usual work that a first estimate gets. */
export const quickly = 0.01;

/** How long the user must leave things alone, in milliseconds, before a longer calculation starts. */
export const settling = 250;

/** The encounters on which a quick try for exact odds has failed. Trying again at each key would double the wait. */
const tooLarge = new Set<string>();

async function estimate(params: Situation, signal: AbortSignal) {
  const sample = tooLarge.has(params.encounter) ? (isStatic ? 500 : 1500) : undefined;
  const result = await call("odds", { ...params, maneuvers: true, effort: quickly, sample }, "brief", signal);
  if (result.method !== "exact") tooLarge.add(params.encounter);
  return result;
}

/** The lanes that help with a sample. The server has no need of them, since each of its calls uses every core. */
const helpers = isStatic ? (["helper 1", "helper 2", "helper 3"] as const).slice(0, navigator.hardwareConcurrency - 1) : [];

/** Each lane takes the next part until none is left, and the figures sharpen as they come. The first part may give exact odds. */
async function inParts(params: Situation, own: Lane, outer: AbortSignal, meanwhile: (rough: Odds) => void): Promise<Odds> {
  const parts = 8;
  const [counted, finished] = [[] as OddsCounts[], new AbortController()];
  const signal = AbortSignal.any([outer, finished.signal]);
  let taken = 0;
  const whole = new Promise<Odds>((resolve, reject) => {
    const work = async (lane: Lane) => {
      while (taken < parts) {
        const { exact, counts } = await call("part", { ...params, part: { index: taken++, of: parts } }, lane, signal);
        if (exact) return resolve(exact);
        const isLast = counted.push(...(counts ? [counts] : [])) === parts;
        call("pool", { ...params, counts: [...counted] }, "typing", signal).then(isLast ? resolve : meanwhile, reject);
      }
    };
    for (const lane of [own, ...helpers]) work(lane).catch(reject);
  });
  return whole.finally(() => finished.abort());
}

const isWanted = computed(() => view.value === "rules" || view.value === "odds");

const oddsOf = (kind: keyof typeof situations) =>
  live<Situation, Odds>({
    subject: () => encounter.value,
    question: () => (isWanted.value ? situations[kind].value : undefined),
    async answer(params, { signal, pause }, meanwhile) {
      const first = await estimate(params, signal);
      if (first.method === "exact") return first;
      meanwhile(first);
      await pause(settling);
      return inParts(params, kind, signal, meanwhile);
    },
  });

export const odds = { before: oddsOf("before"), after: oddsOf("after") };

/** What the house rule adds or changes that had no part in the odds. */
export const unused = live({
  subject: () => encounter.value,
  question() {
    const [was, is] = [odds.before.value, odds.after.value];
    if (!isWanted.value || !was.value || !is.value || was.stale || is.stale) return undefined;
    return { before: { ...before.peek(), result: was.value }, after: { ...after.peek(), result: is.value } };
  },
  answer: async (params, { signal }) => (await call("unused", params, "typing", signal)).unused,
});
