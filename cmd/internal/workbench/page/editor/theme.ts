import { EditorView } from "@codemirror/view";

const popup = { border: "1px solid var(--line)", borderRadius: "8px", background: "var(--card)", boxShadow: "var(--lifted)" };

/** The editor in the page's own colors, which follow light and dark. */
export const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "13px", color: "var(--ink)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.7", fontVariantLigatures: "none" },
  ".cm-content": { padding: "12px 0", caretColor: "var(--ink)" },
  ".cm-line": { padding: "0 16px 0 6px" },
  ".cm-gutters": { background: "none", border: "none", color: "var(--faint)" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 8px 0 16px", minWidth: "42px" },
  ".cm-activeLine": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: "var(--hover)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--accent-wash)" },
  ".cm-tooltip": { ...popup, overflow: "hidden", maxWidth: "460px", fontFamily: "var(--sans)" },
  ".cm-tooltip.cm-tooltip-autocomplete": { overflow: "visible" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)", borderRadius: "8px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "4px 10px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent-wash)", color: "var(--ink)" },
  ".cm-completionDetail": { fontFamily: "var(--sans)", fontStyle: "normal", color: "var(--muted)", marginLeft: "12px" },
  ".cm-tooltip.cm-completionInfo, .about": { padding: "8px 12px", whiteSpace: "pre-wrap" },
  ".about code": { display: "block", fontFamily: "var(--mono)", fontSize: "12.5px", marginBottom: "4px" },
  ".cm-diagnostic": { padding: "8px 12px" },
  ".cm-lintRange-error, .cm-lintRange-warning": { backgroundImage: "none", textDecoration: "underline wavy", textUnderlineOffset: "4px" },
  ".cm-lintRange-error": { textDecorationColor: "var(--bad)", backgroundColor: "var(--bad-wash)" },
  ".cm-lintRange-warning": { textDecorationColor: "var(--accent)" },
  ".cm-panels": { background: "var(--page)", color: "var(--ink)", borderColor: "var(--line)", fontFamily: "var(--sans)" },
  ".cm-textfield, .cm-button": { background: "var(--card)", border: "1px solid var(--line)", borderRadius: "6px", color: "inherit" },
});
