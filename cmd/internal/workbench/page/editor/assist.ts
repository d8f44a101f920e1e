// What the service knows about the file in the editor: its mistakes, what may be typed, and what a name means.
import { autocompletion } from "@codemirror/autocomplete";
import type { CompletionContext } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import type { EditorView } from "@codemirror/view";
import { computed } from "@preact/signals";
import { call } from "../service/call";
import { kinds } from "../state/files";
import { live } from "../state/live";
import { shownPath } from "../state/saving";
import { after, base, isEditingBase, rulesTexts, withSheets } from "../state/setup";

export interface Mark {
  /** Lines count from 1, and columns from 0. */
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  warning?: boolean;
  message: string;
  hint?: string;
}

const shown = computed(() => {
  const file = shownPath.value;
  if (kinds.value.get(file) !== "rules") return { file, files: { ...rulesTexts.value, ...withSheets(file) }, rules: after.value?.rules ?? [] };
  return { file, files: rulesTexts.value, rules: isEditingBase.value ? [] : (base.value.value?.rules ?? []) };
});

async function marksOf(params: typeof shown.value, signal: AbortSignal): Promise<Mark[]> {
  if (kinds.peek().get(params.file) === "rules") {
    const { marks } = await call("marks", params, "typing", signal);
    return marks.map(({ start, end, ...mark }) => ({ ...mark, line: start.line + 1, column: start.character, endLine: end.line + 1, endColumn: end.character }));
  }
  const { diagnostics } = await call("check", { encounter: params.file, files: params.files, rules: params.rules }, "typing", signal);
  return diagnostics.map(({ file, line = 1, column = 1, endLine = 1, endColumn = 1, ...mark }) =>
    file === params.file
      ? { ...mark, line, column: column - 1, endLine, endColumn: endColumn - 1 }
      : { ...mark, message: `in ${file}, line ${line}: ${mark.message}`, line: 1, column: 0, endLine: 1, endColumn: 0 },
  );
}

/** The mistakes and warnings in the file that is shown, and the text that they were found in. */
export const marked = live({
  subject: () => shownPath.value,
  question: () => (shown.value.file in shown.value.files ? shown.value : undefined),
  answer: async (params, { signal }) => ({ text: params.files[params.file], marks: await marksOf(params, signal) }),
});

async function complete(context: CompletionContext) {
  if (!context.explicit && !context.matchBefore(/[\p{L}_.]$/u)) return null;
  const { start, items } = await call("complete", { ...shown.value, offset: context.pos });
  return {
    from: start.offset,
    validFor: /^[\p{L}\p{N}_]*$/u,
    options: items.map(({ label, kind, doc }, i) => ({ label, detail: kind, info: doc, boost: -Math.min(99, i) })),
  };
}

async function explain(_: EditorView, offset: number) {
  const { hover } = await call("hover", { ...shown.value, offset });
  if (!hover) return null;
  const dom = document.createElement("div");
  const code = document.createElement("code");
  dom.className = "about";
  code.textContent = hover.declaration;
  dom.append(code, [hover.doc, hover.value && `It is now ${hover.value}.`].filter(Boolean).join("\n"));
  return { pos: hover.start.offset, end: hover.end.offset, create: () => ({ dom }) };
}

export const assistance: Extension = [autocompletion({ override: [complete], icons: false, selectOnOpen: false }), hoverTooltip(explain)];
