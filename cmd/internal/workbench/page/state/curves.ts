// A combatant's chance of winning over the values of one stat, without the house rule and with it.
import { computed } from "@preact/signals";
import type { OddsSweep } from "clinch";
import { call } from "../service/call";
import { figuring, isBest } from "./best";
import { live, settled } from "./live";
import { remembered } from "./memory";
import { bestMethod, odds, quickly, settling, situations } from "./odds";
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

/** Best play would have to be learned anew at each value. */
export const isTooLong = computed(() => bestMethod.value === "learned");

const curveOf = (kind: keyof typeof situations) =>
  live<Situation & { vary: string; best: boolean }, OddsSweep | undefined>({
    subject: () => `${encounter.value} ${vary.value} ${isBest.value} ${isTooLong.value}`,
    question() {
      const given = situations[kind].value;
      const isWanted = view.value === "odds" && !isTooLong.value && !(kind === "before" && isAdded.value);
      return isWanted && given && vary.value ? { ...given, vary: vary.value, best: isBest.value } : undefined;
    },
    async answer(params, { signal, pause }, meanwhile) {
      await pause(0); // for the odds to take up the same change
      const { value, error } = await settled(odds[kind]);
      if (params.best && error) return undefined;
      if (value?.best) return figuring.call("vary", params, kind, signal);
      meanwhile(await call("vary", { ...params, effort: quickly }, "brief", signal));
      await pause(4 * settling); // the main figures come first
      return call("vary", { ...params, effort: 0.3 }, kind, signal);
    },
  });

export const curves = { before: curveOf("before"), after: curveOf("after") };
