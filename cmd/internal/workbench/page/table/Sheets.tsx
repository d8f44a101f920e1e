import type { Field, InspectField, Standing } from "clinch";
import { useState } from "preact/hooks";
import { Card, Trouble } from "../parts/Card";
import { FilePicker } from "../parts/FilePicker";
import { Input } from "../parts/Input";
import { heading, words } from "../parts/words";
import { remove, setField, setPair } from "../state/cast";
import { perform } from "../state/commands";
import { adjust, fightRules, isUnderWay, now, opening } from "../state/game";
import { scene } from "../state/setup";
import { actor, nameOf, standing, target } from "./actor";

const setter = (who: Standing | undefined, field: string) => (value: string) => perform(() => setField(who?.id, field, value));

/** Without a combatant, they are the shared state. */
function Fields({ who, fields, declared = [] }: { who?: Standing; fields: Field[]; declared: InspectField[] | undefined }) {
  return (
    <div class="fields">
      {fields.filter(({ hidden }) => !hidden).map(({ name, value, usual }) => {
        const about = declared.find((field) => field.name === name.replace(/\[.*/, ""));
        const label = heading(name.replace(/\[(.*)\]/, ", $1"));
        return (
          <label key={name} class={usual ? "usual" : ""} title={about?.doc}>
            <span>{label}</span>
            <Input label={who ? `${nameOf(who.id)}: ${label}` : label} type={about?.type} value={String(value)} onChange={setter(who, name)} />
          </label>
        );
      })}
    </div>
  );
}

/** What a combatant has whatever the rules are. */
function Role({ who }: { who: Standing }) {
  const name = nameOf(who.id);
  const tactics = [...new Set([...(fightRules.value.value?.tactics.map(({ name }) => name) ?? []), "best"])];
  const tactic = scene.value.value?.combatants.find(({ id }) => id === who.id)?.tactic ?? "";
  const automatic = now.value?.table?.automatic ?? [];
  const setAutomatic = (value: string) =>
    perform(() => adjust("arrange", { automatic: value === "true" ? [...automatic, who.id] : automatic.filter((id) => id !== who.id) }));
  return (
    <div class="fields wide">
      <label>
        <span>Name</span>
        <Input label={`${name}: Name`} type={undefined} value={who.name} onChange={setter(who, "name")} />
      </label>
      <label>
        <span>Side</span>
        <Input label={`${name}: Side`} type={undefined} value={who.side} onChange={setter(who, "side")} />
      </label>
      <label>
        <span>Tactic</span>
        <Input
          label={`${name}: Tactic`}
          type={{ kind: "enum", members: tactics }}
          value={who.best ? "best" : tactics.includes(tactic) && !isUnderWay.value ? tactic : ""}
          placeholder="Change…"
          onChange={setter(who, "tactic")}
        />
      </label>
      {isUnderWay.value && (
        <label>
          <span>Follows the tactic, with generated dice</span>
          <Input label={`${name}: Automatic`} type={{ kind: "bool" }} value={String(automatic.includes(who.id))} onChange={setAutomatic} />
        </label>
      )}
    </div>
  );
}

const unusual = (fields: Field[]) =>
  fields.flatMap(({ name, value, usual, hidden }) => (usual || hidden ? [] : [value === true ? words(name) : words(`${name}\u00a0${value}`)])).join(" · ");

/** Fields are drawn only while they are open, since a crowd has thousands. In a crowd, the state is folded away too. */
function Sheet({ who, isActing, isBrief }: { who: Standing; isActing: boolean; isBrief: boolean }) {
  const [isOpen, setOpen] = useState(false);
  const rules = fightRules.value.value;
  return (
    <section class={`card sheet ${isActing ? "acting" : ""}`} aria-label={nameOf(who.id)}>
      <header>
        <h2>{nameOf(who.id)}</h2>
        {who.defeat ? <span class="tag out">{words(who.defeat)}</span> : who.side !== who.id && <span class="tag">{who.side}</span>}
      </header>
      {!isBrief && <Fields who={who} fields={who.state} declared={rules?.state} />}
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          Sheet
          <span class="hint">{unusual(isBrief ? [...who.state, ...who.stats] : who.stats)}</span>
        </summary>
        {isOpen && (
          <>
            {isBrief && <Fields who={who} fields={who.state} declared={rules?.state} />}
            <Fields who={who} fields={who.stats} declared={rules?.stats} />
            <Role who={who} />
            <button class="link" onClick={() => perform(() => remove(who.id))}>
              Take out of this fight
            </button>
          </>
        )}
      </details>
    </section>
  );
}

/** What is no one combatant's: the shared state, and the stats between whoever is to act and each possible target. */
function Scene() {
  const [rules, status, who] = [fightRules.value.value, now.value?.status, actor.value?.id];
  if (!rules || !status || rules.shared.length + rules.pairs.length === 0) return null;
  const others = target.value ? [target.value] : standing.value.map(({ id }) => id).filter((id) => id !== who);
  const pairs = who ? rules.pairs.flatMap((stat) => others.map((other) => ({ stat, pair: { name: stat.name, who, with: other } }))) : [];
  return (
    <Card title="The scene" class="scene">
      <Fields fields={status.shared ?? []} declared={rules.shared} />
      <div class="fields wide">
        {pairs.map(({ stat, pair }) => {
          const label = `${heading(pair.name)} from ${nameOf(pair.who)} to ${nameOf(pair.with)}`;
          const given = status.pairs?.find((other) => other.name === pair.name && other.who === pair.who && other.with === pair.with);
          const value = String(given?.value ?? stat.default?.value ?? "");
          return (
            <label key={label} title={stat.doc}>
              <span>{label}</span>
              <Input label={label} type={stat.type} value={value} placeholder="usual" onChange={(typed) => perform(() => setPair(pair, typed))} />
            </label>
          );
        })}
      </div>
    </Card>
  );
}

export function Sheets({ combatants, acting }: { combatants: Standing[]; acting: string | undefined }) {
  const mostInFull = 4;
  return (
    <div class="sheets">
      <Scene />
      {combatants.map((who) => (
        <Sheet key={who.id} who={who} isActing={who.id === acting} isBrief={combatants.length > mostInFull} />
      ))}
      {!isUnderWay.value && opening.value.value?.warnings.map((warning) => <Trouble text={warning.message} />)}
      <div class="drop">
        <p class="hint">
          Drop a GCS or YAML sheet here to add a combatant.{" "}
          {isUnderWay.value ? "A change to the sheets now is for this fight alone." : "Until the first move, a change to the sheets is an edit of the encounter."}
        </p>
        <div class="row">
          <FilePicker label="Add a sheet…" accept=".gcs,.yaml,.yml,.json" />
        </div>
      </div>
    </div>
  );
}
