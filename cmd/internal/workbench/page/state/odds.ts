// The odds of the fight without the house rule and with it. Each side is worked out alone, so that an edit redoes only its own.
import { computed } from "@preact/signals";
import type { Methods, OddsCounts } from "clinch";
import { call, isStatic } from "../service/call";
import type { Lane } from "../service/transport";
import { depth, figuring, isBest, refine } from "./best";
import type { Refined } from "./best";
import { live } from "./live";
import type { Job } from "./live";
import { after, before, encounter, view } from "./setup";
import type { Situation } from "./setup";

type Odds = Refined<Methods["odds"]["result"]>;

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

/** They start so many milliseconds late. Chromium lets an aborted worker run on for two seconds, which slows the next estimate. */
const helpersLag = 250;

/** Each lane takes the next part until none is left, and the figures sharpen as they come. The first part may give exact odds. */
async function inParts(params: Situation, own: Lane, { signal: outer, pause }: Job, meanwhile: (rough: Odds) => void): Promise<Odds> {
  // Each part compiles the rules again, so there are few. The odd one makes up for the try at exact odds.
  const parts = 2 * helpers.length + 3;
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
    work(own).catch(reject);
    for (const lane of helpers) pause(helpersLag).then(() => work(lane).catch(reject), reject);
  });
  return whole.finally(() => finished.abort());
}

const isWanted = computed(() => view.value === "rules" || view.value === "odds");

const oddsOf = (kind: keyof typeof situations) =>
  live<{ params: Situation; best: boolean }, Odds>({
    subject: () => `${encounter.value} ${isBest.value}`,
    question() {
      const params = isWanted.value && situations[kind].value;
      return params ? { params, best: isBest.value, depth: depth.value } : undefined;
    },
    async answer({ params, best }, { signal, pause }, meanwhile) {
      const first = best ? undefined : await estimate(params, signal);
      if (first?.method === "exact") return first;
      if (first) meanwhile(first);
      const { stopped } = figuring;
      await pause(settling);
      if (first && !first.best) return inParts(params, kind, { signal, pause }, meanwhile);
      const ask = (effort: number) => figuring.call("odds", { ...params, best, effort, maneuvers: true }, kind, AbortSignal.any([signal, stopped]));
      return refine(ask, ({ method }) => method === "exact", meanwhile);
    },
  });

export const odds = { before: oddsOf("before"), after: oddsOf("after") };

/** How best play was found, if it has a part in the odds. One learned side makes a comparison learned. */
export const bestMethod = computed(() => {
  const methods = [odds.before, odds.after].map(({ value }) => value.value?.best?.method);
  return methods.includes("learned") ? "learned" : methods.find(Boolean);
});

/** What the house rule adds or changes that had no part in the odds. */
export const unused = live({
  subject: () => `${encounter.value} ${isBest.value}`,
  question() {
    const [was, is] = [odds.before.value, odds.after.value];
    if (!isWanted.value || !was.value || !is.value || was.stale || is.stale) return undefined;
    const played = (given: Situation | undefined, result: Odds) => ({ ...given, result: { ...result, canImprove: undefined } });
    return { before: played(before.peek(), was.value), after: played(after.peek(), is.value) };
  },
  answer: async (params, { signal }) => (await call("unused", params, "typing", signal)).unused,
});
