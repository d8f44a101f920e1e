// What the browser remembers, for each folder apart: small settings in web storage, and anything larger in IndexedDB.
import { effect, signal } from "@preact/signals";
import type { Signal } from "@preact/signals";
import { createStore } from "idb-keyval";
import { listing } from "./folder";

export const prefix = `clinch:${listing.peek().folder}:`;

export const database = (name: string) => createStore(prefix + name, name);

/** A setting that outlasts a reload. If storage is full or turned off, it is merely forgotten. */
export function remembered<T>(key: string, initial: T, store: "localStorage" | "sessionStorage" = "localStorage"): Signal<T> {
  const quietly = <R>(use: (storage: Storage) => R) => {
    try {
      return use(window[store]);
    } catch {
      return undefined;
    }
  };
  const kept = signal<T>(quietly((storage) => JSON.parse(storage.getItem(prefix + key) ?? "")) ?? initial);
  effect(() => {
    const text = JSON.stringify(kept.value ?? null);
    quietly((storage) => storage.setItem(prefix + key, text));
  });
  return kept;
}
