// Which fight and which house rule are on the bench, as the service's requests need them.
import { batch, computed, effect, untracked } from "@preact/signals";
import type { InspectDescription } from "clinch";
import { call } from "../service/call";
import { begin, files, kinds, open, originalOf, pathsOf, put, textOf } from "./files";
import type { File } from "./files";
import { listing } from "./folder";
import { live } from "./live";
import { remembered } from "./memory";
import { attempt } from "./notice";
import { baseName, isShipped, stemOf } from "./paths";
import { rulesNamedBy, withoutNames } from "./rewrite";

export type View = "rules" | "odds" | "balance" | "table" | "handout";

export const view = remembered<View>("view", "rules");

export const catalog = live({ question: () => ({}), answer: async () => (await call("catalog", {})).shipped });

const chosenEncounter = remembered<string | undefined>("encounter", undefined);

/** A shipped name, or a path. */
export const encounter = computed(() => {
  const chosen = chosenEncounter.value;
  return chosen && (isShipped(chosen) || kinds.value.has(chosen)) ? chosen : (pathsOf("encounter")[0] ?? "gurps/duel");
});

export const chooseEncounter = (name: string) => void (chosenEncounter.value = name);

effect(() => {
  if (!isShipped(encounter.value) && !files.value.has(encounter.value)) untracked(() => void attempt(() => open(encounter.value)));
});

type Texts = Record<string, string>;

const ruleTexts = (pick: (file: File, path: string) => string | undefined): Texts =>
  Object.fromEntries([...files.value].flatMap(([path, file]) => [file.kind === "rules" ? pick(file, path) : undefined].flatMap((text) => (text === undefined ? [] : [[path, text]]))));

const savedText = (file: File) => originalOf(file) || textOf(file);

const slimmed = new WeakMap<File, string>();

/** A sheet's portrait would go with every request, and is never shown. */
function withoutPortrait(file: File): string {
  if (!slimmed.has(file)) slimmed.set(file, textOf(file).replace(/("portrait"\s*:\s*")[^"]*/, "$1"));
  return slimmed.get(file) ?? "";
}

/** The text of an encounter or a sheet, with those of the open sheets that it names. */
export function withSheets(path: string, text = files.value.has(path) ? withoutPortrait(files.value.get(path)!) : undefined, found: Texts = {}): Texts {
  if (text === undefined) return found;
  found[path] = text;
  for (const [other, file] of files.value) {
    if (file.kind === "sheet" && !(other in found) && text.includes(baseName(other))) withSheets(other, undefined, found);
  }
  return found;
}

/** The rules files as they are being edited. */
export const rulesTexts = computed(() => ruleTexts(textOf));

/** The rules that the encounter itself names. Only that line of it is read, so that a mistake elsewhere leaves the bench as it is. */
export const base = live({
  subject: () => encounter.value,
  question() {
    const [path, file] = [encounter.value, files.value.get(encounter.value)];
    if (!file && !isShipped(path)) return undefined;
    const rules = file ? rulesNamedBy(path, textOf(file)) : [];
    return rules.length > 0 ? { rules, files: ruleTexts(savedText) } : { encounter: path, files: withSheets(path) };
  },
  answer: (params, { signal }) => call("base", params, "typing", signal),
});

const baseRules = computed(() => JSON.stringify(base.value.value?.rules ?? []));
const chosenRules = remembered<Record<string, string | undefined>>("rules", {});

/** The rules file that is being edited. Each base has its own. */
export const rulesPath = computed(() => {
  const path = chosenRules.value[baseRules.value];
  return path !== undefined && files.value.has(path) ? path : undefined;
});

/** The encounter already loads that file, so it is compared with itself as it was saved. */
export const isEditingBase = computed(() => base.value.value?.files.includes(rulesPath.value ?? "") ?? false);

export const labels = computed(() => (isEditingBase.value ? { before: "As saved", after: "As edited" } : { before: "As written", after: "House rule" }));

export async function chooseRules(path: string) {
  const [key, left] = [baseRules.peek(), rulesPath.peek()];
  if (!files.peek().has(path)) await open(path);
  const untouched = files.peek().get(left ?? "");
  batch(() => {
    chosenRules.value = { ...chosenRules.value, [key]: path };
    if (left && left !== path && untouched && !untouched.saved && untouched.draft === undefined) put(left, undefined);
  });
}

export function startHouseRule() {
  const bases: string[] = JSON.parse(baseRules.peek());
  const lines = bases.map((name) => `extends ${JSON.stringify(isShipped(name) ? name : `./${name}`)}\n`);
  return chooseRules(begin(`our-${stemOf(bases[0] ?? "")}.rules`, `# What our table does differently.\nruleset "Our house rules"\n${lines.join("")}`));
}

