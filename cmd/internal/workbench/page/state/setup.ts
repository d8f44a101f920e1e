// Which fight and which house rule are on the bench, as the service's requests need them.
import { batch, computed, effect, untracked } from "@preact/signals";
import type { Edit } from "clinch";
import { call } from "../service/call";
import { documents, draft, isEdited, isRules, put, reload } from "./documents";
import { listing } from "./folder";
import { live } from "./live";
import { remembered } from "./memory";
import { attempt } from "./notice";

export type View = "rules" | "odds" | "table" | "handout";

export const view = remembered<View>("view", "rules", "sessionStorage");

export const catalog = live({ question: () => ({}), answer: async () => (await call("catalog", {})).shipped });

/** The paths of the user's own rules and encounters. */
export const ownFiles = computed(() =>
  [...new Set([...listing.value.files.flatMap((file) => (file.editable ? [file.path] : [])), ...documents.value.keys()])].sort(),
);

export const showcase = "gurps/duel";

/** A shipped name, or a path. */
export const encounter = remembered("encounter", ownFiles.peek().find((path) => !isRules(path)) ?? showcase);

/** What the Table has changed about an encounter's combatants, before their fight began. */
export interface Cast {
  /** An edit that needs a house rule, such as one of a stat that it adds, names that file. */
  edits: (Edit & { needs?: string })[];
  sheets: Record<string, string>;
}

const casts = remembered<Record<string, Cast | undefined>>("casts", {});
export const cast = computed(() => casts.value[encounter.value] ?? { edits: [], sheets: {} });
export const recast = (next: Cast | undefined) => void (casts.value = { ...casts.value, [encounter.value]: next });

const texts = (pick: (path: string, doc: { text: string; original: string }) => string | undefined) =>
  Object.fromEntries([...documents.value].flatMap(([path, doc]) => [pick(path, doc)].flatMap((text) => (text === undefined ? [] : [[path, text]]))));

/** Every open file as it is being edited. */
export const files = computed(() => texts((_, doc) => doc.text));

const ofEncounter = () => encounter.value;

/** The rules that the encounter itself names. */
export const base = live({
  subject: ofEncounter,
  question: () => ({ encounter: encounter.value, files: texts((path, doc) => (isRules(path) && doc.original) || doc.text) }),
  answer: (params, { signal }) => call("base", params, "typing", signal),
});

const baseRules = computed(() => JSON.stringify(base.value.value?.rules ?? []));
const chosenRules = remembered<Record<string, string | undefined>>("rules", {});

/** The rules file that is being edited. Each base has its own. */
export const rulesPath = computed(() => {
  const path = chosenRules.value[baseRules.value];
  return path !== undefined && documents.value.has(path) ? path : undefined;
});

/** The encounter already loads that file, so it is compared with itself as it was saved. */
export const isEditingBase = computed(() => base.value.value?.files.includes(rulesPath.value ?? "") ?? false);

export const labels = computed(() => (isEditingBase.value ? { before: "As saved", after: "As edited" } : { before: "As written", after: "House rule" }));

export async function chooseRules(path: string) {
  if (!documents.peek().has(path)) await reload(path);
  const left = rulesPath.peek();
  const doc = documents.peek().get(left ?? "");
  batch(() => {
    chosenRules.value = { ...chosenRules.value, [baseRules.value]: path };
    if (left && left !== path && doc && !doc.version && !isEdited(doc)) put(left, undefined);
  });
}

export async function chooseEncounter(name: string) {
  if (ownFiles.peek().includes(name) && !documents.peek().has(name)) await reload(name);
  encounter.value = name;
}

export function startHouseRule() {
  const bases: string[] = JSON.parse(baseRules.peek());
  const lines = bases.map((name) => `extends ${JSON.stringify(name.includes(".") ? `./${name}` : name)}\n`);
  const text = `# What our table does differently.\nruleset "Our house rules"\n${lines.join("")}`;
  const stem = bases[0]?.replace(/^.*\/|\.rules$/gi, "");
  return chooseRules(draft(`our-${stem}.rules`, text));
}

effect(() => {
  if (base.value.value && rulesPath.value === undefined) untracked(() => void attempt(startHouseRule));
});

function situation(rules: string[], sent: Record<string, string>) {
  const { sheets } = cast.value;
  const edits = cast.value.edits.flatMap(({ needs, ...edit }): Edit[] => (!needs || rules.includes(needs) ? [edit] : []));
  return { encounter: encounter.value, rules, edits, sheets: Object.keys(sheets), files: { ...sent, ...sheets } };
}

export type Situation = ReturnType<typeof situation>;

/** The fight without the house rule. It leaves out what it doesn't load, so that typing there doesn't start it again. */
export const before = computed(() => {
  const loaded = base.value.value?.files;
  if (!loaded || !rulesPath.value) return undefined;
  const pick = (path: string, doc: { text: string; original: string }) =>
    isRules(path) && !loaded.includes(path) ? undefined : (path === rulesPath.value && doc.original) || doc.text;
  return situation([], texts(pick));
});

/** The fight with the house rule. */
export const after = computed(() => {
  const path = rulesPath.value;
  return base.value.value && path ? situation(isEditingBase.value ? [] : [path], files.value) : undefined;
});

/** The rules of a situation, without its combatants. */
export const rulesOf = (given: Situation | undefined) =>
  given && { rules: [...(base.value.value?.rules ?? []), ...given.rules], files: given.files };

/** Milliseconds for which the processor is left to error marks and the first estimate. */
const afterMarks = 150;

const described = (given: { value: Situation | undefined }) =>
  live({
    subject: () => baseRules.value,
    question: () => rulesOf(given.value),
    async answer(params, { signal, pause }) {
      await pause(afterMarks);
      return call("describe", params, "typing", signal);
    },
  });

export const rulesBefore = described(before);
export const rulesAfter = described(after);

export const scene = live({
  subject: ofEncounter,
  question: () => after.value,
  async answer(params, { signal, pause }) {
    await pause(afterMarks);
    return call("scene", params, "typing", signal);
  },
});
