import { computed } from "@preact/signals";
import type { ReadonlySignal } from "@preact/signals";
import type { OddsResult, OddsSweep } from "clinch";
import { call, isStatic } from "../service/call";
import { live } from "./live";
import type { Job } from "./live";
import { remembered } from "./memory";
import { after, before, encounter, rulesBefore, scene, view } from "./setup";
import type { Situation } from "./setup";

type Given = ReadonlySignal<Situation | undefined>;

/** The share of the usual work that a first estimate gets. */
const quickly = 0.01;
/** How long the user must leave things alone, in milliseconds, before a longer calculation starts. */
const settling = 250;

/** The encounters on which a quick try for exact odds has failed. Trying again at each key would double the wait. */
const tooLarge = new Set<string>();

async function estimate(params: Situation, { signal }: Job) {
  const sample = tooLarge.has(params.encounter) ? (isStatic ? 500 : 1500) : undefined;
  const result = await call("odds", { ...params, maneuvers: true, effort: quickly, sample }, "brief", signal);
  if (result.method !== "exact") tooLarge.add(params.encounter);
  return result;
}

const oddsOf = (given: Given) =>
  live<Situation, OddsResult>({
    subject: () => encounter.value,
    question: () => (view.value === "rules" || view.value === "odds" ? given.value : undefined),
    answer: estimate,
    refinements: [0.1, 1].map((effort) => async (params, { signal, pause }, rough) => {
      if (rough.method === "exact") return rough;
      await pause(settling);
      return call("odds", { ...params, maneuvers: true, effort }, "long", signal);
    }),
  });

export const odds = { before: oddsOf(before), after: oddsOf(after) };

/** A combatant's stat, and the values to try for it. */
export interface Axis {
  who: string;
  stat: string;
  from: number;
  to: number;
}

/** Each whole-number stat of each combatant, over a range around its value. */
export const axes = computed(() => {
  const reach = 4;
  const stats = rulesBefore.value.value?.stats.filter((stat) => stat.type.kind === "int" && !stat.by) ?? [];
  return (scene.value.value?.combatants ?? []).flatMap((combatant) =>
    stats.map(({ name, type }): Axis => {
      const value = Number(combatant.stats.find((field) => field.name === name)?.value);
      const from = Math.max(value - reach, Number(type.min?.value ?? -Infinity));
      return { who: combatant.id, stat: name, from, to: Math.min(from + 2 * reach, Number(type.max?.value ?? Infinity)) };
    }),
  );
});

export const chosenAxis = remembered<(Axis & { encounter: string }) | undefined>("axis", undefined, "sessionStorage");

export const axis = computed(() => {
  const chosen = chosenAxis.value;
  const stillFits = chosen?.encounter === encounter.value && axes.value.some(({ who, stat }) => who === chosen.who && stat === chosen.stat);
  return stillFits ? chosen : axes.value[0];
});

const spelledAxis = computed(() => {
  if (!axis.value) return undefined;
  const { who, stat, from, to } = axis.value;
  const mostSteps = 16;
  return `${who}.${stat}=${from}..${to} by ${Math.max(1, Math.ceil((to - from) / mostSteps))}`;
});

const curveOf = (given: Given) =>
  live<Situation & { vary: string }, OddsSweep>({
    subject: () => `${encounter.value} ${spelledAxis.value}`,
    question: () => (view.value === "odds" && given.value && spelledAxis.value ? { ...given.value, vary: spelledAxis.value } : undefined),
    answer: (params, { signal }) => call("vary", { ...params, effort: quickly }, "brief", signal),
    refinements: [
      async (params, { signal, pause }) => {
        await pause(4 * settling); // the main figures come first
        return call("vary", { ...params, effort: 0.3 }, "long", signal);
      },
    ],
  });

export const curves = { before: curveOf(before), after: curveOf(after) };
