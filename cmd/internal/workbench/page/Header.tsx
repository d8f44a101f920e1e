import { FilePicker } from "./parts/FilePicker";
import { heading } from "./parts/words";
import { isStatic } from "./service/call";
import { documents, isEdited, isRules } from "./state/documents";
import { attempt } from "./state/notice";
import { copyShipped, saveShown, shownPath } from "./state/saving";
import { base, catalog, chooseEncounter, chooseRules, encounter, ownFiles, rulesPath, startHouseRule, view } from "./state/setup";
import type { View } from "./state/setup";

const views: View[] = ["rules", "odds", "table", "handout"];

function Group({ label, names, prefix = "" }: { label: string; names: string[]; prefix?: string }) {
  if (names.length === 0) return null;
  return (
    <optgroup label={label}>
      {names.map((name) => (
        <option key={name} value={prefix + name}>
          {name}
        </option>
      ))}
    </optgroup>
  );
}

function FightPicker() {
  const shipped = catalog.value.value?.filter((entry) => entry.kind === "encounter").map((entry) => entry.name) ?? [encounter.value];
  const own = ownFiles.value.filter((path) => !isRules(path) && /combatants/i.test(documents.value.get(path)?.text ?? "combatants"));
  return (
    <label class="picker">
      Fight
      <select aria-label="Fight" value={encounter.value} onChange={({ currentTarget: { value } }) => attempt(() => chooseEncounter(value))}>
        <Group label="Yours" names={own} />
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
  const choose = (value: string) =>
    value === fresh ? startHouseRule() : value.startsWith(example) ? copyShipped(value.slice(example.length), ".rules") : chooseRules(value);
  const onChange = ({ currentTarget }: { currentTarget: HTMLSelectElement }) =>
    attempt(() => choose(currentTarget.value)).then(() => (currentTarget.value = rulesPath.value ?? ""));
  return (
    <label class="picker">
      House rule
      <select aria-label="House rule" value={rulesPath.value ?? ""} onChange={onChange}>
        <Group label="Yours" names={ownFiles.value.filter(isRules)} />
        {systems.length > 0 && <option value={fresh}>Start a new one</option>}
        <Group label="Start from an example" names={examples.map((entry) => entry.name)} prefix={example} />
      </select>
    </label>
  );
}

export function Header() {
  const doc = documents.value.get(shownPath.value);
  return (
    <header class="top">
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
      <div class="pickers">
        <FightPicker />
        <RulesPicker />
      </div>
      <div class="row">
        <FilePicker label="Open…" accept=".rules,.yaml,.yml,.json,.gcs" />
        <button class={doc && isEdited(doc) ? "primary" : ""} disabled={!doc} title={shownPath.value} onClick={() => attempt(saveShown)}>
          {isStatic ? "Download" : "Save"}
        </button>
      </div>
    </header>
  );
}