/** The user's newest rules file that an encounter can be played under, other than those that it loads itself. */
async function houseRuleFor(name: string, loaded: string[]) {
  const mostTried = 20;
  const changed = (path: string) => listing.peek().files.find((file) => file.path === path)?.changed ?? Date.now();
  const own = pathsOf("rules").filter((path) => !loaded.includes(path) && files.peek().get(path)?.template === undefined);
  for (const path of own.sort((a, b) => changed(b) - changed(a)).slice(0, mostTried)) {
    if ((await call("check", { encounter: name, rules: path, files: { ...rulesTexts.peek(), ...withSheets(name) } })).ok) return path;
  }
  return undefined;
}

/** On a first visit to a folder without encounters, picks the shipped duel that its rules are written for. */
export async function chooseFirstEncounter() {
  if (chosenEncounter.peek() || pathsOf("encounter").length > 0 || pathsOf("rules").length === 0) return;
  for (const { name } of (await call("catalog", {})).shipped.filter(({ name }) => name.endsWith("/duel"))) {
    if (await houseRuleFor(name, [])) return chooseEncounter(name);
  }
}

effect(() => {
  const { value, stale } = base.value;
  if (!value || stale || rulesPath.value !== undefined) return;
  const choose = async () => {
    const path = await houseRuleFor(encounter.value, value.files);
    if (base.value.value === value && rulesPath.value === undefined) await (path ? chooseRules(path) : startHouseRule());
  };
  untracked(() => void attempt(choose));
});

/** Some rules to stack on the encounter's own, and the texts of the rules files. */
interface Stack {
  rules: string[];
  files: Texts;
}

export interface Situation extends Stack {
  encounter: string;
}

/** It leaves out what it doesn't load, so that typing there starts no new work. */
const stackBefore = computed((): Stack | undefined => {
  const loaded = base.value.value?.files;
  const pick = (file: File, path: string) => (!loaded?.includes(path) ? undefined : path === rulesPath.value ? savedText(file) : textOf(file));
  return loaded && rulesPath.value ? { rules: [], files: ruleTexts(pick) } : undefined;
});

const stackAfter = computed((): Stack | undefined =>
  base.value.value && rulesPath.value ? { rules: isEditingBase.value ? [] : [rulesPath.value], files: rulesTexts.value } : undefined,
);

/** The whole rules of a situation, without its combatants. */
export const rulesOf = (given: Stack | undefined) =>
  given && {
    rules: [...(base.value.value?.rules ?? []), ...given.rules],
    files: Object.fromEntries(Object.entries(given.files).filter(([path]) => kinds.value.get(path) === "rules")),
  };

/** Milliseconds for which the processor is left to error marks and the first estimate. */
const afterMarks = 150;

const described = (given: { value: Stack | undefined }, subject: () => string) =>
  live({
    subject,
    question: () => rulesOf(given.value),
    async answer(params, { signal, pause }) {
      await pause(afterMarks);
      return call("describe", params, "typing", signal);
    },
  });

export const rulesBefore = described(stackBefore, () => baseRules.value);
export const rulesAfter = described(stackAfter, () => baseRules.value + rulesPath.value);

const sheetNamesIn = ({ stats, state, shared, tactics }: InspectDescription) => [...stats, ...state, ...shared, ...tactics].map(({ name }) => name);

/** The stats, state and tactics that only the house rule has. */
export const addedNames = computed(() => {
  const [usual, ours] = [rulesBefore.value.value, rulesAfter.value.value];
  const known = usual && sheetNamesIn(usual);
  return known && ours ? sheetNamesIn(ours).filter((name) => !known.includes(name)) : [];
});

const castWithout = (names: string[]): Texts =>
  Object.fromEntries(Object.entries(withSheets(encounter.value)).map(([path, text]) => [path, /\.gcs$/i.test(path) ? text : withoutNames(text, names)]));

/** Those of the added names that the encounter uses. */
export const omittedNames = computed(() => addedNames.value.filter((name) => JSON.stringify(castWithout([name])) !== JSON.stringify(castWithout([]))));

/** The fight without the house rule, and so without what the encounter says of the added names. */
export const before = computed((): Situation | undefined => {
  const stack = stackBefore.value;
  return stack && { encounter: encounter.value, rules: stack.rules, files: { ...stack.files, ...castWithout(addedNames.value) } };
});

/** The fight with the house rule. */
export const after = computed((): Situation | undefined => {
  const [stack, path] = [stackAfter.value, encounter.value];
  return stack && { encounter: path, rules: stack.rules, files: { ...stack.files, ...withSheets(path) } };
});

export const scene = live({
  subject: () => encounter.value,
  question: () => after.value,
  async answer(params, { signal, pause }) {
    await pause(afterMarks);
    return call("scene", params, "typing", signal);
  },
});
