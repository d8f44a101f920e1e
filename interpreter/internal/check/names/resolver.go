package names

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Resolver finds declarations for one run of the checker: over a ruleset, a test, or a fragment such as a typed action.
type Resolver struct {
	*Table
	Log     *report.Log
	Usage   *Usage // set when references or warnings are wanted
	AnyCase bool   // names match by dsl.Fold, as in a fragment
	InTest  bool
	Acted   bool // the test has had a "do"

	IDs       []string // of the combatants of a test or a fragment
	Positions program.Positions

	Nesting int         // the depth of expressions and statements, summed over the stack
	stack   []*dsl.Head // the declarations being checked, each needed by the one before
	made    []*dsl.Head // those of them that a "do" is waiting for
}

// Lookup finds a name as it is spelled or, if AnyCase is set, in any spelling that dsl.Fold makes equal. It gives zero for none.
func Lookup[T any](r *Resolver, in map[string]T, name string) T {
	if found, exact := in[name]; exact || !r.AnyCase {
		return found
	}
	return in[r.Respell(name, In(in))]
}

// Respell is the first candidate that is another spelling of the name, or "".
func (r *Resolver) Respell(name string, candidates []string) string {
	folded := dsl.Fold(name)
	at := slices.IndexFunc(candidates, func(candidate string) bool { return dsl.Fold(candidate) == folded })
	if !r.Log.Spend(dsl.Span{}, len(candidates)) || at < 0 {
		return ""
	}
	return candidates[at]
}

// Find returns the declaration of a name, or nil.
func (r *Resolver) Find(name dsl.Name) *Symbol { return Lookup(r, r.Symbols, name.Text) }

// Global finds a declaration of one of the given kinds and notes the reference, or reports that there is none.
func (r *Resolver) Global(name dsl.Name, keywords ...string) *Symbol {
	sym := r.Find(name)
	if !sym.Is(keywords...) {
		r.Missing(name, keywords...)
		return nil
	}
	r.NoteReference(name.Span, sym.Head)
	return sym
}

// Declared lists the names of the declarations of some kinds.
func (r *Resolver) Declared(keywords ...string) (all []string) {
	if !r.Log.Spend(dsl.Span{}, r.Log.HintWork) {
		return nil
	}
	for _, sym := range r.Ordered {
		if sym.Is(keywords...) {
			all = append(all, sym.Head.Name.Text)
		}
	}
	return all
}

// IsWord reports whether a name spells a word of the language, such as "pass".
func (r *Resolver) IsWord(name dsl.Name, word string) bool {
	return name.Text == word || r.AnyCase && dsl.Fold(name.Text) == word
}

// Combatant returns the combatant that has a name as his id, or nil.
func (r *Resolver) Combatant(name dsl.Name) *program.Expr {
	if position, found := r.Positions.Find(name.Text); found {
		return types.Const(name.Span, types.Combatant, int64(position))
	}
	return nil
}

// KnownAbsent reports whether a name is missing for a known reason, so that the caller should say no more: its declaration
// had an error, or it was removed, which is reported here. key is the name, or "owner.name" for a part.
func (r *Resolver) KnownAbsent(key string, name dsl.Name) bool {
	if r.Broken[key] || r.Log.Abandoned {
		r.Log.Failed = true
		return true
	}
	return r.wasRemoved(r.Removed, key, name)
}

func (r *Resolver) wasRemoved(removals map[string]dsl.Span, key string, name dsl.Name) bool {
	at, removed := removals[key]
	if removed {
		r.Log.Errorf(name.Span, "%q was removed, but is still used here", name.Text).
			WithHint("remove or replace what uses it too, or keep it").WithNote(at, "%q is removed here", name.Text)
	}
	return removed
}

// Missing reports that a name is not one of the kinds of declaration that belong here.
func (r *Resolver) Missing(name dsl.Name, keywords ...string) {
	wanted := report.Or(keywords)
	if sym := r.Find(name); sym != nil {
		d := r.Log.Errorf(name.Span, "%q is %s, not %s", name.Text, report.Kind(sym.Head), dsl.Article(wanted))
		r.Log.SuggestOrList(d, name.Text, r.Declared(keywords...))
	} else {
		r.Log.SuggestOrList(r.NoSuch(name, wanted), name.Text, r.Declared(keywords...))
	}
}

// NoSuch reports that nothing of a kind has a name, unless it is KnownAbsent. It returns the error, for the caller's hint.
func (r *Resolver) NoSuch(name dsl.Name, kind string) *dsl.Diagnostic {
	if r.KnownAbsent(name.Text, name) {
		return new(dsl.Diagnostic)
	}
	return r.Log.Errorf(name.Span, "there is no %s called %q", kind, name.Text)
}

// Resolve checks sym, if that is still to be done, for a use at span. It returns false on a cycle or past a limit.
func (r *Resolver) Resolve(sym *Symbol, span dsl.Span) bool {
	switch {
	case r.Log.Abandoned:
		return false
	case sym.Check == nil:
		return true
	case sym.checking:
		r.Cycle(r.stack[slices.Index(r.stack, sym.Head):], span)
		return false
	case len(r.stack) > 3*limits.Nesting: // one level may be a score, its modifier and a stat
		r.Log.TooDeep(r.stack[0].Name.Span)
		return false
	}
	sym.checking = true
	r.Within(sym.Head, func() { sym.Summary = sym.Check() })
	sym.Check = nil
	r.LimitSize(sym.Head, sym.Summary)
	return true
}

