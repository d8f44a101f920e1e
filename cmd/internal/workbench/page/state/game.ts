// The fight at the table. The page keeps it as data, so it survives a reload, and undo is dropping the last moment.
import { computed, effect, signal } from "@preact/signals";
import type { Line, Methods, Position, StepParams, Stepped } from "clinch";
import { call } from "../service/call";
import { perform } from "./commands";
import { live, settled } from "./live";
import { remembered } from "./memory";
import { after, encounter, view } from "./setup";
import type { Situation } from "./setup";

/** How the fight stood after something that the user did. */
export interface Moment extends Position {
  account: Line[];
  /** The same account, with every score taken apart. */
  working: Line[];
}

interface Game {
  /** As it was when the fight began. Editing the rules doesn't disturb a fight that is under way. */
  situation: Situation;
  moments: Moment[];
}

const games = remembered<Record<string, Game | undefined>>("games", {}, "sessionStorage");
export const typedDice = remembered("typed dice", false);
export const askChoices = remembered("ask choices", false);

/** In a game of rounds, the actions that have been chosen for the coming one. */
export const declared = signal<string[]>([]);

const asks = (): StepParams["ask"] => [...(typedDice.peek() ? ["dice" as const] : []), ...(askChoices.peek() ? ["choices" as const] : [])];

type Step = "act" | "auto" | "advance" | "answer" | "endTurn" | "set" | "add" | "remove" | "unrelate";

async function stepFrom<M extends Step>(from: Moment, files: Situation["files"], method: M, params: Methods[M]["params"]): Promise<Moment> {
  const sent = { ask: asks(), ...params, state: from.state, files: { ...files, ...params.files } };
  const { state, status, question, soFar, account } = (await call(method, sent)) as Stepped;
  const working = (await call(method, { ...sent, why: true })) as Stepped;
  const moment = { state, status, question, soFar, account: [...from.account, ...account], working: [...from.working, ...working.account] };
  return method === "advance" || question || status.over ? moment : stepFrom(moment, files, "advance", {});
}

const newDeal = signal(0);

/** The fight as it would begin now. */
export const opening = live({
  subject: () => encounter.value,
  question: () => (view.value === "table" && after.value ? { situation: after.value, deal: newDeal.value } : undefined),
  async answer({ situation }, { signal }) {
    const { state, status, warnings } = await call("start", { ...situation, stateless: true }, "typing", signal);
    const begun: Moment = { state, status, account: [], working: [] };
    return { situation, warnings, moments: [status.over ? begun : await stepFrom(begun, situation.files, "advance", {})] };
  },
});

export const isUnderWay = computed(() => games.value[encounter.value] !== undefined);
export const game = computed<Game | undefined>(() => games.value[encounter.value] ?? opening.value.value);
export const now = computed(() => game.value?.moments.at(-1));

/** The rules or the encounter have been edited since this fight began. */
export const isOutOfDate = computed(() => isUnderWay.value && !!after.value && JSON.stringify(game.value?.situation) !== JSON.stringify(after.value));

const keep = (name: string, kept: Game | undefined) => void (games.value = { ...games.value, [name]: kept });

/** The position, once it shows every edit that has been made. */
export async function upToDate(): Promise<Moment> {
  if (!isUnderWay.value) await settled(opening);
  if (!now.value) throw new Error("The fight has not been set up yet.");
  return now.value;
}

export async function step<M extends Step>(method: M, params: Methods[M]["params"]) {
  const last = await upToDate();
  const [name, current] = [encounter.value, game.value!];
  const goesOn = method === "answer";
  const situation = { ...current.situation, files: { ...current.situation.files, ...params.files } };
  const moment = await stepFrom(goesOn ? last : { ...last, account: [], working: [] }, situation.files, method, params);
  keep(name, { situation, moments: [...current.moments.slice(0, goesOn ? -1 : undefined), moment] });
}

export const play = <M extends Step>(method: M, params: Methods[M]["params"]) => perform(() => step(method, params));

export function undo() {
  const current = game.value;
  if (current) keep(encounter.value, current.moments.length > 2 ? { ...current, moments: current.moments.slice(0, -1) } : undefined);
}

export function restart() {
  keep(encounter.value, undefined);
  newDeal.value++;
}

const position = computed(() => now.value?.state);
effect(() => {
  void position.value;
  declared.value = [];
});
