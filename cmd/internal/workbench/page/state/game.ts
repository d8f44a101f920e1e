// The fight at the table. It is a saved fight, which the service steps, undoes and redoes, and which is saved after every change.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Line, Methods, Position, Stepped } from "clinch";
import { call } from "../service/call";
import { Failure } from "../service/transport";
import { callAtTable } from "./best";
import { perform } from "./commands";
import { fights } from "./fights";
import type { Kept } from "./fights";
import { kinds } from "./files";
import { live, messageOf, settled } from "./live";
import { remembered } from "./memory";
import { tell } from "./notice";
import { after, base, catalog, chooseEncounter, encounter, rulesOf, view } from "./setup";

/** A stretch of the log, and the same with every score taken apart. */
export interface Working {
  from: number;
  plain: Line[];
  why: Line[];
}

export interface Game {
  position: Position;
  workings: Working[];
  kept?: Kept;
  /** Why the last change could not be saved. */
  unsaved?: string;
}

/** The name of the saved fight that each encounter has at the table, and those that have been read. */
const names = remembered<Record<string, string | undefined>>("fights", {});
const games = signal<Record<string, Game | undefined>>({});

/** What a new fight asks for. It follows the last that the user set. */
export const habits = remembered("habits", { realDice: false, askChoices: false });

const randomSeed = () => Math.floor(Math.random() * 2 ** 32);

/** It stays the same while the encounter is edited, so that an edit doesn't roll initiative again. */
const seed = signal(randomSeed());

type Step = "act" | "auto" | "advance" | "answer" | "set" | "add" | "remove" | "unrelate";

/** Takes a step, and then those that need nobody: on to the next turn, and through the turns of those who play themselves. */
async function played<M extends Step>(from: Game, method: M, params: Methods[M]["params"], signal?: AbortSignal): Promise<Game> {
  const position = (await callAtTable(method, { ...params, state: from.position.state, onward: true }, signal)) as Stepped;
  const { table, account, whyAccount = [] } = position;
  const working = { from: (table?.log.length ?? 0) - account.length, plain: account, why: whyAccount };
  return { ...from, position, workings: [...from.workings.filter((old) => old.from < working.from), ...(account.length > 0 ? [working] : [])] };
}

/** The fight as it would begin now. It is saved once somebody makes a move in it. */
export const opening = live({
  question: () => (view.value === "table" && after.value ? { ...after.value, seed: seed.value, table: { title: encounter.value, ...habits.value } } : undefined),
  async answer(params, { signal }) {
    const position = await call("start", { ...params, stateless: true }, "typing", signal);
    const begun: Game = { position, workings: [] };
    return { warnings: position.warnings, game: position.status.over ? begun : await played(begun, "advance", { follows: true }, signal) };
  },
});

export const isUnderWay = computed(() => !!(names.value[encounter.value] ?? games.value[encounter.value]));

/** What keeps a new fight from beginning. */
export const obstacle = computed(() => (isUnderWay.value ? undefined : (base.value.error ?? opening.value.error)));

export const game = computed(() => (isUnderWay.value ? games.value[encounter.value] : obstacle.value ? undefined : opening.value.value?.game));
export const now = computed(() => game.value?.position);

/** The fight without its past, which grows and is no part of a question about the present. */
export const present = computed(() => now.value && { ...now.value.state, log: [], undo: [], redo: [] });

function seat(key: string, seated: Game | undefined) {
  batch(() => {
    games.value = { ...games.value, [key]: seated };
    if (names.value[key] !== seated?.kept?.name) names.value = { ...names.value, [key]: seated?.kept?.name };
  });
}

/** Waits until a fight that has not begun shows every edit. */
export const editsShown = () => settled(base).then(() => settled(opening));

/** The fight, once it shows every edit that has been made. */
export async function upToDate(): Promise<Game> {
  if (!isUnderWay.value) await editsShown();
  if (!game.value || (!isUnderWay.value && opening.value.stale)) throw new Error(obstacle.value ?? "The fight is not ready yet.");
  return game.value;
}

