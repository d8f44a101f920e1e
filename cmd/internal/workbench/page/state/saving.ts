// Opening and saving, with the questions that they may have to ask.
import { batch, computed, signal } from "@preact/signals";
import { call, isStatic } from "../service/call";
import { Failure } from "../service/transport";
import { documents, draft, isEdited, isRules, put, refresh, reload, save } from "./documents";
import { read, textOf } from "./folder";
import { addSheet } from "./game";
import { tell } from "./notice";
import { chooseEncounter, chooseRules, encounter, rulesPath, view } from "./setup";

/** The editor shows the encounter, rather than the rules. */
export const wantsEncounter = signal(false);

/** The file in the editor. With no rules to show, that is the encounter, whose mistake is the likely cause. */
export const shownPath = computed(() => (wantsEncounter.value ? undefined : rulesPath.value) ?? encounter.value);

/** What saving is waiting to be told: a name for a new file, or what to do about one that has changed on disk. */
export const query = signal<{ path: string; asks: "name" | "conflict" } | undefined>(undefined);

const choose = (path: string) => (isRules(path) ? chooseRules(path) : chooseEncounter(path));

export async function saveAs(path: string, as: string, over?: string) {
  await save(path, as, over);
  query.value = undefined;
  if (as !== path) {
    await choose(as);
    await revert(path);
  }
  tell(`${isStatic ? "Downloaded" : "Saved"} ${as}`);
  await refresh();
}

export async function saveShown() {
  const path = shownPath.value;
  const doc = documents.value.get(path);
  if (!doc) return;
  if (!doc.version && !isStatic) return void (query.value = { path, asks: "name" });
  try {
    await saveAs(path, path);
  } catch (error) {
    if (!(error instanceof Failure && error.kind === "changed")) throw error;
    query.value = { path, asks: "conflict" };
  }
}

export const overwrite = async (path: string) => saveAs(path, path, (await read(path)).version);

/** Drops the unsaved work in a file. */
export async function revert(path: string) {
  if (documents.value.get(path)?.version && !isStatic) await reload(path);
  else put(path, undefined);
  query.value = undefined;
}

/** Opens a copy of a shipped house rule or encounter. */
export async function copyShipped(name: string, extension: string) {
  const { text } = await call("source", { name });
  await choose(draft(name.replace("/", "-") + extension, text));
}

/** A sheet's portrait would go with every request, and is never shown. */
function withoutPortrait(text: string): string {
  try {
    return JSON.stringify(JSON.parse(text), (key, value) => (key === "portrait" ? undefined : value));
  } catch {
    return text; // the service will say what is wrong with it
  }
}

/** Takes in files that were picked or dropped. Rules come first, since the others may name them. */
export async function openFiles(picked: File[]) {
  const loaded = await Promise.all(picked.map(async (file) => ({ name: file.name, text: await textOf(file) })));
  const unknown = loaded.find(({ name }) => !/\.(rules|ya?ml|json|gcs)$/i.test(name));
  if (unknown) throw new Error(`${unknown.name} is not a rules file (.rules), an encounter (.yaml) or a character sheet (.gcs or .yaml).`);
  const isEncounter = ({ name, text }: { name: string; text: string }) => !/\.(rules|gcs)$/i.test(name) && /(^|[{,])\s*["']?combatants["']?\s*:/im.test(text);
  const withEncounter = loaded.some(isEncounter);
  const opened: string[] = [];
  batch(() => {
    for (const file of loaded.filter((file) => withEncounter || isRules(file.name))) {
      const path = take(file.name, /\.gcs$/i.test(file.name) ? withoutPortrait(file.text) : file.text);
      if (withEncounter ? isEncounter(file) : isRules(path)) opened.push(path);
    }
  });
  if (opened[0]) return choose(opened[0]);
  view.value = "table";
  for (const { name, text } of loaded) await addSheet(name, /\.gcs$/i.test(name) ? withoutPortrait(text) : text);
}

/** On the static site a file takes the place of its older self, unless that has unsaved work. */
function take(name: string, text: string): string {
  const old = documents.value.get(name);
  if (!isStatic || (old && isEdited(old))) return draft(name, text, "");
  put(name, { text, original: text, version: "opened" });
  return name;
}
