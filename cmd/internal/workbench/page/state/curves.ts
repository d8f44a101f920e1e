// A combatant's chance of winning over the values of one stat, without the house rule and with it.
import { computed } from "@preact/signals";
import type { OddsSweep } from "clinch";
import { call } from "../service/call";
import { live } from "./live";
import { remembered } from "./memory";
import { quickly, settling, situations } from "./odds";
import { addedNames, encounter, rulesAfter, scene, view } from "./setup";
import type { Situation } from "./setup";

/** A combatant's stat, and the ends of the values to try for it, in either order. */
export interface Axis {
  who: string;
  stat: string;
  from: number;
  to: number;
}

/** Each whole-number stat of each combatant, over a range around its value. */
export const axes = computed(() => {
  const reach = 4;
  const stats = rulesAfter.value.value?.stats.filter((stat) => stat.type.kind === "int" && !stat.by) ?? [];
  return (scene.value.value?.combatants ?? []).flatMap((combatant) =>
    stats.flatMap(({ name, type }): Axis[] => {
      const value = Number(combatant.stats.find((field) => field.name === name)?.value);
      const from = Math.max(value - reach, Number(type.min?.value ?? -Infinity));
      return Number.isNaN(value) ? [] : [{ who: combatant.id, stat: name, from, to: Math.min(from + 2 * reach, Number(type.max?.value ?? Infinity)) }];
    }),
  );
});

export const chosenAxis = remembered<(Axis & { encounter: string }) | undefined>("axis", undefined, "sessionStorage");

export const axis = computed(() => {
  const chosen = chosenAxis.value;
  const stillFits = chosen?.encounter === encounter.value && axes.value.some(({ who, stat }) => who === chosen.who && stat === chosen.stat);
  return stillFits ? chosen : axes.value[0];
});

/** The values to try, rising in even steps, and always with both ends. */
export const tried = computed(() => {
  if (!axis.value) return [];
  const mostSteps = 16;
  const [low, high] = [Math.min(axis.value.from, axis.value.to), Math.max(axis.value.from, axis.value.to)];
  const step = Math.max(1, Math.ceil((high - low) / mostSteps));
  return [...Array.from({ length: Math.ceil((high - low) / step) }, (_, i) => low + i * step), high];
});

/** The stat is one that only the house rule has, so without that the fight's odds are the same at every value. */
export const isAdded = computed(() => addedNames.value.includes(axis.value?.stat ?? ""));

const vary = computed(() => axis.value && `${axis.value.who}.${axis.value.stat}=${tried.value}`);

const curveOf = (kind: keyof typeof situations) =>
  live<Situation & { vary: string }, OddsSweep>({
    subject: () => `${encounter.value} ${vary.value}`,
    question() {
      const given = situations[kind].value;
      return view.value === "odds" && given && vary.value && !(kind === "before" && isAdded.value) ? { ...given, vary: vary.value } : undefined;
    },
    async answer(params, { signal, pause }, meanwhile) {
      meanwhile(await call("vary", { ...params, effort: quickly }, "brief", signal));
      await pause(4 * settling); // the main figures come first
      return call("vary", { ...params, effort: 0.3 }, kind, signal);
    },
  });

export const curves = { before: curveOf("before"), after: curveOf("after") };
