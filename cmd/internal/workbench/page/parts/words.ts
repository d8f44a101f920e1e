/** A name from the rules as it reads in a sentence: size_bonus is "size bonus". */
export const words = (name: string) => name.replaceAll("_", " ");

export const heading = (name: string) => words(name).replace(/^./u, (first) => first.toUpperCase());

/** What is merely unlikely never reads as impossible, nor likely as certain. */
export function percent(p: number, places = 1): string {
  const least = 10 ** -places;
  const shown = 100 * p;
  if (p > 1e-12 && shown < least) return `<${least.toFixed(places)}%`;
  if (p < 1 - 1e-12 && shown > 100 - least) return `>${(100 - least).toFixed(places)}%`;
  return `${shown.toFixed(places)}%`;
}

export const signed = (n: number) => (n < 0 ? "−" : "+") + Math.abs(n).toFixed(1);

export const listOf = (items: string[]) => new Intl.ListFormat("en").format(items);

/** Lists the first few of many. */
export const someOf = (items: string[], most = 5) => listOf(items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} others`] : items);

/** A margin or a change in a chance, in percentage points. It is never rounded down to none. */
export const points = (margin: number) => `${Math.max(0.1, 100 * margin).toFixed(1)} points`;

/** How far a figure's 95% interval reaches on its wider side. An exact figure has none. */
export function marginOf(reading: { value: number; interval?: number[] | null } | undefined): number {
  return Math.max(0, ...(reading?.interval ?? []).map((end) => Math.abs(end - (reading?.value ?? end))));
}

export const count = (n: number, noun: string) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** A side of one goes by its combatant's name. */
export const sideName = (side: string, combatants: { id: string; name: string; side: string }[] = []) =>
  combatants.find((combatant) => combatant.id === side && combatant.side === side)?.name ?? side;
