// One figure without the house rule and with it.
import { marginOf, signed } from "../parts/words";
import { bestMethod, odds } from "../state/odds";
import { labels } from "../state/setup";

export interface Reading {
  value: number;
  /** At 95%, if the figure is sampled. */
  interval?: number[] | null;
}

export interface Pair {
  before?: Reading;
  after?: Reading;
}

export const kinds = ["before", "after"] as const;

/** How far a figure has moved. It is 0 if that is too little to show, or no more than sampling could explain. */
export function changeOf({ before, after }: Pair, scale: number): number {
  if (!before || !after) return 0;
  const asShown = ({ value }: Reading) => Number((value * scale).toFixed(1));
  return Math.abs(after.value - before.value) > Math.hypot(marginOf(before), marginOf(after)) ? asShown(after) - asShown(before) : 0;
}

/** The margins of learned play are bounds rather than noise, so they add up. They hold only for who wins. */
export function Change({ pair, scale = 100, isWin = false }: { pair: Pair; scale?: number; isWin?: boolean }) {
  const isLearned = bestMethod.value === "learned";
  const moved = changeOf(pair, scale);
  const change = isLearned && isWin && Math.abs(moved) <= scale * (marginOf(pair.before) + marginOf(pair.after)) ? 0 : moved;
  return <span class={change === 0 ? "change none" : "change"}>{change !== 0 && signed(change) + (isLearned && !isWin ? "?" : "")}</span>;
}

export const Bar = ({ kind, reading }: { kind: keyof Pair; reading: Reading | undefined }) => (
  <span class={`bar ${kind}`} aria-hidden="true">
    <span style={{ width: `${100 * (reading?.value ?? 0)}%` }} />
  </span>
);

export const Key = () => (
  <p class="key">
    <span class="before">{labels.value.before}</span>
    <span class="after">{labels.value.after}</span>
  </p>
);

/** Dims figures that no longer describe the rules in the editor. */
export const freshness = () => (odds.after.value.stale || odds.before.value.stale ? "stale" : "");
