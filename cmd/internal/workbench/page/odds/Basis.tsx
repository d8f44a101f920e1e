// How figures were got, under whose play, and what they leave out.
import type { OddsBest, OddsPlayer, OddsResult, OddsSample, OddsUnused } from "clinch";
import { count, points, someOf, words } from "../parts/words";
import { isBest } from "../state/best";
import { bestMethod, odds, unused } from "../state/odds";
import { labels, omittedNames, scene } from "../state/setup";
import { freshness, kinds } from "./Pair";

/** Says one thing of the fight without the house rule and with it, only once if it is the same of both. */
export function ofBoth(say: (kind: "before" | "after") => string | undefined): string {
  const [before, after] = kinds.map(say);
  if (before === after) return before ?? "";
  return kinds.flatMap((kind) => (say(kind) ? `${labels.value[kind]}: ${say(kind)?.replace(/^./, (first) => first.toLowerCase())}` : [])).join(" ");
}

const ofBothResults = (say: (result: OddsResult) => string | undefined) => ofBoth((kind) => odds[kind].value.value && say(odds[kind].value.value));

export const methodOf = (sample: OddsSample | undefined, each = "") =>
  sample ? `Sampled from ${count(sample.fights, "fight")}${each}, give or take ${points(sample.margin)}.` : "Exact odds.";

export function playOf(players: OddsPlayer[] = []): string {
  const nameOf = ({ who }: OddsPlayer) => scene.value.value?.combatants.find(({ id }) => id === who)?.name ?? who;
  const tacticOf = ({ tactic, lines }: OddsPlayer) => (lines ? "own lines" : tactic ? words(tactic) : "none, so passing");
  const groups = [...new Set(players.map(tacticOf))].map((tactic) => `${someOf(players.filter((player) => tacticOf(player) === tactic).map(nameOf))} (${tactic})`);
  return groups.length > 0 ? `Tactics: ${groups.join("; ")}.` : "";
}

/** How best play was found. It follows another sentence. */
export function bestOf(best: OddsBest | undefined): string {
  if (!best) return "";
  const cut = best.bounded?.length ? ` Only some values of ${someOf(best.bounded.map(words))} were tried.` : "";
  if (best.method === "solved") return ` Best play is solved.${cut}`;
  return ` Best play is learned: a side was found to gain up to ${points(best.gap)} by changing its play, and the margin allows ${points(best.margin ?? 0)} for that.${cut}`;
}

export function Basis() {
  const answers = kinds.map((kind) => odds[kind].value);
  if (answers.some(({ stale }) => stale)) return <p class="hint method">Working out the odds…</p>;
  return (
    <p class="hint method">
      {answers.some(({ rough }) => rough) && "Refining… "}
      {ofBothResults(({ sample }) => methodOf(sample))} {ofBothResults(({ players }) => playOf(players))}
      {bestMethod.value && ` ${ofBothResults(({ best }) => bestOf(best).trim())}`}
    </p>
  );
}

function briefPlay(): string {
  if (!bestMethod.value) return "Everybody follows a tactic.";
  const doubt = bestMethod.value === "learned" ? " Other play that is as good might differ, so a change has a “?”." : "";
  return `${isBest.value ? "Everybody follows" : "Some follow"} best play, which is ${bestMethod.value}.${doubt}`;
}

/** Basis in a few words, for the other figures of the same odds. */
export const Brief = ({ margin }: { margin?: string }) => (
  <p class={`hint ${freshness()}`}>
    {ofBothResults(({ sample }) => (sample ? `Sampled${margin ? `, give or take ${margin}` : ""}.` : "Exact."))} {briefPlay()}
  </p>
);

function unusedNotes(all: OddsUnused[]) {
  const nameOf = ({ kind, name, maneuver, value }: OddsUnused) => {
    const own = words(value ? `${name} = ${value}` : name);
    return maneuver ? `${words(maneuver)} (${kind} ${own})` : kind === "choice" ? `the choice ${own}` : own;
  };
  const note = (ofKinds: string[], say: (names: string) => string) => {
    const names = all.filter(({ kind }) => ofKinds.includes(kind)).map(nameOf);
    return names.length > 0 && say(someOf(names));
  };
  return [
    note(["maneuver", "option", "choice"], (names) =>
      isBest.value
        ? `Best play made no use of ${names}.${bestMethod.value === "learned" ? " It is learned, and may have missed one." : ""}`
        : `No tactic ever tried ${names}, so the odds say nothing of that. Switch to best play, or give somebody a tactic that does.`,
    ),
    note(["stat"], (names) => `Nobody has a value of their own for ${names}. Set one at the Table.`),
    !isBest.value && note(["tactic"], (names) => `Nobody follows the tactic ${names}. Pick it on a sheet at the Table.`),
    note(["outcome", "rule"], (names) => `In this fight, ${names} never came into play.`),
  ];
}

export function Caveats() {
  const cutOff = ofBothResults(({ sample }) =>
    sample?.givenUp ? `A fight still going after ${count(sample.givenUp, "round")} is unfinished: it is nobody's win, and the mean length leaves it out.` : undefined,
  );
  const omitted = omittedNames.value.length > 0 && `${labels.value.before}, the rules have no ${someOf(omittedNames.value.map(words))}, so that is left out of the encounter.`;
  const warnings = odds.after.value.value?.warnings?.slice(0, 3).map(({ message }) => message) ?? [];
  const notes = [...unusedNotes(unused.value.error ? [] : (unused.value.value ?? [])), omitted, cutOff, ...warnings].filter(Boolean);
  return notes.length === 0 ? null : <div class={`caveats ${freshness()}`}>{notes.map((note) => <p>{note}</p>)}</div>;
}
