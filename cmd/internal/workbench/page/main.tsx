import { render } from "preact";
import { Handout } from "./Handout";
import { Header } from "./Header";
import { OddsView } from "./odds/OddsView";
import { RulesView } from "./rules/RulesView";
import { SaveDialog } from "./SaveDialog";
import { documents, refresh } from "./state/documents";
import { attempt, complain, notice } from "./state/notice";
import { openFiles, saveShown } from "./state/saving";
import { chooseEncounter, encounter, ownFiles, showcase, view } from "./state/setup";
import "./styles/index.css";
import { TableView } from "./table/TableView";

const views = { rules: RulesView, odds: OddsView, table: TableView, handout: Handout };

function Notice() {
  const shown = notice.value;
  return (
    <div class="notices" role="status">
      {shown && (
        <p class={shown.isError ? "notice error" : "notice"}>
          {shown.text}
          {shown.isError && <button onClick={() => (notice.value = undefined)}>Dismiss</button>}
        </p>
      )}
    </div>
  );
}

function Workbench() {
  const View = views[view.value];
  return (
    <>
      <Header />
      <View />
      <SaveDialog />
      <Notice />
    </>
  );
}

addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === "s") {
    event.preventDefault();
    void attempt(saveShown);
  }
});
addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
addEventListener(
  "drop",
  (event) => {
    const dropped = [...(event.dataTransfer?.files ?? [])];
    if (dropped.length === 0) return;
    event.preventDefault();
    event.stopPropagation(); // the editor would paste it in
    void attempt(() => openFiles(dropped));
  },
  { capture: true },
);
addEventListener("focus", () => refresh().catch(complain));

render(<Workbench />, document.body);

void attempt(async () => {
  await refresh();
  const name = encounter.value;
  const isGone = name.includes(".") && !ownFiles.value.includes(name);
  if (!documents.value.has(name)) await chooseEncounter(isGone ? showcase : name);
});
