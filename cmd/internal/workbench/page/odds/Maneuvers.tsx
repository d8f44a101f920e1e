import { computed } from "@preact/signals";
import type { OddsManeuver } from "clinch";
import { Card } from "../parts/Card";
import { heading, marginOf, percent, points, words } from "../parts/words";
import { isBest } from "../state/best";
import { odds, unused } from "../state/odds";
import { Brief } from "./Basis";
import { Bar, Change, Key, changeOf, freshness, kinds } from "./Pair";
import type { Pair } from "./Pair";

/** Each maneuver that is tried, with or without the house rule. */
const maneuvers = computed(() => {
  const tried = (kind: keyof Pair) => odds[kind].value.value?.maneuvers?.filter((maneuver) => maneuver.tries > 0) ?? [];
  const namesIn = (...lists: ({ name: string }[] | undefined)[]) => [...new Set(lists.flatMap((list) => list?.map(({ name }) => name) ?? []))];
  const reading = (maneuver: OddsManeuver | undefined, name: string) => {
    const outcome = maneuver?.outcomes.find((outcome) => outcome.name === name);
    return maneuver && { value: outcome?.p ?? 0, interval: outcome?.interval };
  };
  return namesIn(tried("after"), tried("before")).map((name) => {
    const [before, after] = kinds.map((kind) => tried(kind).find((maneuver) => maneuver.name === name));
    const outcomes = namesIn(after?.outcomes, before?.outcomes)
      .map((outcome) => ({ name: outcome, before: reading(before, outcome), after: reading(after, outcome) }))
      .filter((outcome) => outcome.before?.value || outcome.after?.value);
    return { name, tries: after?.tries ?? 0, outcomes };
  });
});

/** Each maneuver has its own, since one that is seldom tried has a small sample. */
const widestMargin = (pairs: Pair[]) => Math.max(0, ...pairs.flatMap((pair) => kinds.map((kind) => marginOf(pair[kind]))));

const Outcome = ({ label, pair }: { label: string; pair: Pair }) => (
  <li class="outcome">
    <span>{label}</span>
    <span class="bars">
      <Bar kind="before" reading={pair.before} />
      <Bar kind="after" reading={pair.after} />
    </span>
    <data class="hint">{pair.before ? percent(pair.before.value) : "–"}</data>
    <data>{pair.after ? percent(pair.after.value) : "–"}</data>
    <Change pair={pair} />
  </li>
);

export const Maneuvers = () => (
  <Card title="How each maneuver turns out" class="maneuvers" aside={<Key />}>
    <div class={`columns ${freshness()}`}>
      {maneuvers.value.map(({ name, tries, outcomes }) => (
        <div key={name}>
          <h3>
            {heading(name)}
            <span class="hint">
              {tries > 0 && tries < 0.05 ? "rarely tried" : `${tries.toFixed(1)} tries a fight`}
              {widestMargin(outcomes) > 0 && ` · ±${points(widestMargin(outcomes))}`}
            </span>
          </h3>
          <ul>
            {outcomes.map((outcome) => (
              <Outcome label={words(outcome.name)} pair={outcome} />
            ))}
          </ul>
        </div>
      ))}
    </div>
    {odds.after.value.value && maneuvers.value.length === 0 && <p class="hint">Nobody tries a maneuver. Give the combatants tactics on the Table.</p>}
    <Brief />
  </Card>
);

/** The maneuvers that the house rule changes most, each by the outcome that moves furthest. */
export function Movers() {
  if (!odds.after.value.value) return null;
  const size = (pair: Pair) => Math.round(10 * Math.abs(changeOf(pair, 100)));
  const moved = maneuvers.value
    .flatMap(({ name, outcomes }) => outcomes.toSorted((a, b) => size(b) - size(a)).slice(0, 1).map((pair) => ({ maneuver: name, pair })))
    .filter(({ pair }) => size(pair) > 0)
    .sort((a, b) => size(b.pair) - size(a.pair))
    .slice(0, 4);
  const margin = widestMargin(moved.map(({ pair }) => pair));
  return (
    <Card title="What moves most" class="movers">
      <ul class={freshness()}>
        {moved.map(({ maneuver, pair }) => (
          <Outcome label={`${heading(maneuver)}: ${words(pair.name)}`} pair={pair} />
        ))}
      </ul>
      {moved.length > 0 ? (
        <Brief margin={margin > 0 ? `up to ${points(margin)}` : undefined} />
      ) : (
        <p class="hint">
          {unused.value.value?.length ? `None of the maneuvers that ${isBest.value ? "best play uses" : "these tactics try"} turns out differently.` : "No maneuver clearly turns out differently yet. Try a slider."}
        </p>
      )}
    </Card>
  );
}
