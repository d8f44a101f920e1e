import type { OddsSweep } from "clinch";
import { Card, Trouble } from "../parts/Card";
import { Input } from "../parts/Input";
import { Working } from "../parts/Working";
import { heading, marginOf, percent, sideName, words } from "../parts/words";
import { figuring } from "../state/best";
import { axes, axis, chosenAxis, curves, isAdded, isTooLong, tried } from "../state/curves";
import type { Axis } from "../state/curves";
import { bestMethod, odds } from "../state/odds";
import { encounter, labels, scene } from "../state/setup";
import { bestOf, methodOf, ofBoth, playOf } from "./Basis";
import { Chart } from "./Chart";
import { Key, kinds } from "./Pair";
import type { Reading } from "./Pair";

const choose = (chosen: Axis | undefined) => void (chosenAxis.value = chosen && { ...chosen, encounter: encounter.value });

interface Line {
  /** One for each value that is tried. */
  readings: (Reading | undefined)[];
  method?: string;
  play?: string;
  troubles: string[];
}

function lineOf(sweep: OddsSweep | undefined, side: string): Line {
  const [series, figure] = [sweep?.series[0], sweep?.figures.findIndex(({ kind, of }) => kind === "wins" && of === side) ?? -1];
  const points = series?.points ?? [];
  const samples = points.flatMap(({ sample }) => sample ?? []).sort((a, b) => b.margin - a.margin);
  const isMixed = samples.length > 0 && points.some(({ method }) => method === "exact");
  const [leastSure] = points.flatMap(({ best }) => best ?? []).sort((a, b) => (b.margin ?? 0) - (a.margin ?? 0));
  const unfinished = Math.max(0, ...points.map(({ unfinished = 0 }) => unfinished));
  const cutOff = unfinished > 0 ? ` Up to ${percent(unfinished)} of the fights were unfinished, and are nobody's win.` : "";
  return {
    readings: tried.value.map((_, i) => points[i]?.readings?.[figure] ?? undefined),
    method: series && methodOf(samples[0], isMixed ? " at each value that has no exact odds" : " at each value") + cutOff,
    play: series && playOf(series.players) + bestOf(leastSure),
    troubles: points.flatMap(({ error }) => error ?? []),
  };
}

function levelLine(side: string): Line {
  const result = odds.before.value.value;
  const reading = result && { value: result.wins[side] ?? 0, interval: result.intervals?.wins[side] };
  return { readings: tried.value.map(() => reading), method: result && methodOf(result.sample), play: result && playOf(result.players) + bestOf(result.best), troubles: [] };
}

function nearestToEven({ readings }: Line, stat: string) {
  const distances = readings.map((reading) => Math.abs((reading?.value ?? Infinity) - 0.5));
  const at = distances.indexOf(Math.min(...distances));
  return readings[at] && `Nearest to an even chance is ${stat} ${tried.value[at]}, with ${percent(readings[at].value)}.`;
}

const spelled = (reading: Reading | undefined) =>
  reading ? percent(reading.value) + (marginOf(reading) > 0 ? ` ± ${Math.max(0.1, 100 * marginOf(reading)).toFixed(1)}` : "") : "–";

const Figures = ({ stat, lines }: { stat: string; lines: Record<"before" | "after", Line> }) => (
  <details>
    <summary>The figures</summary>
    <table>
      <thead>
        <tr>
          {[heading(stat), labels.value.before, labels.value.after].map((title) => (
            <th scope="col">{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {tried.value.map((value, i) => (
          <tr>
            <th scope="row">{value}</th>
            {kinds.map((kind) => (
              <td>{spelled(lines[kind].readings[i])}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  </details>
);

/** A combatant's chance of winning, as one of his stats goes up. */
export function Curve() {
  const shown = axis.value;
  const combatants = scene.value.value?.combatants ?? [];
  const combatant = combatants.find(({ id }) => id === shown?.who);
  if (!shown || !combatant) return null;

  const [before, after] = [isAdded.value ? odds.before.value : curves.before.value, curves.after.value];
  const lines = { before: isAdded.value ? levelLine(combatant.side) : lineOf(curves.before.value.value, combatant.side), after: lineOf(after.value, combatant.side) };
  const pick = (who: string, stat: string) => choose(axes.value.find((other) => other.who === who && other.stat === stat));
  const end = (name: "from" | "to") => (
    <Input label={name} type={{ kind: "int" }} value={String(shown[name])} onChange={(text) => void (/^-?\d{1,9}$/.test(text) && choose({ ...shown, [name]: Number(text) }))} />
  );
  const stat = words(shown.stat);
  const summary = `The chance that ${sideName(combatant.side, combatants)} wins, by ${stat}`;
  const [error, dimming] = [before.error ?? after.error, after.stale ? "stale" : ""];
  if (isTooLong.value) {
    return (
      <Card title={summary} class="curve">
        <p class="hint">There is no curve, since best play for this fight would have to be learned anew at each value. The tactics have one.</p>
      </Card>
    );
  }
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
        <span class="row">
          from {end("from")} to {end("to")}
        </span>
      </div>
      <Trouble text={error ?? lines.after.troubles[0]} />
      <div class={`plot ${dimming}`}>
        <Chart summary={summary} across={stat} xs={tried.value} before={lines.before.readings} after={lines.after.readings} />
      </div>
      <p class={`even ${dimming}`}>{ofBoth((kind) => (kind === "before" && isAdded.value ? undefined : nearestToEven(lines[kind], stat)))}</p>
      <p class="hint basis">
        {!error && (after.stale || after.rough || before.stale || before.rough) && "Refining… "}
        {ofBoth((kind) => lines[kind].method)} {ofBoth((kind) => lines[kind].play)}
      </p>
      {bestMethod.value && (before.awaited || after.awaited) && <Working work={figuring} />}
      <Figures stat={shown.stat} lines={lines} />
    </Card>
  );
}
