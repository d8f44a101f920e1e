import { acceptCompletion, closeBrackets, closeBracketsKeymap, moveCompletionSelection, selectedCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory, redo, undo } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, Transaction } from "@codemirror/state";
import type { Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { perform } from "../state/commands";
import { edit, files, textOf } from "../state/files";
import { assistance, marked } from "./assist";
import { language } from "./language";
import { theme } from "./theme";

let editor: EditorView | undefined;

/** Each file's state, so that its undo history outlasts a visit to another view. */
const states = new Map<string, EditorState>();

/** No completion is selected until the user picks one, so that Enter makes a new line. Tab takes the first. */
const takeCompletion = (view: EditorView) => (!!selectedCompletion(view.state) || moveCompletionSelection(true)(view)) && acceptCompletion(view);

function stateFor(path: string, doc: string, readOnly: boolean) {
  const isRules = files.peek().get(path)?.kind === "rules";
  const extensions = [
    theme,
    language(isRules),
    isRules ? assistance : [],
    [lineNumbers(), highlightActiveLine(), highlightSpecialChars(), EditorView.lineWrapping],
    [history(), indentOnInput(), bracketMatching(), closeBrackets()],
    // Tab does no indenting, so that the keyboard can always leave.
    keymap.of([{ key: "Tab", run: takeCompletion }, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
    EditorState.readOnly.of(readOnly),
    EditorView.contentAttributes.of({ "aria-label": path }),
    EditorView.updateListener.of(({ docChanged, state }) => docChanged && edit(path, state.doc.toString())),
  ];
  return EditorState.create({ doc, extensions });
}

/** Changes only the part that differs, which keeps the cursor and the marks in place. */
function follow(view: EditorView, text: string) {
  const old = view.state.doc.toString();
  if (old === text) return;
  let [from, to, end] = [0, old.length, text.length];
  while (from < to && old[from] === text[from]) from++;
  while (to > from && end > from && old[to - 1] === text[end - 1]) [to, end] = [to - 1, end - 1];
  view.dispatch({
    changes: { from, to, insert: text.slice(from, end) },
    effects: EditorView.scrollIntoView(from),
    annotations: [Transaction.addToHistory.of(!view.state.readOnly), isolateHistory.of("before")],
  });
}

function offsetOf(doc: Text, line: number, column: number) {
  const { from, to } = doc.line(Math.min(line, doc.lines));
  return Math.min(from + column, to);
}

export function goToLine(line: number) {
  editor?.dispatch({ selection: { anchor: offsetOf(editor.state.doc, line, 0) }, scrollIntoView: true });
  editor?.focus();
}

/** Undo and redo reach the editor from a slider or a button too. A text field keeps them for its own typing. */
function undoFromOutside(event: KeyboardEvent) {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  const isTyping = event.target instanceof Element && event.target.closest(".editor, dialog, input:not([type=range], [type=checkbox])");
  if ((key !== "z" && key !== "y") || isTyping) return;
  event.preventDefault();
  const command = key === "y" || event.shiftKey ? redo : undo;
  void perform(() => editor && command(editor));
}

export function Editor({ path, text, readOnly }: { path: string; text: string; readOnly: boolean }) {
  const host = useRef<HTMLDivElement>(null);
  const key = `${readOnly} ${path}`;
  useLayoutEffect(() => {
    if (!host.current) return undefined;
    // In a shadow root CodeMirror adopts its styles. Elsewhere it would add a style element, which the page's policy forbids.
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: "open" });
    const view = (editor = new EditorView({ root, parent: root, state: states.get(key) ?? stateFor(path, text, readOnly) }));
    addEventListener("keydown", undoFromOutside);
    return () => {
      removeEventListener("keydown", undoFromOutside);
      states.set(key, view.state);
      view.destroy();
    };
  }, [key]);
  useLayoutEffect(() => {
    const file = files.peek().get(path); // afresh, since a key may have been pressed after this render began
    if (editor) follow(editor, file ? textOf(file) : text);
  }, [key, text]);

  const found = marked.value.value;
  useLayoutEffect(() => {
    if (!editor || editor.state.doc.toString() !== found?.text) return;
    const { doc } = editor.state;
    const diagnostics = found.marks.map(({ line, column, endLine, endColumn, warning, message, hint }) => ({
      from: offsetOf(doc, line, column),
      to: offsetOf(doc, endLine, endColumn),
      severity: warning ? ("warning" as const) : ("error" as const),
      message: hint ? `${message}\n${hint}` : message,
    }));
    editor.dispatch(setDiagnostics(editor.state, diagnostics));
  }, [key, found]);

  return <div class="editor" ref={host} />;
}
