import { Editor } from "../editor/Editor";
import { Length } from "../odds/Length";
import { Movers } from "../odds/Maneuvers";
import { Wins } from "../odds/Wins";
import { call } from "../service/call";
import { documents, edit, isEdited, isRules } from "../state/documents";
import { live } from "../state/live";
import { attempt } from "../state/notice";
import { copyShipped, shownPath, wantsEncounter } from "../state/saving";
import { encounter, rulesPath } from "../state/setup";
import { Checks } from "./Checks";
import { Numbers } from "./Numbers";

const shippedEncounter = live({
  subject: () => encounter.value,
  question: () => (encounter.value.includes(".") ? undefined : { name: encounter.value }),
  answer: async (params) => (await call("source", params)).text,
});

async function tidy(path: string, text: string) {
  const tidied = await call("format", { text });
  if (documents.value.get(path)?.text === text) edit(path, tidied.text);
}

function Tab({ path }: { path: string }) {
  const doc = documents.value.get(path);
  return (
    <button class="tab" aria-pressed={shownPath.value === path} onClick={() => (wantsEncounter.value = path === encounter.value)}>
      {path}
      {doc && isEdited(doc) && <span class="unsaved" role="img" aria-label="unsaved" title="Unsaved" />}
    </button>
  );
}

function Source() {
  const path = shownPath.value;
  const doc = documents.value.get(path);
  return (
    <section class="card source" aria-label="Editor">
      <header>
        {rulesPath.value && <Tab path={rulesPath.value} />}
        <Tab path={encounter.value} />
        {doc?.original && isEdited(doc) && (
          <button title="Go back to the file as it was opened or last saved" onClick={() => edit(path, doc.original)}>
            Undo all
          </button>
        )}
        {doc && isRules(path) && <button onClick={() => attempt(() => tidy(path, doc.text))}>Tidy up</button>}
        {!doc && <button onClick={() => attempt(() => copyShipped(path, ".yaml"))}>Edit a copy</button>}
      </header>
      <Editor path={path} text={doc?.text ?? shippedEncounter.value.value ?? ""} readOnly={!doc} />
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
