// Files that the user picks or drops come into the folder together, as unsaved work.
import { batch } from "@preact/signals";
import { listOf } from "../parts/words";
import { isStatic } from "../service/call";
import { addSheet, isInCast } from "./cast";
import { edit, files, freeName, kindOf, namesake, open, put, refresh, textOf } from "./files";
import { textIn } from "./folder";
import type { Kind } from "./folder";
import { resumeFrom } from "./game";
import { ask, tell } from "./notice";
import { baseName } from "./paths";
import { moved } from "./rewrite";
import { chooseEncounter, chooseRules, view } from "./setup";

interface Brought {
  name: string;
  kind: Kind;
  text: string;
  /** Where it goes. */
  path: string;
}

/** Its text, naming the files that came with it by the places where they go. */
const placed = ({ name, path, text }: Brought, all: Brought[]) =>
  moved(text, name, path, (named) => all.find((other) => other.name.toLowerCase() === baseName(named).toLowerCase())?.path ?? named);

/** The folder's text under a name. It is null for a file that the page may not read, and so may not replace. */
const textAt = (path: string) => open(path).then(textOf, () => null);

/** Asks about the files whose names the folder has for other texts. It gives those to replace, or undefined if the user cancels. */
async function settleClashes(all: Brought[]): Promise<Brought[] | undefined> {
  const known = all.filter(({ path }) => namesake(path));
  const theirs = await Promise.all(known.map(({ path }) => textAt(path)));
  const clashes = known.filter((file, i) => theirs[i] !== placed(file, all));
  if (clashes.length === 0) return [];
  const given = await ask({
    title: `There is already a different ${listOf(clashes.map(({ path }) => path))}`,
    text: "Which should the workbench use? Nothing on disk changes until you save.",
    answers: ["Use the old", "Keep both", ...(theirs.includes(null) ? [] : ["Use the new" as const])],
  });
  if (given?.answer === "Keep both") for (const file of clashes) file.path = freeName(file.path);
  return given && (given.answer === "Use the new" ? clashes : []);
}

function place(file: Brought, text: string, replaces: boolean) {
  const isNew = !namesake(file.path);
  if (!isNew && !replaces) return;
  if (isStatic) put(file.path, { kind: file.kind, saved: { text, version: "" } }); // the user has it already
  else if (isNew) put(file.path, { kind: file.kind, draft: text });
  else edit(file.path, text);
}

export async function bringIn(picked: File[]) {
  const unknown = picked.find(({ name }) => !/\.(rules|ya?ml|json|gcs)$/i.test(name));
  if (unknown) throw new Error(`${unknown.name} is not a rules file (.rules), an encounter (.yaml), a character sheet (.gcs or .yaml) or a fight (.json).`);
  await refresh();
  const all = await Promise.all(
    picked.map(async (file): Promise<Brought> => {
      const [name, text] = [file.name, await textIn(file)];
      return { name, text, kind: kindOf(name, text), path: namesake(name) ?? name };
    }),
  );
  const fight = all.find(({ text }) => /^\s*\{\s*"clinchTable"/.test(text));
  if (fight) return resumeFrom(fight.text);
  const replacing = await settleClashes(all);
  if (!replacing) return;
  const old = files.value;
  const ofKind = (kind: Kind) => all.filter((file) => file.kind === kind);
  const [[encounter], [rules]] = [ofKind("encounter"), ofKind("rules")];
  batch(() => {
    for (const file of all) place(file, placed(file, all), replacing.includes(file));
    if (encounter) chooseEncounter(encounter.path);
  });
  tell(`Opened ${listOf(all.map(({ path }) => path))}.`);
  if (encounter) return;
  if (rules) await chooseRules(rules.path);
  for (const sheet of ofKind("sheet")) {
    view.value = "table";
    if (replacing.includes(sheet) && isInCast(sheet.path)) continue; // its combatant has the new values
    await addSheet(sheet.path).catch((error) => {
      put(sheet.path, old.get(sheet.path));
      tell(`${sheet.name} was left out.`);
      throw error;
    });
  }
}
