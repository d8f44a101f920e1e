// Saving and discarding, with the questions that they may have to ask.
import { batch, computed, signal } from "@preact/signals";
import { listOf } from "../parts/words";
import { call, isStatic } from "../service/call";
import { Failure } from "../service/transport";
import { begin, files, namesake, put, refresh, textOf, unsaved } from "./files";
import type { File } from "./files";
import { listing, read, write } from "./folder";
import { followEncounter } from "./game";
import { messageOf } from "./live";
import { ask, tell } from "./notice";
import { extensionOf } from "./paths";
import { moved } from "./rewrite";
import { chooseEncounter, chooseRules, encounter, isEditingBase, rulesPath } from "./setup";

/** The editor shows the encounter, rather than the rules. */
export const wantsEncounter = signal(false);

/** The file in the editor. With no rules to show, that is the encounter, whose mistake is the likely cause. */
export const shownPath = computed(() => (wantsEncounter.value ? undefined : rulesPath.value) ?? encounter.value);

const isConflict = (error: unknown) => error instanceof Failure && error.kind === "changed";

/** Writes a file over a version of itself, or under a new name. Typing that goes on meanwhile is kept as a draft. */
async function store(path: string, file: File, as: string, version: string) {
  const saved = await write(as, { text: moved(textOf(file), path, as), version });
  const typed = moved(textOf(files.peek().get(path) ?? file), path, as);
  batch(() => {
    put(as, { kind: file.kind, saved, draft: typed === saved.text ? undefined : typed });
    if (as === path) return;
    if (file.kind === "encounter") followEncounter(path, as);
    if (path === encounter.value) chooseEncounter(as);
    else if (path === rulesPath.value && !isEditingBase.value) void chooseRules(as);
    put(path, file.saved && { kind: file.kind, saved: file.saved });
  });
  return as;
}

/** Gives the name that the file was saved under, unless the user gave up. */
async function storeUnderNewName(path: string, file: File): Promise<string | undefined> {
  const extension = extensionOf(path);
  const text = isStatic ? "It goes in your downloads." : `It goes in ${listing.value.folder}.`;
  for (let name = path, trouble: string | undefined; ; ) {
    const given = await ask({ title: `Save the ${file.kind} as`, text, name, trouble, answers: ["Save"] });
    if (!given) return undefined;
    name = given.name.trim().replaceAll("\\", "/").replace(/^\.\//, "");
    if (!name.toLowerCase().endsWith(extension.toLowerCase())) name += extension;
    trouble = `There is already a file called ${name}. Choose another name.`;
    if (namesake(name) && (name !== path || file.saved)) continue;
    try {
      return await store(path, file, name, "");
    } catch (error) {
      if (!isConflict(error)) trouble = messageOf(error);
    }
  }
}

async function settleConflict(path: string, file: File) {
  const given = await ask({
    title: `${path} has changed on disk`,
    text: "Something else has saved this file since you opened it here. Nothing has been overwritten.",
    answers: ["Discard mine", "Overwrite it", "Keep both…"],
  });
  if (given?.answer === "Overwrite it") return store(path, file, path, (await read(path)).version);
  if (given?.answer === "Keep both…") return storeUnderNewName(path, file);
  if (given) put(path, { kind: file.kind, saved: await read(path) });
  return undefined;
}

async function save(path: string, file: File) {
  if (file.template !== undefined && !isStatic) return storeUnderNewName(path, file);
  try {
    return await store(path, file, path, file.saved?.version ?? "");
  } catch (error) {
    if (isConflict(error)) return settleConflict(path, file);
    throw error;
  }
}

/** Saves some files, and says which were written and which were not, even if one fails. */
async function saveEach(paths: string[], saveOne: typeof save) {
  const written: string[] = [];
  try {
    for (const path of paths) {
      const file = files.value.get(path);
      const name = file && (await saveOne(path, file));
      if (name) written.push(name);
    }
  } finally {
    const left = unsaved.value.filter((path) => paths.includes(path) && !written.includes(path));
    const said = [written.length > 0 && `${isStatic ? "Downloaded" : "Saved"} ${listOf(written)}.`, left.length > 0 && `Not saved: ${listOf(left)}.`];
    if (said.some(Boolean)) tell(said.filter(Boolean).join(" "));
  }
  await refresh();
}

/** Saves all unsaved work. With none, the house rule is still worth writing if it is new, or if it goes to the downloads. */
export async function saveAll() {
  const path = rulesPath.value;
  if (unsaved.value.length > 0) return saveEach(unsaved.value, save);
  if (path && (isStatic || !files.value.get(path)?.saved)) return saveEach([path], save);
  tell("Everything is saved already.");
}

export const saveAs = (path: string) => saveEach([path], storeUnderNewName);

/** Drops a file's draft, and with it a file that was never saved. On the static site it also drops a file without a draft. */
export async function discard(path: string) {
  const file = files.value.get(path);
  if (!file) return;
  const wasChosen = { encounter: path === encounter.value, rules: path === rulesPath.value };
  const kept = file.draft !== undefined && file.saved;
  put(path, kept ? { kind: file.kind, saved: kept } : undefined);
  tell(kept ? `Discarded your changes to ${path}.` : `Discarded ${path}.`, () =>
    batch(() => {
      put(path, file);
      if (wasChosen.encounter) chooseEncounter(path);
      if (wasChosen.rules) void chooseRules(path);
    }),
  );
  await refresh();
}

/** Begins a copy of a shipped house rule or encounter, and gives its path. */
export const copyOf = async (name: string, extension: string) => begin(name.replace("/", "-") + extension, (await call("source", { name })).text);
