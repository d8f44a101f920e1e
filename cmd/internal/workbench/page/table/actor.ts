// Who is to act, what moves are open, and making one.
import { computed, signal } from "@preact/signals";
import type { Methods, Moves, MovesParams } from "clinch";
import { call } from "../service/call";
import { callAtTable, coaching } from "../state/best";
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

const isLeftToTactic = (id: string) => declared.value.some(({ who, action, last }) => who === id && (last || !action));

/** The first who has actions left to declare. */
const undeclared = computed(() => standing.value.find(({ id, actions }) => (now.value?.table?.actionsLeft?.[id] ?? actions) > 0 && !isLeftToTactic(id)));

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

/** Asks for chances. Best play answers its own choices, so if anybody follows it they are worked out where that is kept. */
export const weigh = <M extends "moves" | "odds">(method: M, params: Methods[M]["params"], signal: AbortSignal) =>
  combatants.peek().some(({ best }) => best) ? callAtTable(method, params, signal) : call(method, params, "brief", signal);

function decision() {
  const position = now.value;
  if (view.value !== "table" || !position || position.question || position.status.over || !actor.value) return undefined;
  return { state: present.value, who: actor.value.id, on: target.value, declared: declaredActions.value };
}

export const wantsAdvice = signal(false);

export const advice = live({
  question: () => (wantsAdvice.value ? decision() : undefined),
  subject: () => wantsAdvice.value,
  async answer(params, { signal }) {
    coaching.stopped.addEventListener("abort", () => (wantsAdvice.value = false), { signal }); // or the next move would start it again
    return { who: params.who, ...(await callAtTable("advise", params, signal)) };
  },
});

export const moves = live<MovesParams, Moves & { who: string }>({
  question: decision,
  async answer(params, { signal }, meanwhile) {
    const unweighed = { who: params.who, ...(await call("moves", params, "typing", signal)) };
    meanwhile(unweighed);
    const { stopped } = coaching;
    try {
      return { who: params.who, ...(await weigh("moves", { ...params, odds: true }, signal)) };
    } catch (error) {
      if (stopped.aborted) return unweighed;
      throw error;
    }
  },
});

let isPlaying = false;

/** Makes a move or gives an answer. One that comes while the last is being worked out was meant for the old position, and is dropped. */
export async function play(command: () => unknown): Promise<boolean> {
  if (isPlaying) return false;
  isPlaying = true;
  return perform(command).finally(() => (isPlaying = false));
}

/** Takes some actions or, in rounds, declares them. With `by`, they are dropped if the turn has passed to another. */
export const takeAll = (actions: string[], by?: string) =>
  play(async () => {
    await upToDate();
    if (by && by !== actor.value?.id) return;
    const isEffect = fightRules.value.value?.effects.some(({ name }) => name.toLowerCase() === actions[0]?.toLowerCase().split(/[\s(]/)[0]);
    if (!inRounds.value || isEffect) return step("act", { actions });
    await adjust("arrange", { declared: [...declared.value, ...actions.map((action) => ({ who: actor.value?.id ?? "", action }))] });
    declaring.value = undefined;
  });

export const take = (action: string, by?: string) => takeAll([action], by);
