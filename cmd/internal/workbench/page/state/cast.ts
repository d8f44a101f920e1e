// Changes at the Table to who is in the fight. Before the first move each is an edit of the encounter; after it, a step of the fight.
import { batch } from "@preact/signals";
import type { Bond, PairStat } from "clinch";
import { call } from "../service/call";
import { edit, files, textOf } from "./files";
import { editsShown, isUnderWay, step, upToDate } from "./game";
import { tell } from "./notice";
import { baseName, isShipped, mentionOf, stemOf } from "./paths";
import { withCombatant, withPairValue, withValue, withoutCombatant, withoutRelation } from "./rewrite";
import { copyOf } from "./saving";
import { after, chooseEncounter, encounter, withSheets } from "./setup";

/** Keeps a change only if the encounter still loads. A shipped encounter is copied first. */
async function editEncounter(change: (text: string, path: string) => string) {
  const name = encounter.value;
  const file = files.value.get(name);
  const tried = isShipped(name) ? "encounter.yaml" : name;
  const text = change(file ? textOf(file) : (await call("source", { name })).text, tried);
  await call("scene", { ...after.value, encounter: tried, files: { ...after.value?.files, ...withSheets(tried, text) } });
  const path = isShipped(name) ? await copyOf(name, ".yaml") : name;
  batch(() => {
    edit(path, text);
    chooseEncounter(path);
  });
  if (path !== name) tell(`${name} is an example, so the change is in a copy: ${path}.`);
  await editsShown(); // or the field would show its old value meanwhile
}

/** Without a combatant, it sets shared state. */
export const setField = (who: string | undefined, field: string, value: string) =>
  isUnderWay.value ? step("set", { who, field, value }) : editEncounter((text) => withValue(text, who, field, value));

export const setPair = (pair: Omit<PairStat, "value">, value: string) =>
  isUnderWay.value ? step("set", { who: pair.who, with: pair.with, field: pair.name, value }) : editEncounter((text) => withPairValue(text, pair, value));

export const remove = (who: string) => (isUnderWay.value ? step("remove", { who }) : editEncounter((text) => withoutCombatant(text, who)));

export const unrelate = (bond: Bond) =>
  isUnderWay.value ? step("unrelate", { relation: bond.name, who: bond.who, with: bond.with }) : editEncounter((text) => withoutRelation(text, bond));

/** The fight has not begun, and its encounter uses this sheet. */
export const isInCast = (sheet: string) => !isUnderWay.value && Object.values(withSheets(encounter.value)).some((text) => text.includes(baseName(sheet)));

/** Adds a combatant, whose ID is the sheet's name, numbered if that is taken. */
export async function addSheet(sheet: string) {
  const taken = (await upToDate()).position.status.combatants.map(({ id }) => id.toLowerCase());
  const stem = stemOf(sheet).replace(/[^\p{L}\p{N}]+/gu, "_");
  let who = stem;
  for (let n = 2; taken.includes(who.toLowerCase()); n++) who = `${stem}_${n}`;
  if (isUnderWay.value) await step("add", { who, sheet: { sheet }, files: withSheets(sheet) });
  else await editEncounter((text, path) => withCombatant(text, who, mentionOf(path, sheet)));
}
