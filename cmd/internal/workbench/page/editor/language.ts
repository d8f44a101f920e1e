// Colors for rules and encounters. Only the look of words is known here: their meaning comes from the service.
import { HighlightStyle, StreamLanguage, indentUnit, syntaxHighlighting } from "@codemirror/language";
import type { StringStream } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

const words = (list: string) => new Set(list.split(" "));

const declaring = words(
  "enum stat state relation threshold define table score modifier stacking maneuver family forbid effect rule " +
    "choice event defeat tactic invariant option requires let outcome replace remove amend hidden shared",
);
const opening = words(
  "ruleset extends include play test phase phases cost free return start end say emit given do expect choose follow spoil while act",
);
const joining = words(
  "and or not is in if then else when for by as because until with rolling choosing allowing rounded once keep " +
    "exploding on otherwise after before everyone roll each longer mutual except times previous",
);

interface Place {
  depth: number;
  /** The next word opens a statement, or is the name that one declares. */
  expects: "statement" | "name" | "value";
}

function word(stream: StringStream, place: Place): string | null {
  const text = stream.current().toLowerCase();
  const expected = place.expects;
  const isUsed = stream.match(/^\s*([.(]|[-+]?=)/, false);
  place.expects = "value";
  if (expected !== "value" && !isUsed && declaring.has(text)) {
    place.expects = "name";
    return "keyword";
  }
  if (expected === "name") return "variableName.definition";
  if (joining.has(text) || (expected === "statement" && !isUsed && opening.has(text))) return "keyword";
  return text === "true" || text === "false" ? "number" : null;
}

const rules = StreamLanguage.define<Place>({
  startState: () => ({ depth: 0, expects: "statement" }),
  token(stream, place) {
    if (stream.sol()) place.expects = "statement";
    if (stream.eatSpace()) return null;
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^[\p{L}_][\p{L}\p{M}\p{N}_]*/u)) return word(stream, place);
    place.expects = "value";
    if (stream.match(/^["“](\\.|[^"”\\])*["”]?/)) return "string";
    if (stream.match(/^\d+(d\d+|\.\d+)?%?/)) return "number";
    const symbol = stream.next();
    if (symbol === "{") Object.assign(place, { depth: place.depth + 1, expects: "statement" });
    if (symbol === "}") place.depth = Math.max(0, place.depth - 1);
    return "punctuation";
  },
  indent: (place, after, context) => (place.depth - (after.startsWith("}") ? 1 : 0)) * context.unit,
  languageData: { commentTokens: { line: "#" }, indentOnInput: /^\s*\}$/, closeBrackets: { brackets: ["(", "[", "{", '"'] } },
});

const encounter = StreamLanguage.define({
  token(stream) {
    if (stream.eatSpace()) return null;
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^[^\s:#,{}[\]-][^:#,{}[\]]*(?=:(\s|$))/)) return "keyword";
    if (stream.match(/^-?\d[\d.d+-]*(?!\p{L})/u)) return "number";
    if (!stream.match(/^[\p{L}\p{N}_]+/u)) stream.next();
    return null;
  },
  languageData: { commentTokens: { line: "#" } },
});

const colors = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--code-keyword)" },
  { tag: tags.definition(tags.variableName), fontWeight: "650" },
  { tag: tags.comment, color: "var(--muted)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--accent-ink)", fontWeight: "550" },
  { tag: tags.punctuation, color: "var(--muted)" },
]);

export const language = (isRules: boolean): Extension => [isRules ? rules : encounter, indentUnit.of("  "), syntaxHighlighting(colors)];
