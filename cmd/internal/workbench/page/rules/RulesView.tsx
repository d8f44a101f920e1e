import { Editor } from "../editor/Editor";
import { Length } from "../odds/Length";
import { Movers } from "../odds/Maneuvers";
import { Wins } from "../odds/Wins";
import { call } from "../service/call";
import { perform } from "../state/commands";
import { edit, files, textOf, unsaved } from "../state/files";
import { live } from "../state/live";
import { isShipped } from "../state/paths";
import { copyOf, discard, shownPath, wantsEncounter } from "../state/saving";
import { base, chooseEncounter, encounter, rulesPath } from "../state/setup";
import { Checks } from "./Checks";
import { Numbers } from "./Numbers";

const shippedEncounter = live({
  subject: () => encounter.value,
  question: () => (isShipped(encounter.value) ? { name: encounter.value } : undefined),
  answer: async (params) => (await call("source", params)).text,
});

async function tidy(path: string) {
  const file = files.value.get(path);
  const tidied = file && (await call("format", { text: textOf(file) }));
  if (tidied && files.value.get(path) === file) edit(path, tidied.text);
}

const Tab = ({ path }: { path: string }) => (
  <button class="tab" aria-pressed={shownPath.value === path} onClick={() => (wantsEncounter.value = path === encounter.value)}>
    {path}
    {unsaved.value.includes(path) && <span class="unsaved" role="img" aria-label="unsaved" title="Unsaved" />}
  </button>
);

function Source() {
  const path = shownPath.value;
  const file = files.value.get(path);
  if (!rulesPath.value && !base.value.error) return <section class="card source" />; // the house rule is on its way
  return (
    <section class="card source" aria-label="Editor">
      <header>
        {rulesPath.value && <Tab path={rulesPath.value} />}
        <Tab path={encounter.value} />
        {file?.draft !== undefined && (
          <button title="Drop what is unsaved in this file" onClick={() => perform(() => discard(path))}>
            Discard
          </button>
        )}
        {file?.kind === "rules" && <button onClick={() => perform(() => tidy(path))}>Tidy up</button>}
        {isShipped(path) && <button onClick={() => perform(async () => chooseEncounter(await copyOf(path, ".yaml")))}>Edit a copy</button>}
      </header>
      <Editor path={path} text={file ? textOf(file) : (shippedEncounter.value.value ?? "")} readOnly={!file} />
      <Checks />
    </section>
  );
}

export const RulesView = () => (
  <main class="rules">
    <Numbers />
    <Source />
    <div class="summary">
      <Wins />
      <Length />
      <Movers />
    </div>
  </main>
);