// ResolveMade is Resolve for a maneuver that a "do" makes.
func (r *Resolver) ResolveMade(sym *Symbol, span dsl.Span) bool {
	r.made = append(r.made, sym.Head)
	defer func() { r.made = r.made[:len(r.made)-1] }()
	return r.Resolve(sym, span)
}

// Within runs check with a declaration on the stack, so that a cycle through it names it.
func (r *Resolver) Within(head *dsl.Head, check func()) {
	r.stack = append(r.stack, head)
	check()
	r.stack = r.stack[:len(r.stack)-1]
}

// LimitSize refuses a declaration that would be too large or too deep with its calls inlined.
func (r *Resolver) LimitSize(head *dsl.Head, s Summary) {
	at := cmp.Or(head.Name.Span, head.Span)
	if s.Depth > limits.Nesting {
		r.Log.TooDeep(at)
	}
	if s.Size > limits.CompileWork {
		r.Log.Abandon(dsl.Errorf(at, "%s is too large with all its calls written out: the limit is %d operations",
			report.Title(head), limits.CompileWork).WithHint("where the same call is made twice, make it once and name the result with let"))
	}
}

// Cycle reports declarations that each use the next, where the last one uses the first at span.
func (r *Resolver) Cycle(links []*dsl.Head, span dsl.Span) {
	head, chain := links[0], ""
	for _, link := range links {
		chain += report.Title(link) + " -> "
	}
	d := r.Log.Errorf(span, "%s leads back to itself: %s%[1]s", report.Title(head), chain)
	switch {
	case slices.ContainsFunc(links, func(h *dsl.Head) bool { return slices.Contains(r.made, h) }):
		d.Hint = `a circle is allowed only through a "do" that stands in a rule, which then cannot set itself off: move the "do" into one`
	case slices.ContainsFunc(links, func(h *dsl.Head) bool { return h.Keyword == "rule" }):
		d.Hint = "a rule cannot set off its own event: change the state directly, or use another effect"
	case head.Keyword == "maneuver":
		d.Hint = "write the option's type, so that it is known without its default"
	case head.Keyword == "tactic":
		d.Hint = `take one "follow" out, or move the shared lines into a tactic that the others follow`
	case head.Keyword == "family" || head.Keyword == "stat" || head.Keyword == "state":
		d.Hint = "nothing may lead back to itself: take one of these uses out"
	default:
		d.Hint = `the language has no recursion, so that every step ends: write "exploding" to roll again, a table for a series of values, ` +
			`or, in a "replace", "previous" for what is replaced`
	}
	for _, link := range links[:min(len(links)-1, report.MostNotes)] {
		d.WithNote(link.Name.Span, "%s is part of the cycle", report.Title(link))
	}
}

// NeedTurns refuses something in rules that are played in rounds.
func (r *Resolver) NeedTurns(span dsl.Span, what, hint string) {
	if r.Play != nil && r.Play.Rounds {
		r.Log.Errorf(span, "%s only works in turns, and these rules are played in rounds", what).Hint = hint
	}
}

// NeedRounds refuses something in rules that are played in turns, and reports whether they are known to be played in rounds.
func (r *Resolver) NeedRounds(span dsl.Span, what, hint string) bool {
	if r.Play != nil && !r.Play.Rounds {
		r.Log.Errorf(span, "%s only works in rounds, and these rules are played in turns", what).Hint = hint
	}
	return r.Program.Play.Rounds
}

// BuiltInTypes are the types that no enum may be called.
var BuiltInTypes = map[string]program.Type{
	"int": types.Int, "fraction": types.Fraction, "bool": types.Bool, "dice": types.Dice, "combatant": types.Combatant,
}

// TypeOf is the type that t names, without its range.
func (r *Resolver) TypeOf(t *dsl.Type) program.Type {
	name := t.Name.Text
	switch builtIn, isBuiltIn := BuiltInTypes[name]; {
	case name == "" && (isDecimal(t.Min) || isDecimal(t.Max)):
		return types.Fraction
	case name == "":
		return types.Int
	case isBuiltIn:
		return builtIn
	case r.Enums[name] != nil:
		r.NoteUse(t.Name.Span, r.Enums[name].Head)
		return r.Enums[name].Type()
	case name == types.Pool.String():
		return types.Pool
	}
	d := r.NoSuch(t.Name, "type")
	if d.Hint = cmp.Or(typeSynonyms[dsl.Fold(name)], missingForms[dsl.Fold(name)]); d.Hint == "" {
		r.Log.SuggestOrList(d, name, append(In(BuiltInTypes), In(r.Enums)...))
	}
	return types.Unknown
}

// isDecimal spots a number written with a point, such as 0.5 or -1.25.
func isDecimal(e dsl.Expr) bool {
	if signed, is := e.(*dsl.Unary); is {
		e = signed.X
	}
	number, is := e.(*dsl.Number)
	return is && number.Places > 0
}

// PlainType is the type of something that has no range. Without t it is unknown.
func (r *Resolver) PlainType(t *dsl.Type, what string) program.Type {
	if t == nil {
		return types.Unknown
	}
	if t.Min != nil || t.Max != nil {
		r.Log.Errorf(t.Span, "%s cannot have a range", what).WithHint("write int or fraction, and bound the value with min and max")
	}
	return r.TypeOf(t)
}
