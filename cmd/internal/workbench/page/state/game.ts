// The fight at the table. The page keeps it as data, so it survives a reload, and undo is dropping the last moment.
import { computed, effect, signal } from "@preact/signals";
import type { Line, Methods, Position, StepParams, Stepped } from "clinch";
import { call } from "../service/call";
import { live } from "./live";
import { remembered } from "./memory";
import { attempt } from "./notice";
import { after, before, cast, encounter, recast, rulesPath, view } from "./setup";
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

async function step<M extends Step>(from: Moment, files: Situation["files"], method: M, params: Methods[M]["params"]): Promise<Moment> {
  const sent = { ask: asks(), ...params, state: from.state, files };
  const { state, status, question, soFar, account } = (await call(method, sent)) as Stepped;
  const working = (await call(method, { ...sent, why: true })) as Stepped;
  const moment = { state, status, question, soFar, account: [...from.account, ...account], working: [...from.working, ...working.account] };
  return method === "advance" || question || status.over ? moment : step(moment, files, "advance", {});
}

const newDeal = signal(0);

/** The fight as it would begin now. */
export const opening = live({
  subject: () => encounter.value,
  question: () => (view.value === "table" && after.value ? { situation: after.value, deal: newDeal.value } : undefined),
  async answer({ situation }, { signal }) {
    const { state, status, warnings } = await call("start", { ...situation, stateless: true }, "typing", signal);
    const begun: Moment = { state, status, account: [], working: [] };
    return { situation, warnings, moments: [status.over ? begun : await step(begun, situation.files, "advance", {})] };
  },
});

export const isUnderWay = computed(() => games.value[encounter.value] !== undefined);
export const game = computed<Game | undefined>(() => games.value[encounter.value] ?? opening.value.value);
export const now = computed(() => game.value?.moments.at(-1));

/** The rules or the encounter have been edited since this fight began. */
export const isOutOfDate = computed(() => isUnderWay.value && !!after.value && JSON.stringify(game.value?.situation) !== JSON.stringify(after.value));

const keep = (name: string, kept: Game | undefined) => void (games.value = { ...games.value, [name]: kept });

export const isBusy = signal(false);

/** Takes a step. A click that comes while another is being worked out is dropped, since it was meant for the old position. */
export async function play<M extends Step>(method: M, params: Methods[M]["params"]): Promise<boolean> {
  const [name, current, last] = [encounter.value, game.value, now.value];
  if (isBusy.value || !current || !last) return false;
  isBusy.value = true;
  const worked = await attempt(async () => {
    const goesOn = method === "answer";
    const moment = await step(goesOn ? last : { ...last, account: [], working: [] }, current.situation.files, method, params);
    if (game.value === current) keep(name, { situation: current.situation, moments: [...current.moments.slice(0, goesOn ? -1 : undefined), moment] });
  });
  isBusy.value = false;
  return worked;
}

export function undo() {
  const current = game.value;
  if (current) keep(encounter.value, current.moments.length > 2 ? { ...current, moments: current.moments.slice(0, -1) } : undefined);
}

export function restart() {
  keep(encounter.value, undefined);
  newDeal.value++;
}

/** Before the first move a change to a sheet is a change to the encounter, and so to the odds. */
export function setField(who: string, field: string, value: string) {
  if (isUnderWay.value) return play("set", { who, field, value });
  const tryIn = (situation: Situation | undefined) => call("scene", { ...situation, edits: [...(situation?.edits ?? []), { who, field, value }] });
  return attempt(async () => {
    await tryIn(after.value);
    const needs = await tryIn(before.value).then(() => undefined, () => rulesPath.value);
    const others = cast.value.edits.filter((edit) => edit.who !== who || edit.field !== field);
    recast({ ...cast.value, edits: [...others, { who, field, value, needs }] });
  });
}

export async function addSheet(name: string, text: string) {
  const current = games.value[encounter.value];
  if (!current) {
    const sheets = { ...cast.value.sheets, [name]: text };
    await call("scene", { ...after.value, sheets: Object.keys(sheets), files: { ...after.value?.files, ...sheets } });
    return recast({ ...cast.value, sheets });
  }
  keep(encounter.value, { ...current, situation: { ...current.situation, files: { ...current.situation.files, [name]: text } } });
  await play("add", { who: name.replace(/\.[^.]*$/, ""), sheet: { sheet: name } });
}

const position = computed(() => now.value?.state);
effect(() => {
  void position.value;
  declared.value = [];
});