/** Changes the fight and saves it. If it can't be saved it goes on, and the next change tries again. */
async function change(how: (from: Game) => Promise<Game>) {
  const from = await upToDate();
  const key = encounter.value;
  const next = await how(from);
  try {
    const kept = await fights.write(next.position, from.kept);
    if (from.kept && kept.name !== from.kept.name) tell(`Something else has changed ${from.kept.name}, so this fight is now saved as ${kept.name}.`);
    seat(key, { ...next, kept, unsaved: undefined });
  } catch (error) {
    seat(key, { ...next, unsaved: messageOf(error) });
  }
}

export const step = <M extends Step>(method: M, params: Methods[M]["params"]) => change((from) => played(from, method, params));

/** Changes the fight in a way that plays nothing. */
export const adjust = <M extends "undo" | "redo" | "cancel" | "arrange">(method: M, params: Omit<Methods[M]["params"], "state">) =>
  change(async (from) => ({ ...from, position: (await call(method, { ...params, state: from.position.state })) as Position }));

export async function setHabits(changed: Partial<typeof habits.value>) {
  if (isUnderWay.value) await adjust("arrange", changed);
  habits.value = { ...habits.value, ...changed };
}

const fingerprintOf = (position: Position | undefined) => (position?.state?.fight as { rules: { fingerprint: string } } | undefined)?.rules.fingerprint;

/** The rules on the bench are not those that this fight is played under. */
export const hasOtherRules = computed(
  () => isUnderWay.value && !!now.value && !opening.value.stale && fingerprintOf(now.value) !== fingerprintOf(opening.value.value?.game.position),
);

export const takeUpRules = () =>
  change(async (from) => {
    const position = await call("reload", { ...rulesOf(after.value), state: from.position.state });
    tell(["The fight goes on under the new rules.", ...position.dropped].join(" "));
    return { ...from, position };
  });

/** What the fight's own rules declare. */
export const fightRules = live({
  question: () => (view.value === "table" ? fingerprintOf(now.value) : undefined),
  answer: (_, { signal }) => call("describe", { state: present.value }, "typing", signal),
});

const opened = async (state: Position["state"], kept?: Kept): Promise<Game> => ({ position: await call("start", { state, stateless: true }), workings: [], kept });

/** Puts a saved fight on the table, beside its own encounter if that is here. */
async function goOnWith(found: Game) {
  const title = found.position.table?.title ?? "";
  const isHere = kinds.value.get(title) === "encounter" || catalog.value.value?.some(({ name, kind }) => name === title && kind === "encounter");
  batch(() => {
    if (isHere) chooseEncounter(title);
    seat(encounter.value, found);
    view.value = "table";
  });
  const { status, question } = found.position;
  if (status.round === 0 && !question) await step("advance", { follows: true });
}

export async function resume(name: string) {
  const { state, version } = await fights.read(name);
  await goOnWith(await opened(state, { name, version }));
}

/** Takes in a fight that was downloaded, or saved elsewhere. */
export async function resumeFrom(text: string) {
  await goOnWith(await opened(JSON.parse(text)));
  await change(async (same) => same);
}

export function restart() {
  const [key, old] = [encounter.value, game.value];
  batch(() => {
    seat(key, undefined);
    seed.value = randomSeed();
  });
  tell(old?.unsaved ? "The last fight was not saved." : "The last fight is under Past fights.", () => seat(key, old));
}

/** Keeps a fight at the table when its encounter is saved under another name. */
export function followEncounter(from: string, to: string) {
  games.value = { ...games.value, [to]: games.value[from], [from]: undefined };
  names.value = { ...names.value, [to]: names.value[from], [from]: undefined };
}

/** Reads the fight if the page has just opened, or if another tab or "clinch play" has taken it further. */
async function catchUp() {
  const key = encounter.value;
  const [name, held] = [names.value[key], games.value[key]];
  if (!name || held?.unsaved) return;
  try {
    const { state, version } = await fights.read(name);
    if (version !== held?.kept?.version) seat(key, await opened(state, { name, version }));
  } catch (error) {
    if (!held && error instanceof Failure && error.kind !== "offline") seat(key, undefined);
    throw error;
  }
}

effect(() => {
  if (view.value === "table" && encounter.value) untracked(() => void perform(catchUp));
});
addEventListener("focus", () => view.value === "table" && void perform(catchUp));
addEventListener("beforeunload", (event) => Object.values(games.value).some((held) => held?.unsaved) && event.preventDefault());
