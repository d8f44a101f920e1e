// What the browser remembers across a reload, for each folder apart.
import { effect, signal } from "@preact/signals";
import type { Signal } from "@preact/signals";
import { listing } from "./folder";

export const prefix = `clinch:${listing.peek().folder}:`;

type Store = "localStorage" | "sessionStorage";

export function recall<T>(key: string, store: Store = "localStorage"): T | undefined {
  try {
    return JSON.parse(window[store].getItem(prefix + key) ?? "");
  } catch {
    return undefined;
  }
}

/** Reports whether it could: a browser's storage may be full, or turned off. */
export function remember(key: string, value: unknown, store: Store = "localStorage"): boolean {
  try {
    if (value === undefined) window[store].removeItem(prefix + key);
    else window[store].setItem(prefix + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function keysUnder(start: string): string[] {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(prefix + start) ? [key.slice((prefix + start).length)] : []));
  } catch {
    return [];
  }
}

export function remembered<T>(key: string, initial: T, store?: Store): Signal<T> {
  const kept = signal(recall<T>(key, store) ?? initial);
  effect(() => void (remember(key, kept.value, store) || remember(key, undefined, store)));
  return kept;
}
