import { useState } from "preact/hooks";
import { FilesDialog } from "./FilesDialog";
import { FilePicker } from "./parts/FilePicker";
import { heading, listOf } from "./parts/words";
import { isStatic } from "./service/call";
import { perform } from "./state/commands";
import { pathsOf, unsaved } from "./state/files";
import { copyOf, saveAll } from "./state/saving";
import { base, catalog, chooseEncounter, chooseRules, encounter, rulesPath, startHouseRule, view } from "./state/setup";
import type { View } from "./state/setup";

const views: View[] = ["rules", "odds", "balance", "table", "handout"];

function Group({ label, names, prefix = "" }: { label: string; names: string[]; prefix?: string }) {
  if (names.length === 0) return null;
  return (
    <optgroup label={label}>
      {names.map((name) => (
        <option key={name} value={prefix + name}>
          {unsaved.value.includes(name) ? `${name} (unsaved)` : name}
        </option>
      ))}
    </optgroup>
  );
}

function FightPicker() {
  const shipped = catalog.value.value?.filter((entry) => entry.kind === "encounter").map((entry) => entry.name) ?? [encounter.value];
  return (
    <label class="picker">
      Fight
      <select aria-label="Fight" value={encounter.value} onChange={({ currentTarget: { value } }) => perform(() => chooseEncounter(value))}>
        <Group label="Yours" names={pathsOf("encounter")} />
        <Group label="Examples" names={shipped} />
      </select>
    </label>
  );
}

// No path starts with a slash, so these can't be mistaken for one.
const fresh = "/new";
const example = "/example/";

function RulesPicker() {
  const systems = base.value.value?.rules ?? [];
  const examples = catalog.value.value?.filter((entry) => entry.kind === "house rule" && systems.includes(entry.system)) ?? [];
  const choose = async (value: string) =>
    value === fresh ? startHouseRule() : chooseRules(value.startsWith(example) ? await copyOf(value.slice(example.length), ".rules") : value);
  async function onChange({ currentTarget: menu }: { currentTarget: HTMLSelectElement }) {
    const { value } = menu;
    await perform(() => choose(value));
    menu.value = rulesPath.value ?? "";
  }
  return (
    <label class="picker">
      House rule
      <select aria-label="House rule" value={rulesPath.value ?? ""} onChange={onChange}>
        <Group label="Yours" names={pathsOf("rules")} />
        {systems.length > 0 && <option value={fresh}>Start a new one</option>}
        <Group label="Start from an example" names={examples.map((entry) => entry.name)} prefix={example} />
      </select>
    </label>
  );
}

export function Header() {
  const [isListing, setListing] = useState(false);
  const [isUnfolded, setUnfolded] = useState(false); // on a phone, all but the views is folded away
  const isUnsaved = unsaved.value.length > 0;
  return (
    <header class={isUnfolded ? "top unfolded" : "top"}>
      <h1>
        <img src="icon.svg" alt="" />
        Clinch
      </h1>
      <nav aria-label="Views">
        {views.map((name) => (
          <button aria-current={view.value === name ? "page" : undefined} onClick={() => (view.value = name)}>
            {heading(name)}
          </button>
        ))}
      </nav>
      <button class="fold" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
        Menu{isUnsaved && <span class="unsaved" role="img" aria-label="unsaved" />}
      </button>
      <div class="pickers">
        <FightPicker />
        <RulesPicker />
      </div>
      <div class="row">
        <FilePicker label="Open…" accept=".rules,.yaml,.yml,.json,.gcs" />
        <button onClick={() => setListing(true)}>Files…</button>
        <button class={isUnsaved ? "primary" : ""} title={listOf(unsaved.value)} onClick={() => perform(saveAll)}>
          {isStatic ? "Download" : "Save"}
        </button>
      </div>
      {isListing && <FilesDialog onClose={() => setListing(false)} />}
    </header>
  );
}
