import type { OddsLength } from "clinch";
import { Card } from "../parts/Card";
import { marginOf } from "../parts/words";
import { odds } from "../state/odds";
import { Brief } from "./Basis";
import { Chart } from "./Chart";
import { Change, freshness } from "./Pair";

/** The round by which nearly all fights have ended. The long tail after it would squash the rest. */
function lastRound(length: OddsLength | undefined): number {
  const rounds = length?.rounds ?? [];
  let left = 0.97 * rounds.reduce((sum, p) => sum + p, 0);
  return rounds.findIndex((p) => (left -= p) <= 0);
}

export function Length() {
  const [before, after] = [odds.before.value.value?.length, odds.after.value.value?.length];
  if (!before && !after) return null;
  const xs = Array.from({ length: Math.max(lastRound(before), lastRound(after), 4) }, (_, i) => i + 1);
  const chances = (length: OddsLength | undefined) => xs.map((round) => length && { value: length.rounds[round] ?? 0 });
  const reading = (length: OddsLength | undefined) => length && { value: length.mean, interval: length.interval };
  const margin = Math.max(marginOf(reading(before)), marginOf(reading(after)));
  return (
    <Card title="How long it lasts" class="length">
      <p class={`mean ${freshness()}`}>
        <data>{after?.mean.toFixed(1) ?? "…"}</data> rounds on average{before && `, against ${before.mean.toFixed(1)}`}
        <Change pair={{ before: reading(before), after: reading(after) }} scale={1} />
      </p>
      <div class={`plot ${freshness()}`}>
        <Chart summary="The chance that the fight ends in each round" across="Round" xs={xs} before={chances(before)} after={chances(after)} isSpread />
      </div>
      <Brief margin={margin > 0 ? `${Math.max(0.1, margin).toFixed(1)} rounds in the mean` : undefined} />
    </Card>
  );
}
