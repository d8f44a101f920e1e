import { Dialog } from "./parts/Dialog";
import { isStatic } from "./service/call";
import { perform } from "./state/commands";
import { files, textOf } from "./state/files";
import type { File } from "./state/files";
import { download, listing } from "./state/folder";
import { discard, saveAs } from "./state/saving";

function stateOf({ saved, draft }: File) {
  if (!saved) return "new";
  return draft === undefined ? "saved" : "unsaved changes";
}

/** The open files, with what can be done to each one alone. */
export function FilesDialog({ onClose }: { onClose(): void }) {
  const rows = [...files.value].sort(([a], [b]) => a.localeCompare(b));
  const run = (command: () => unknown) => () => (onClose(), perform(command));
  return (
    <Dialog title="Open files" cancel="Close" onClose={onClose}>
      <p class="hint">{isStatic ? "They are kept in this browser." : `They belong in ${listing.value.folder}. Unsaved work is kept in this browser.`}</p>
      <ul class="listed">
        {rows.map(([path, file]) => (
          <li key={path}>
            <span>
              <strong>{path}</strong> <span class="hint">{stateOf(file)}</span>
            </span>
            {isStatic && (
              <button type="button" class="link" aria-label={`Download ${path}`} onClick={() => download(path, textOf(file))}>
                Download
              </button>
            )}
            <button type="button" class="link" aria-label={`Save ${path} as…`} onClick={run(() => saveAs(path))}>
              Save as…
            </button>
            {(isStatic || file.draft !== undefined) && (
              <button type="button" class="link" aria-label={`Discard ${path}`} onClick={run(() => discard(path))}>
                Discard
              </button>
            )}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
