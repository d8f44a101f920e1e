import { render } from "preact";
import { BalanceView } from "./balance/BalanceView";
import { Handout } from "./Handout";
import { Header } from "./Header";
import { OddsView } from "./odds/OddsView";
import { QueryDialog } from "./parts/QueryDialog";
import { RulesView } from "./rules/RulesView";
import { engine } from "./service/engine";
import { bringIn } from "./state/bringing";
import { perform } from "./state/commands";
import { refresh } from "./state/files";
import { attempt, complain, news, query, trouble } from "./state/notice";
import { saveAll } from "./state/saving";
import { chooseFirstEncounter, view } from "./state/setup";
import "./styles/index.css";
import { TableView } from "./table/TableView";

const views = { rules: RulesView, odds: OddsView, balance: BalanceView, table: TableView, handout: Handout };

function Notices() {
  const undo = news.value?.undo;
  return (
    <div class="notices" role="status">
      {trouble.value && (
        <p class="notice error">
          {trouble.value.text}
          <button onClick={() => (trouble.value = undefined)}>Dismiss</button>
        </p>
      )}
      {news.value && (
        <p class="notice">
          {news.value.text}
          {undo && <button onClick={() => (undo(), (news.value = undefined))}>Bring it back</button>}
        </p>
      )}
    </div>
  );
}

/** The static site has a large engine to fetch before it can do anything. */
function Loading({ bytes, failure }: { bytes: number; failure?: string }) {
  return (
    <main class="loading">
      <h1>{failure ? "Clinch could not be loaded" : "Loading Clinch…"}</h1>
      <p class="hint">{failure ?? `${(bytes / 1e6).toFixed(1)} MB so far. It runs in your browser, and nothing of yours is sent anywhere.`}</p>
      {failure ? <button onClick={() => location.reload()}>Try again</button> : <progress />}
    </main>
  );
}

function Workbench() {
  if (engine.value) return <Loading {...engine.value} />;
  const View = views[view.value];
  return (
    <>
      <Header />
      <View />
      <QueryDialog />
      <Notices />
    </>
  );
}

addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s") {
    event.preventDefault();
    if (!query.value && !event.repeat) void perform(saveAll);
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
    void perform(() => bringIn(dropped));
  },
  { capture: true },
);
addEventListener("focus", () => refresh().catch(complain));

document.body.replaceChildren();
render(<Workbench />, document.body);

void attempt(() => refresh().then(chooseFirstEncounter));
