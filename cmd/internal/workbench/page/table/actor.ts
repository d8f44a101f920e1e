// Who is to act, what moves are open, and making one.
import { computed, signal } from "@preact/signals";
import type { Moves, MovesParams } from "clinch";
import { call } from "../service/call";
import { perform } from "../state/commands";
import { adjust, fightRules, now, present, step, upToDate } from "../state/game";
import { live } from "../state/live";
import { view } from "../state/setup";

const combatants = computed(() => now.value?.status.combatants ?? []);
export const standing = computed(() => combatants.value.filter((who) => !who.defeat));

const shownNames = computed(() => {
  const uses = new Map<string, number>();
  for (const { name } of combatants.value) uses.set(name, (uses.get(name) ?? 0) + 1);
  return new Map(combatants.value.map(({ id, name }) => [id, uses.get(name) === 1 || name === id ? name : `${name} (${id})`]));
});

/** A combatant's name, with the ID if another has the same. */
export const nameOf = (id: string) => shownNames.value.get(id) ?? id;

/** In a game of rounds nobody's turn is open, and the user says whose action is being chosen. */
export const inRounds = computed(() => now.value?.status.order === undefined);
export const declaring = signal<string | undefined>(undefined);
export const declared = computed(() => now.value?.table?.declared ?? []);
export const declaredActions = computed(() => declared.value.flatMap(({ action }) => action ?? []));

/** The first who has actions left to declare. */
const undeclared = computed(() => standing.value.find(({ id, actions }) => declared.value.filter(({ who, free }) => who === id && !free).length < actions));

export const actor = computed(() => {
  const wanted = inRounds.value ? declaring.value : now.value?.status.turn;
  return standing.value.find(({ id }) => id === wanted) ?? undeclared.value ?? standing.value[0];
});

/** Among more than a few, the moves are shown for one target at a time. */
export const targets = computed(() => (combatants.value.length > 4 ? combatants.value.filter(({ id }) => id !== actor.value?.id) : []));
export const aim = signal<{ who?: string; at?: string }>({});

/** The one that the user picked, or else somebody in a relation with the actor, or else a foe. */
export const target = computed(() => {
  const who = actor.value;
  const bond = now.value?.status.relations.find((bond) => bond.who === who?.id || bond.with === who?.id);
  const wanted = aim.value.who === who?.id ? aim.value.at : bond?.who === who?.id ? bond?.with : bond?.who;
  return (targets.value.find(({ id }) => id === wanted) ?? targets.value.find(({ side, defeat }) => side !== who?.side && !defeat))?.id;
});

export const moves = live<MovesParams, Moves & { who: string }>({
  question() {
    const position = now.value;
    if (view.value !== "table" || !position || position.question || position.status.over || !actor.value) return undefined;
    return { state: present.value, who: actor.value.id, on: target.value, declared: declaredActions.value };
  },
  async answer(params, { signal }, meanwhile) {
    meanwhile({ who: params.who, ...(await call("moves", params, "typing", signal)) });
    return { who: params.who, ...(await call("moves", { ...params, odds: true }, "brief", signal)) };
  },
});

let isPlaying = false;

/** Makes a move or gives an answer. One that comes while the last is being worked out was meant for the old position, and is dropped. */
export async function play(command: () => unknown): Promise<boolean> {
  if (isPlaying) return false;
  isPlaying = true;
  return perform(command).finally(() => (isPlaying = false));
}

/** Takes an action or, in rounds, declares it. With `by`, it is dropped if the turn has passed to another. */
export const take = (action: string, by?: string) =>
  play(async () => {
    await upToDate();
    if (by && by !== actor.value?.id) return;
    const isEffect = fightRules.value.value?.effects.some(({ name }) => name.toLowerCase() === action.toLowerCase().split(/[\s(]/)[0]);
    if (!inRounds.value || isEffect) return step("act", { actions: [action] });
    await adjust("arrange", { declared: [...declared.value, { who: actor.value?.id ?? "", action }] });
    declaring.value = undefined;
  });
