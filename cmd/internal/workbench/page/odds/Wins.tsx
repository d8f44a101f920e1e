import type { OddsResult } from "clinch";
import { Card, Trouble } from "../parts/Card";
import { percent, sideName, words } from "../parts/words";
import { Refining } from "../parts/Working";
import { isBest, stoppedEarly } from "../state/best";
import { bestMethod, odds } from "../state/odds";
import { base, labels, scene } from "../state/setup";
import { Basis, Caveats } from "./Basis";
import { Bar, Change, Key, freshness, kinds } from "./Pair";
import type { Pair, Reading } from "./Pair";

const otherEnds = { draw: "Nobody is left", stopped: "Stopped", endless: "It never ends", unfinished: "Unfinished" } as const;

function Side({ name, pair, how }: { name: string; pair: Pair; how?: string }) {
  return (
    <li class="side">
      <h3>{name}</h3>
      <Change pair={pair} isWin />
      {kinds.map((kind) => (
        <div class={`reading ${kind}`}>
          <span class="unseen">{labels.value[kind]}</span>
          <Bar kind={kind} reading={pair[kind]} />
          <data>{pair[kind] ? percent(pair[kind].value) : "…"}</data>
        </div>
      ))}
      {how && <p class="hint">{how}</p>}
    </li>
  );
}

const PlaySwitch = () => (
  <div class="row switch" role="group" aria-label="Whose play">
    {[false, true].map((best) => (
      <button class="tab" aria-pressed={isBest.value === best} onClick={() => (isBest.value = best)}>
        {best ? "Best play" : "The tactics"}
      </button>
    ))}
  </div>
);

/** With `detailed`, it also says how each side wins under the house rule. */
export function Wins({ detailed = false }) {
  const [before, after] = [odds.before.value, odds.after.value];
  const shown = after.value ?? before.value;
  const pairOf = (read: (result: OddsResult) => Reading): Pair => ({ before: before.value && read(before.value), after: after.value && read(after.value) });
  const how = (side: string) =>
    after.value?.endings
      .filter((ending) => ending.winner === side)
      .map((ending) => `Foe ${ending.by.map(words).join(" and ")}: ${percent(ending.p)}`)
      .join(" · ");
  const trouble = base.value.error ?? before.error ?? after.error;
  return (
    <Card title="Who wins" class="wins" aside={<Key />}>
      <PlaySwitch />
      <Trouble text={trouble === stoppedEarly ? trouble : trouble && `No odds until this is mended. ${trouble}`} />
      <ul class={freshness()}>
        {shown?.sides.map((side) => (
          <Side
            key={side}
            name={sideName(side, scene.value.value?.combatants)}
            pair={pairOf((result) => ({ value: result.wins[side] ?? 0, interval: result.intervals?.wins[side] }))}
            how={detailed ? how(side) : undefined}
          />
        ))}
        {(["draw", "stopped", "endless", "unfinished"] as const)
          .filter((end) => Math.max(before.value?.[end] ?? 0, after.value?.[end] ?? 0) >= 0.0005)
          .map((end) => (
            <Side key={end} name={otherEnds[end]} pair={pairOf((result) => ({ value: result[end], interval: result.intervals?.[end] }))} />
          ))}
      </ul>
      {!trouble && <Caveats />}
      {!trouble && <Basis />}
      {(isBest.value || bestMethod.value) && (!trouble || trouble === stoppedEarly) && <Refining answers={[before, after]} />}
    </Card>
  );
}
