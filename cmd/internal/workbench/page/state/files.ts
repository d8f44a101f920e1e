// The one model of the files, which every view reads. A file has a path, a saved text, and perhaps a draft.
import { batch, computed, effect, signal } from "@preact/signals";
import { del, entries, set } from "idb-keyval";
import { isStatic } from "../service/call";
import { Failure } from "../service/transport";
import { list, listing, read } from "./folder";
import type { Kind, Saved } from "./folder";
import { revision } from "./live";
import { database, prefix } from "./memory";
import { complain } from "./notice";

export interface File {
  /** It is settled when the file is opened, so that no mistake in a draft can change it. */
  kind: Kind;
  /** As it was last read from the folder or written to it. A new file has none. */
  saved?: Saved;
  /** What the page began a new file with, under a name of its own making. */
  template?: string;
  /** Unsaved work. */
  draft?: string;
}

export const originalOf = (file: File) => file.saved?.text ?? file.template ?? "";
export const textOf = (file: File) => file.draft ?? originalOf(file);

/** The server tells its files apart in the same way. */
export function kindOf(path: string, text: string): Kind {
  if (/\.rules$/i.test(path)) return "rules";
  return !/\.gcs$/i.test(path) && /(^|[{,])\s*["']?combatants["']?\s*:|^rules: +[^\s{#]/im.test(text) ? "encounter" : "sheet";
}

const store = database("files");
const otherTabs = new BroadcastChannel(prefix + "files");

/** The files that have been opened or begun. Requests carry them, and the service reads any others from the folder. */
export const files = signal<ReadonlyMap<string, File>>(new Map(await entries<string, File>(store).catch(() => [])));

export const unsaved = computed(() => [...files.value].flatMap(([path, file]) => (file.draft === undefined ? [] : [path])).sort());

/** The kind of every file, opened or not, by its path. */
export const kinds = computed(
  () => new Map([...listing.value.files.map(({ path, kind }) => [path, kind] as const), ...[...files.value].map(([path, { kind }]) => [path, kind] as const)]),
);

export const pathsOf = (kind: Kind) => [...kinds.value].flatMap(([path, other]) => (other === kind ? [path] : [])).sort();

/** The file that has this name in any letter case, since many disks don't tell those apart. */
export const namesake = (path: string) => [...kinds.peek().keys()].find((other) => other.toLowerCase() === path.toLowerCase());

export function freeName(wanted: string): string {
  let path = wanted;
  for (let n = 2; namesake(path); n++) path = wanted.replace(/(\.[^.]*)?$/, `-${n}$1`);
  return path;
}

function place(path: string, file: File | undefined) {
  const next = new Map(files.peek());
  if (file) next.set(path, file);
  else next.delete(path);
  files.value = next;
}

/** The drafts that are nowhere but in this page. */
const unkept = new Set<string>();

export function put(path: string, file: File | undefined) {
  place(path, file);
  otherTabs.postMessage({ path, file });
  (file ? set(path, file, store) : del(path, store)).then(
    () => unkept.delete(path),
    () => {
      if (file?.draft === undefined || unkept.has(path)) return;
      unkept.add(path);
      complain("This browser cannot keep unsaved work. Save it before you close the page.");
    },
  );
}

export function edit(path: string, text: string) {
  const file = files.peek().get(path);
  if (file && textOf(file) !== text) put(path, { ...file, draft: text === originalOf(file) ? undefined : text });
}

/** Begins a new file under the wanted name or one like it, and gives that name. */
export function begin(wanted: string, template: string): string {
  const [same] = [...files.peek()].find(([, file]) => file.template === template && file.draft === undefined) ?? [];
  const path = same ?? freeName(wanted);
  put(path, { kind: kindOf(path, template), template });
  return path;
}

/** Gives a file, reading it from the folder if it isn't open yet. */
export async function open(path: string): Promise<File> {
  const known = files.peek().get(path);
  if (known) return known;
  const file = { kind: kinds.peek().get(path) ?? "sheet", saved: await read(path) };
  if (!files.peek().has(path)) put(path, file);
  return files.peek().get(path) ?? file;
}

/** Catches up with the disk. A file with a draft is left alone, and saving it will then ask what to do. */
export async function refresh() {
  if (isStatic) return;
  const listed = await list();
  const reread = async (path: string, file: File): Promise<File | undefined> => {
    if (!file.saved || file.draft !== undefined) return file;
    try {
      const saved = await read(path);
      return saved.version === file.saved.version ? file : { kind: file.kind, saved };
    } catch (error) {
      return error instanceof Failure && error.kind === "offline" ? file : undefined;
    }
  };
  const updates = await Promise.all([...files.peek()].map(async ([path, was]) => ({ path, was, now: await reread(path, was) })));
  batch(() => {
    listing.value = listed;
    for (const { path, was, now } of updates) if (now !== was && files.peek().get(path) === was) put(path, now);
  });
}

// Open files are sent with each request, so only a change to the folder's other files needs announcing.
let lastSeen = new Map<string, number>();
effect(() => {
  const seen = new Map(listing.value.files.map((file) => [file.path, file.changed]));
  const differs = (path: string) => !files.peek().has(path) && seen.get(path) !== lastSeen.get(path);
  if ([...seen.keys(), ...lastSeen.keys()].some(differs)) revision.value = String(performance.now());
  lastSeen = seen;
});

otherTabs.onmessage = ({ data }) => place(data.path, data.file);
addEventListener("beforeunload", (event) => unkept.size > 0 && event.preventDefault());

// Earlier releases kept files in localStorage, and that may be the only copy of a draft.
try {
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(`${prefix}file:`))) {
    const [path, { text, original, version }] = [key.slice(`${prefix}file:`.length), JSON.parse(localStorage[key])];
    const origin = version ? { saved: { text: original, version } } : { template: original };
    put(path, { kind: kindOf(path, original || text), ...origin, draft: text === original ? undefined : text });
    localStorage.removeItem(key);
  }
} catch {
  // Storage is turned off, so nothing is in it.
}
