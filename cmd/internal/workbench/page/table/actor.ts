import { computed, signal } from "@preact/signals";
import type { Moves, MovesParams } from "clinch";
import { call } from "../service/call";
import { declared, game, now, play } from "../state/game";
import { live } from "../state/live";
import { view } from "../state/setup";

/** In a game of rounds nobody's turn is open, and the user says whose action is being chosen. */
export const inRounds = computed(() => now.value?.status.order === undefined);
export const declaring = signal<string | undefined>(undefined);
export const standing = computed(() => now.value?.status.combatants.filter((who) => !who.defeat) ?? []);

export const actor = computed(() => {
  const wanted = inRounds.value ? declaring.value : now.value?.status.turn;
  return now.value?.status.combatants.find(({ id }) => id === wanted) ?? standing.value[0];
});

export const moves = live<MovesParams, Moves>({
  question() {
    const moment = now.value;
    if (view.value !== "table" || !moment || moment.question || moment.status.over || !actor.value) return undefined;
    return { state: moment.state, files: game.value?.situation.files, who: actor.value.id, declared: declared.value };
  },
  answer: (params, { signal }) => call("moves", params, "typing", signal),
  refinements: [(params, { signal }) => call("moves", { ...params, odds: true }, "brief", signal)],
});

/** Takes an action or, in rounds, declares it and moves on to the next who can act. */
export async function take(action: string, isFree = false) {
  if (!inRounds.value) return play("act", { actions: [action] });
  const [who, all] = [actor.value, standing.value];
  declared.value = [...declared.value, action];
  if (!isFree && who && who.actions <= 1) declaring.value = all[(all.indexOf(who) + 1) % all.length]?.id;
  return true;
}
