import type { Field, InspectField, Standing } from "clinch";
import { Trouble } from "../parts/Card";
import { FilePicker } from "../parts/FilePicker";
import { Input } from "../parts/Input";
import { heading, words } from "../parts/words";
import { remove, setField } from "../state/cast";
import { perform } from "../state/commands";
import { isUnderWay, opening } from "../state/game";
import { rulesAfter, scene } from "../state/setup";

function Fields({ who, fields, declared = [] }: { who: Standing; fields: Field[]; declared: InspectField[] | undefined }) {
  return (
    <div class="fields">
      {fields.map(({ name, value, usual }) => {
        const about = declared.find((field) => field.name === name.replace(/\[.*/, ""));
        const label = heading(name.replace(/\[(.*)\]/, ", $1"));
        return (
          <label key={name} class={usual ? "usual" : ""} title={about?.doc}>
            <span>{label}</span>
            <Input label={`${who.name}: ${label}`} type={about?.type} value={String(value)} onChange={(text) => perform(() => setField(who.id, name, text))} />
          </label>
        );
      })}
    </div>
  );
}

function Sheet({ who, isActing }: { who: Standing; isActing: boolean }) {
  const rules = rulesAfter.value.value;
  const tactics = rules?.tactics.map(({ name }) => name) ?? [];
  const tactic = scene.value.value?.combatants.find(({ id }) => id === who.id)?.tactic ?? "";
  return (
    <section class={`card sheet ${isActing ? "acting" : ""}`} aria-label={who.name}>
      <header>
        <h2>{who.name}</h2>
        {who.defeat ? <span class="tag out">{words(who.defeat)}</span> : who.side !== who.id && <span class="tag">{who.side}</span>}
      </header>
      <Fields who={who} fields={who.state} declared={rules?.state} />
      <details>
        <summary>
          Sheet
          <span class="hint">{who.stats.flatMap(({ name, value, usual }) => (usual ? [] : [`${words(name)}\u00a0${value}`])).join(" · ")}</span>
        </summary>
        <Fields who={who} fields={who.stats} declared={rules?.stats} />
        <div class="fields wide">
          <label>
            <span>Side</span>
            <Input label={`${who.name}: Side`} type={undefined} value={who.side} onChange={(side) => perform(() => setField(who.id, "side", side))} />
          </label>
          {tactics.length > 0 && (
            <label>
              <span>Tactic</span>
              <Input
                label={`${who.name}: Tactic`}
                type={{ kind: "enum", members: tactics }}
                value={tactics.includes(tactic) && !isUnderWay.value ? tactic : ""}
                placeholder="Change…"
                onChange={(name) => perform(() => setField(who.id, "tactic", name))}
              />
            </label>
          )}
        </div>
        <button class="link" onClick={() => perform(() => remove(who.id))}>
          Take out of this fight
        </button>
      </details>
    </section>
  );
}

export function Sheets({ combatants, acting }: { combatants: Standing[]; acting: string | undefined }) {
  return (
    <div class="sheets">
      {combatants.map((who) => (
        <Sheet key={who.id} who={who} isActing={who.id === acting} />
      ))}
      {opening.value.value?.warnings.map((warning) => (
        <Trouble text={warning.message} />
      ))}
      <div class="drop">
        <p class="hint">Drop a GCS or YAML sheet here to add a combatant. Until the first move, a change here is an edit of the encounter.</p>
        <div class="row">
          <FilePicker label="Add a sheet…" accept=".gcs,.yaml,.yml,.json" />
        </div>
      </div>
    </div>
  );
}
