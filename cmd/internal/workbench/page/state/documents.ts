// The rules and encounters that are open, and the unsaved work in them.
import { batch, effect, signal } from "@preact/signals";
import { isStatic } from "../service/call";
import { Failure } from "../service/transport";
import { list, listing, read, write } from "./folder";
import { revision } from "./live";
import { keysUnder, prefix, recall, remember } from "./memory";
import { complain } from "./notice";

export interface Doc {
  text: string;
  /** The text as it was opened or last saved. */
  original: string;
  /** Of the file that it was read from; empty if it has never been saved. */
  version: string;
}

export const isRules = (path: string) => /\.rules$/i.test(path);
export const isEdited = (doc: Doc) => doc.text !== doc.original;

// Each has a key of its own, so that two tabs can't drop each other's work.
const stored = "file:";
const recallAll = () => new Map(keysUnder(stored).flatMap((path) => [recall<Doc>(stored + path)].flatMap((doc) => (doc ? [[path, doc] as const] : []))));

export const documents = signal<ReadonlyMap<string, Doc>>(recallAll());

const unremembered = new Set<string>();

function place(path: string, doc: Doc | undefined) {
  const next = new Map(documents.peek());
  if (doc) next.set(path, doc);
  else next.delete(path);
  documents.value = next;
}

export function put(path: string, doc: Doc | undefined) {
  place(path, doc);
  if (remember(stored + path, doc) || !doc || !isEdited(doc)) unremembered.delete(path);
  else if (!unremembered.has(path)) {
    unremembered.add(path);
    complain("This browser has no room to keep unsaved work. Save it before you close the page.");
  }
}

export function edit(path: string, text: string) {
  const doc = documents.peek().get(path);
  if (doc && doc.text !== text) put(path, { ...doc, text });
}

export async function reload(path: string) {
  const { text, version } = await read(path);
  put(path, { text, original: text, version });
}

export const isTaken = (path: string) =>
  [...documents.peek().keys(), ...listing.peek().files.map((file) => file.path)].some((other) => other.toLowerCase() === path.toLowerCase());

/** Opens some text under the wanted name or one like it, and gives that name. */
export function draft(wanted: string, text: string, original = text): string {
  let path = wanted;
  for (let n = 2; isTaken(path); n++) {
    if (documents.peek().get(path)?.text === text) return path;
    path = wanted.replace(/(\.[^.]*)?$/, `-${n}$1`);
  }
  put(path, { text, original, version: "" });
  return path;
}

/** Saves a document, perhaps under another name. Typing that goes on meanwhile is kept as unsaved. */
export async function save(path: string, as = path, over?: string) {
  const doc = documents.peek().get(path);
  if (!doc) return;
  const saved = await write(as, { text: doc.text, version: over ?? (as === path ? doc.version : "") });
  put(as, { text: documents.peek().get(path)?.text ?? saved.text, original: saved.text, version: saved.version });
}

/** Catches up with the disk. A document with unsaved work is left alone, and saving it will then ask what to do. */
export async function refresh() {
  if (isStatic) return;
  const listed = await list();
  const updates = await Promise.all(
    [...documents.peek()].map(async ([path, doc]) => {
      if (isEdited(doc)) return undefined;
      try {
        const { text, version } = await read(path);
        return version === doc.version ? undefined : { path, doc, now: { text, original: text, version } };
      } catch (error) {
        const isGone = error instanceof Failure && error.kind === "missing" && doc.version !== "";
        return isGone ? { path, doc, now: undefined } : undefined;
      }
    }),
  );
  batch(() => {
    listing.value = listed;
    for (const update of updates) if (update && documents.peek().get(update.path) === update.doc) put(update.path, update.now);
  });
}

// Open documents are sent with each request, so only a change to the folder's other files needs announcing.
let lastSeen = new Map<string, number>();
effect(() => {
  const seen = new Map(listing.value.files.map((file) => [file.path, file.changed]));
  const differs = (path: string) => !documents.peek().has(path) && seen.get(path) !== lastSeen.get(path);
  if ([...seen.keys(), ...lastSeen.keys()].some(differs)) revision.value = String(performance.now());
  lastSeen = seen;
});

addEventListener("storage", ({ key }) => {
  const path = key?.startsWith(prefix + stored) && key.slice((prefix + stored).length);
  if (path) place(path, recall(stored + path));
});
addEventListener("beforeunload", (event) => unremembered.size > 0 && event.preventDefault());
