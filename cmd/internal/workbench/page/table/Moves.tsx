import type { InspectManeuver, OddsAction, Offer } from "clinch";
import { useEffect, useState } from "preact/hooks";
import { Trouble } from "../parts/Card";
import { Dialog } from "../parts/Dialog";
import { Input } from "../parts/Input";
import { count, heading, marginOf, percent, points, someOf, words } from "../parts/words";
import { fightRules, present } from "../state/game";
import { messageOf } from "../state/live";
import { actor, aim, declaredActions, inRounds, moves, nameOf, standing, take, target, targets, weigh } from "./actor";

const titleOf = (move: Offer) => heading(move.maneuver) + (move.targets?.length ? ` › ${move.targets.map(nameOf).join(" and ")}` : "");
const priceOf = ({ free, cost = 1 }: Offer) => (free ? ["free"] : cost === 1 ? [] : [count(cost, "action")]);
const maneuverOf = (move: Offer) => fightRules.value.value?.maneuvers.find(({ name }) => name === move.maneuver);

/** An option at the end of an action, as in " hands=1" or " share=(1/2)". */
const option = / ([\p{L}\p{N}_]+)=(\([^)]*\)|[^\s"]+)(?=[^"]*$)/gu;
const optionsOf = (move: Offer) => Object.fromEntries([...move.action.matchAll(option)].map(([, name = "", value = ""]) => [name, value]));

function Outcomes({ odds }: { odds: OddsAction | undefined }) {
  const possible = odds?.outcomes.filter(({ p }) => p > 0) ?? [];
  return (
    <span class="outcomes">
      {possible.map(({ name, p }) => (
        <span>
          {words(name)} {p < 1 - 1e-9 && <data>{percent(p, 0)}</data>}
        </span>
      ))}
    </span>
  );
}

function methodOf(weighed: OddsAction[]): string {
  if (weighed.length === 0) return "";
  const margin = Math.max(0, ...weighed.flatMap(({ outcomes }) => outcomes.map(({ p, interval }) => marginOf({ value: p, interval }))));
  const method = weighed.some(({ method }) => method !== "exact") ? `Sampled, give or take up to ${points(margin)}` : "Exact chances";
  const best = standing.value.filter(({ best }) => best).map(({ id }) => nameOf(id));
  return `${method}, if each choice is left to the tactics${best.length > 0 ? ` (best play for ${someOf(best)})` : ""}${inRounds.value ? " and whoever has not declared follows one" : ""}.`;
}

function Options({ move, maneuver, onClose }: { move: Offer; maneuver: InspectManeuver; onClose(): void }) {
  const [chosen, setChosen] = useState(optionsOf(move));
  const [verdict, setVerdict] = useState<{ odds?: OddsAction; trouble?: string }>({});
  const spelled = Object.entries(chosen).map(([name, value]) => (value === "" ? "" : ` ${name}=${/[\s/]/.test(value) ? `(${value})` : value}`));
  const action = move.action.replace(option, "") + spelled.join("");
  useEffect(() => {
    const asking = new AbortController();
    weigh("odds", { state: present.value, do: [...declaredActions.value, action] }, asking.signal).then(
      (result) => setVerdict({ odds: result.actions?.at(-1) }),
      (error) => asking.signal.aborted || setVerdict({ trouble: messageOf(error) }),
    );
    return () => asking.abort();
  }, [action]);
  const submit = async () => (await take(action)) && onClose();
  return (
    <Dialog title={titleOf(move)} onClose={onClose} onSubmit={submit} actions={<button class="primary" disabled={!!verdict.trouble}>Do it</button>}>
      <p class="hint">{maneuver.doc}</p>
      <div class="options">
        {maneuver.options.map(({ name, doc, type, default: usual }) => (
          <label>
            <span>
              {heading(name)} <span class="hint">{doc}</span>
            </span>
            <Input
              label={heading(name)}
              type={type}
              value={chosen[name] ?? (usual?.value === undefined ? "" : usual.text)}
              placeholder="usual"
              onChange={(value) => setChosen({ ...chosen, [name]: value })}
            />
          </label>
        ))}
      </div>
      <Outcomes odds={verdict.odds} />
      {verdict.odds && <p class="hint">{methodOf([verdict.odds])}</p>}
      <Trouble text={verdict.trouble} />
    </Dialog>
  );
}

const TargetPicker = () => (
  <label class="picker target">
    Target
    <select aria-label="Target" value={target.value} onChange={(event) => (aim.value = { who: actor.value?.id, at: event.currentTarget.value })}>
      {targets.value.map(({ id }) => (
        <option value={id}>{nameOf(id)}</option>
      ))}
    </select>
  </label>
);

/** Each legal move as a button with its odds, and the others with the reason. */
export function Moves() {
  const [adjusting, setAdjusting] = useState<Offer>();
  const { value, stale, error } = moves.value;
  if (!fightRules.value.value) return <Trouble text={fightRules.value.error} />;
  const adjusted = adjusting && maneuverOf(adjusting);
  const isPlain = (move: Offer) => (maneuverOf(move)?.outcomes.length ?? 0) <= 1 && !maneuverOf(move)?.options.length;
  const isOnAlly = ({ targets = [] }: Offer) => standing.value.some(({ id, side }) => side === actor.value?.side && targets.includes(id));
  const legal = value?.moves.filter((move) => !move.refusal).sort((a, b) => Number(isOnAlly(a)) - Number(isOnAlly(b))) ?? [];
  return (
    <div class={stale ? "stale" : ""}>
      <Trouble text={error} />
      {targets.value.length > 0 && <TargetPicker />}
      <ul class="moves">
        {legal.filter((move) => !isPlain(move)).map((move) => (
          <li key={titleOf(move)}>
            <button class="move" title={maneuverOf(move)?.doc} onClick={() => take(move.action, value?.who)}>
              <strong>
                {titleOf(move)}
                <span class="hint">{[...Object.entries(optionsOf(move)).map((set) => words(set.join(" "))), ...priceOf(move)].join(", ")}</span>
              </strong>
              <Outcomes odds={move.odds} />
            </button>
            {!!maneuverOf(move)?.options.length && (
              <button class="link" aria-label={`Options for ${titleOf(move)}`} onClick={() => setAdjusting(move)}>
                options
              </button>
            )}
          </li>
        ))}
      </ul>
      <ul class="row plain">
        {legal.filter(isPlain).map((move) => (
          <li key={titleOf(move)}>
            <button title={maneuverOf(move)?.doc} onClick={() => take(move.action, value?.who)}>
              {titleOf(move)} <span class="hint">{priceOf(move)}</span>
            </button>
          </li>
        ))}
      </ul>
      <p class="hint method">{moves.value.rough ? "Working out the chances…" : methodOf(legal.flatMap(({ odds }) => odds ?? []))}</p>
      <ul class="refused" aria-label="Not possible now">
        {value?.moves.filter((move) => move.refusal).map((move) => (
          <li>
            <strong>{titleOf(move)}</strong> <span>{move.refusal?.reason}</span>
          </li>
        ))}
      </ul>
      {adjusted && <Options move={adjusting} maneuver={adjusted} onClose={() => setAdjusting(undefined)} />}
    </div>
  );
}
