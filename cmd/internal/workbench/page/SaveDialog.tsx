import { useState } from "preact/hooks";
import { Trouble } from "./parts/Card";
import { Dialog } from "./parts/Dialog";
import { isTaken } from "./state/documents";
import { listing } from "./state/folder";
import { messageOf } from "./state/live";
import { attempt } from "./state/notice";
import { overwrite, query, revert, saveAs } from "./state/saving";
import { Failure } from "./service/transport";

const close = () => (query.value = undefined);

function AskName({ path }: { path: string }) {
  const [name, setName] = useState(path);
  const [trouble, setTrouble] = useState<string>();
  async function submit() {
    const extension = path.slice(path.lastIndexOf("."));
    const wanted = name.trim().toLowerCase().endsWith(extension.toLowerCase()) ? name.trim() : name.trim() + extension;
    const taken = `There is already a file called ${wanted}. Choose another name.`;
    if (wanted !== path && isTaken(wanted)) return setTrouble(taken);
    await saveAs(path, wanted).catch((error) => setTrouble(error instanceof Failure && error.kind === "changed" ? taken : messageOf(error)));
  }
  return (
    <Dialog title="Save as" onClose={close} onSubmit={submit} actions={<button class="primary">Save</button>}>
      <p class="hint">It goes in {listing.value.folder}.</p>
      <input type="text" aria-label="File name" required value={name} onInput={(event) => setName(event.currentTarget.value)} />
      <Trouble text={trouble} />
    </Dialog>
  );
}

function AskWhichToKeep({ path }: { path: string }) {
  const settle = (action: () => Promise<unknown>) => () => attempt(action).then(close);
  const actions = (
    <>
      <button type="button" onClick={settle(() => revert(path))}>
        Discard mine
      </button>
      <button type="button" onClick={settle(() => overwrite(path))}>
        Overwrite it
      </button>
      <button class="primary">Keep both…</button>
    </>
  );
  return (
    <Dialog title={`${path} has changed on disk`} onClose={close} onSubmit={() => (query.value = { path, asks: "name" })} actions={actions}>
      <p>Something else has saved this file since you opened it here. Nothing has been overwritten.</p>
    </Dialog>
  );
}

export function SaveDialog() {
  const asked = query.value;
  if (!asked) return null;
  return asked.asks === "name" ? <AskName path={asked.path} /> : <AskWhichToKeep path={asked.path} />;
}
