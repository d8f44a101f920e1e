// Changes that the page makes to the text of a file on the user's behalf. Each keeps the comments, and all that it isn't about.
import { Pair, Scalar, YAMLMap, isAlias, isMap, isNode, isScalar, isSeq, parseDocument, visit } from "yaml";
import type { Document } from "yaml";
import { isShipped, mentionOf, resolve } from "./paths";

/** Names match whatever their letter case, and a space or a hyphen matches an underscore. */
const fold = (name: unknown) => String(name).normalize().toLowerCase().replace(/[\s-]/g, "_");

const pairIn = (map: unknown, key: string) => (isMap(map) ? map.items.find((pair) => fold(pair.key) === fold(key)) : undefined);
const listOf = (node: unknown): unknown[] => (isSeq(node) ? node.items : [node]);

function setIn(map: YAMLMap, key: string, value: string) {
  const pair = pairIn(map, key);
  if (value === "") map.items = map.items.filter((other) => other !== pair);
  else if (isScalar(pair?.value)) pair.value.value = value;
  else if (pair) pair.value = new Scalar(value);
  else map.add(new Pair(new Scalar(key), new Scalar(value)));
}

/** Every scalar is read as text, so that a number is written back as it was spelled. */
const parse = (text: string): Document => parseDocument(text, { schema: /^\s*\{\s*"/.test(text) ? "core" : "failsafe" });

function rewrite(text: string, change: (doc: Document) => void): string {
  const doc = parse(text);
  if (doc.errors.length > 0) return text; // the service will say what is wrong with it
  const quoting = doc.schema.name === "core" ? ({ defaultKeyType: "QUOTE_DOUBLE", defaultStringType: "QUOTE_DOUBLE" } as const) : {};
  const layout = { ...quoting, indent: /^( +)[^\s#-]/m.exec(text)?.[1]?.length ?? 2, lineWidth: 0, flowCollectionPadding: false };
  const unchanged = doc.toString(layout);
  change(doc);
  const changed = doc.toString(layout);
  return changed === unchanged ? text : changed;
}

/** The combatants are a map by their IDs, or a list in which each has one. */
function combatantIn(doc: Document, who: string) {
  const all = pairIn(doc.contents, "combatants")?.value;
  const entries = isMap(all) || isSeq(all) ? (all.items as unknown[]) : [];
  const at = entries.findIndex((entry) => fold(entry instanceof Pair ? entry.key : pairIn(entry, "id")?.value) === fold(who));
  return { all, entries, at, entry: entries[at] };
}

/** A combatant's own keys. Those that it shares through an anchor are merged in, so that no other combatant changes. */
function keysOf(doc: Document, who: string): YAMLMap {
  const { entry } = combatantIn(doc, who);
  if (isMap(entry)) return entry;
  if (!(entry instanceof Pair)) throw new Error(`Cannot find ${who} under "combatants:". Make this change in the encounter's text.`);
  const old: unknown = entry.value;
  if (isMap(old) && !old.anchor) return old;
  const own = new YAMLMap();
  if (isMap(old) || isAlias(old)) own.add(new Pair(new Scalar("<<"), old));
  return (entry.value = own);
}

function sharedKeys(doc: Document): YAMLMap {
  const known = pairIn(doc.contents, "shared")?.value;
  const keys = isMap(known) ? known : new YAMLMap();
  if (keys !== known) doc.set("shared", keys);
  return keys;
}

/** Gives a value to a field, such as ST or DR[neck], of a combatant or else of the shared state. An empty value leaves it to its default. */
export const withValue = (text: string, who: string | undefined, field: string, value: string) =>
  rewrite(text, (doc) => {
    const keys = who === undefined ? sharedKeys(doc) : keysOf(doc, who);
    const [, name = field, member] = /^(.*)\[(.*)\]$/.exec(field) ?? [];
    const members = pairIn(keys, name)?.value;
    if (member && isMap(members) && !members.anchor) setIn(members, member, value);
    else setIn(keys, member && !pairIn(keys, field) ? `${name}.${member}` : field, value);
  });

export const withCombatant = (text: string, id: string, sheet: string) =>
  rewrite(text, (doc) => {
    const { all } = combatantIn(doc, id);
    if (isSeq(all)) all.add(doc.createNode({ id, sheet }));
    else if (isMap(all)) all.add(doc.createPair(id, { sheet }));
  });

function dropRelations(doc: Document, matches: (name: string, between: string[]) => boolean) {
  const pair = pairIn(doc.contents, "relations");
  const isMatch = (relation: unknown) => isMap(relation) && relation.items.some(({ key, value }) => isSeq(value) && matches(fold(key), value.items.map(fold)));
  if (isSeq(pair?.value)) pair.value.items = pair.value.items.filter((relation) => !isMatch(relation));
  else if (pair && isMatch(pair.value)) doc.delete(pair.key);
}

export const withoutCombatant = (text: string, who: string) =>
  rewrite(text, (doc) => {
    const { entries, at } = combatantIn(doc, who);
    if (at >= 0) entries.splice(at, 1);
    dropRelations(doc, (_, between) => between.includes(fold(who)));
  });

export const withoutRelation = (text: string, bond: { name: string; who: string; with: string; mutual?: boolean }) =>
  rewrite(text, (doc) => {
    const pair = String([bond.who, bond.with].map(fold));
    dropRelations(doc, (name, between) => name === fold(bond.name) && (String(between) === pair || (!!bond.mutual && String(between.toReversed()) === pair)));
  });

/** Gives a value to a stat of a pair, which an encounter lists among its relations. */
export const withPairValue = (text: string, pair: { name: string; who: string; with: string }, value: string) =>
  rewrite(withoutRelation(text, pair), (doc) => {
    if (value === "") return;
    const [old, entry] = [pairIn(doc.contents, "relations"), doc.createNode({ [pair.name]: [pair.who, pair.with], value }, { flow: true })];
    if (isSeq(old?.value)) old.value.add(entry);
    else doc.set(old?.key ?? "relations", doc.createNode([...(isMap(old?.value) ? [old.value] : []), entry]));
  });

/** Leaves out the values of some stats, and any use of some tactics. */
export function withoutNames(text: string, names: string[]): string {
  const folded = names.map(fold);
  if (!folded.some((name) => fold(text).includes(name))) return text;
  const isNamed = ({ key, value }: Pair) => folded.includes(fold(key) === "tactic" ? fold(value) : fold(key).replace(/[.[].*/, ""));
  return rewrite(text, (doc) => visit(doc, { Pair: (_, pair) => (isNamed(pair) ? visit.REMOVE : undefined) }));
}

const isRelative = (mention: string) => !isShipped(mention) && !/^([/\\]|\w:)/.test(mention);

/** The rules that an encounter names, as a request gives them. */
export const rulesNamedBy = (path: string, text: string) =>
  listOf(pairIn(parse(text).contents, "rules")?.value).flatMap((node) => {
    const mention = isScalar(node) ? String(node.value) : "";
    return mention === "" ? [] : [isRelative(mention) ? resolve(path, mention) : mention];
  });

/** Keeps the paths in a file leading to the same files when it moves, or when `placeOf` says that they have. */
export function moved(text: string, from: string, to: string, placeOf = (path: string) => path): string {
  const repoint = (mention: string) => {
    const target = placeOf(resolve(from, mention));
    return isRelative(mention) && resolve(to, mention) !== target ? mentionOf(to, target) : mention;
  };
  if (/\.gcs$/i.test(from)) return text;
  if (/\.rules$/i.test(from)) return text.replace(/^([ \t]*(?:extends|include)[ \t]+["“])([^"”\n]*)/gim, (_, start, mention) => start + repoint(mention));
  return rewrite(text, (doc) =>
    visit(doc, {
      Pair(_, { key, value }) {
        if (!isNode(value) || !["rules", "sheet"].includes(fold(key))) return;
        for (const node of listOf(value)) if (isScalar(node)) node.value = repoint(String(node.value));
      },
    }),
  );
}
