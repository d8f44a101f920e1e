// Where fights are saved: with those of "clinch play" or, for the static site, in IndexedDB. The format is the same.
import type { Position } from "clinch";
import { get, getMany, keys, setMany } from "idb-keyval";
import { isStatic } from "../service/call";
import { request } from "../service/http";
import { Failure, resultOf } from "../service/transport";
import { database } from "./memory";

/** A fight's file, and what stands for its contents when it was last read or written. */
export interface Kept {
  name: string;
  version: string;
}

export interface Summary {
  name: string;
  title: string;
  round: number;
  over: boolean;
  combatants: string[];
  /** In milliseconds since 1970. */
  changed: number;
}

type Whole = Kept & Pick<Position, "state">;

export interface FightStore {
  /** The newest come first. */
  list(): Promise<Summary[]>;
  read(name: string): Promise<Whole>;
  /** It never overwrites a fight that has changed since `old`: it makes a new one, whose name differs. */
  write(position: Position, old: Kept | undefined): Promise<Kept>;
}

const onDisk: FightStore = {
  list: async () => resultOf<{ fights: Summary[] }>(await request("fights")).fights,
  read: async (name) => resultOf(await request(`fight?name=${encodeURIComponent(name)}`)),
  write: async ({ state }, old) => resultOf(await request("fight", { method: "PUT", body: JSON.stringify({ ...old, state }) })),
};

/** Each fight has two entries, so that listing them doesn't read them. */
function inBrowser(): FightStore {
  const store = database("fights");
  return {
    async list() {
      const summaries = (await keys<string>(store)).filter((key) => key.startsWith("summary:"));
      return (await getMany<Summary>(summaries, store)).filter((found) => !!found).sort((a, b) => b.changed - a.changed);
    },
    async read(name) {
      const whole = await get<Whole>(`whole:${name}`, store);
      if (!whole) throw new Failure({ kind: "missing", message: `This browser no longer has the fight ${name}.` });
      return whole;
    },
    async write({ state, status, table }, old) {
      const [title, version] = [table?.title ?? "", Math.random().toString(36).slice(2, 8)];
      const isOurs = old && (await get<Kept>(`summary:${old.name}`, store))?.version === old.version;
      const kept = { name: isOurs ? old.name : `${title.replace(/[^\p{L}\p{N}]+/gu, "-")}-${version}.json`, version };
      const summary = { ...kept, title, round: status.round, over: status.over, combatants: status.combatants.map(({ name }) => name), changed: Date.now() };
      await setMany([[`whole:${kept.name}`, { ...kept, state }], [`summary:${kept.name}`, summary]], store);
      return kept;
    },
  };
}

export const fights = isStatic ? inBrowser() : onDisk;
