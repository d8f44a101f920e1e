import type { OddsSweep } from "clinch";
import { Card, Trouble } from "../parts/Card";
import { Input } from "../parts/Input";
import { sideName, words } from "../parts/words";
import { axes, axis, chosenAxis, curves } from "../state/odds";
import type { Axis } from "../state/odds";
import { encounter, scene } from "../state/setup";
import { Chart } from "./Chart";
import { Key } from "./Pair";

const choose = (chosen: Axis | undefined) => void (chosenAxis.value = chosen && { ...chosen, encounter: encounter.value });

/** A combatant's chance of winning, as one of his stats goes up. */
export function Curve() {
  const shown = axis.value;
  const combatants = scene.value.value?.combatants ?? [];
  const combatant = combatants.find(({ id }) => id === shown?.who);
  if (!shown || !combatant) return null;

  const [before, after] = [curves.before.value, curves.after.value];
  const xs = (after.value ?? before.value)?.axes[0]?.values.map(Number) ?? [];
  const chances = (sweep: OddsSweep | undefined) => {
    const figure = sweep?.figures.findIndex(({ kind, of }) => kind === "wins" && of === combatant.side) ?? -1;
    return xs.map((_, i) => sweep?.series[0]?.points[i]?.readings?.[figure]?.value ?? null);
  };
  const pick = (who: string, stat: string) => choose(axes.value.find((other) => other.who === who && other.stat === stat));
  const end = (name: "from" | "to") => (
    <Input label={name} type={{ kind: "int" }} value={String(shown[name])} onChange={(text) => void (/^-?\d+$/.test(text) && choose({ ...shown, [name]: Number(text) }))} />
  );
  const summary = `The chance that ${sideName(combatant.side, combatants)} wins, by ${words(shown.stat)}`;
  return (
    <Card title={summary} class="curve" aside={<Key />}>
      <div class="row">
        <select aria-label="Combatant" value={shown.who} onChange={(event) => pick(event.currentTarget.value, shown.stat)}>
          {combatants.map(({ id, name }) => (
            <option value={id}>{name}</option>
          ))}
        </select>
        <select aria-label="Stat" value={shown.stat} onChange={(event) => pick(shown.who, event.currentTarget.value)}>
          {axes.value.map(({ who, stat }) => who === shown.who && <option value={stat}>{words(stat)}</option>)}
        </select>
        from {end("from")} to {end("to")}
        <span class="hint">{!before.error && !after.error && (after.stale || after.rough || before.rough) && "Refining…"}</span>
      </div>
      <Trouble text={before.error ?? after.error} />
      <div class={after.stale ? "plot stale" : "plot"}>
        <Chart summary={summary} across={words(shown.stat)} xs={xs} before={chances(before.value)} after={chances(after.value)} />
      </div>
    </Card>
  );
}
