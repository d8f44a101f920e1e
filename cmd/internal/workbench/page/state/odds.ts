// The odds of the fight without the house rule and with it. Each side is worked out alone, so that an edit redoes only its own.
import { computed } from "@preact/signals";
import type { OddsResult } from "clinch";
import { call, isStatic } from "../service/call";
import { live } from "./live";
import { after, before, encounter, view } from "./setup";
import type { Situation } from "./setup";

export const situations = { before, after };

/** The shares of the usual work that a first estimate and a closer one get. */
export const efforts = { first: 0.01, closer: 0.1 };

/** How long the user must leave things alone, in milliseconds, before a longer calculation starts. */
export const settling = 250;

/** The encounters on which a quick try for exact odds has failed. Trying again at each key would double the wait. */
const tooLarge = new Set<string>();

async function estimate(params: Situation, signal: AbortSignal) {
  const sample = tooLarge.has(params.encounter) ? (isStatic ? 500 : 1500) : undefined;
  const result = await call("odds", { ...params, maneuvers: true, effort: efforts.first, sample }, "brief", signal);
  if (result.method !== "exact") tooLarge.add(params.encounter);
  return result;
}

const isWanted = computed(() => view.value === "rules" || view.value === "odds");

const oddsOf = (kind: keyof typeof situations) =>
  live<Situation, OddsResult>({
    subject: () => encounter.value,
    question: () => (isWanted.value ? situations[kind].value : undefined),
    async answer(params, { signal, pause }, meanwhile) {
      const first = await estimate(params, signal);
      if (first.method === "exact") return first;
      meanwhile(first);
      await pause(settling);
      // The two run side by side where they can, and the closer estimate is dropped if the full odds come first.
      const overtaken = new AbortController();
      const closer = call("odds", { ...params, maneuvers: true, effort: efforts.closer }, "closer", AbortSignal.any([signal, overtaken.signal]));
      closer.then(meanwhile, () => {}); // the full odds meet any failure too
      return call("odds", { ...params, maneuvers: true }, kind, signal).finally(() => overtaken.abort());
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
