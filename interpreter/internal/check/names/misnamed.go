package names

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// misplacedWords has the hints for words that work only in certain places, or that people expect to work.
var misplacedWords = map[string]string{
	"previous": `"previous" only works in a "replace", where it stands for what was replaced`,
	"anyone":   `"anyone" only works beside a relation's verb; elsewhere write any(… for other in everyone)`,
	"everyone": `go through them with "for other in everyone"`,
	"answer":   `"answer" only works after a choice's "allowing"`,
	"yes":      "write true",
	"no":       "write false",
}

// typeSynonyms has the hints for other words that people try for the built-in types.
var typeSynonyms = map[string]string{
	"number": "write int", "integer": "write int", "boolean": "write bool", "flag": "write bool",
	"float": "write fraction", "decimal": "write fraction", "die": "write dice",
}

const (
	noStrings = `the language has no strings: an enum can list the names, and "say" shows text`
	noLists   = `the language has no lists: declare a stat or state "by" an enum, or join combatants with a relation`
)

// missingForms names the nearest form for the types and functions that other languages have.
var missingForms = map[string]string{
	"string": noStrings, "str": noStrings, "text": noStrings, "concat": noStrings,
	"list": noLists, "array": noLists, "set": noLists, "map": noLists, "len": noLists, "append": noLists,
	"range": `the language has no loop over numbers: for several dice write "roll each (n)d6 by who", and for a series of values a table`,
}

func (s *Scope) errorf(at dsl.Node, format string, args ...any) *dsl.Diagnostic {
	return s.Names.Log.Errorf(at.Where(), format, args...)
}

// NotAValue reports a bare name that doesn't resolve, with the likeliest reason.
func (s *Scope) NotAValue(name dsl.Name, want program.Type) {
	r := s.Names
	sym, enums := r.Symbols[name.Text], r.Members[name.Text]
	hasValues := sym != nil && (sym.Field != nil || sym.Function != nil)
	switch {
	case r.Log.Reported(name.Span), s.Maneuver != nil && r.partKnownAbsent(s.Maneuver, name):
	case s.Maneuver.HasValue(name.Text):
		s.tooEarly(name)
	case want.Kind == program.Member && sym == nil && r.KnownAbsent(want.Enum.Name+"."+name.Text, name):
	case want.Kind == program.Member && (len(enums) > 0 || !hasValues):
		if !r.KnownAbsent(name.Text, name) && !r.Broken[want.Enum.Name] {
			d := s.errorf(name, "%q is not a member of %s", name.Text, want.Enum.Name).WithHint("write %s", report.Or(want.Enum.Members))
			r.Log.Suggest(d, name.Text, append(s.localNames(), want.Enum.Members...))
		}
	case len(enums) > 1 && (want == types.Unknown || sym == nil):
		var forms []string
		for _, e := range enums {
			forms = append(forms, e.Name+"."+name.Text)
		}
		s.errorf(name, "%q is a member of more than one enum", name.Text).WithHint("write %s", report.Or(forms))
	case sym != nil && (s.AttachedTo == "" || hasValues || sym.Relation != nil):
		s.needsArguments(name, sym)
	case r.Enums[name.Text] != nil:
		s.errorf(name, "%q is an enum, not a value", name.Text).WithHint("write %s", report.Or(r.Enums[name.Text].Members))
	case !r.KnownAbsent(name.Text, name):
		s.unknownName(name, want)
	}
}

// tooEarly reports the use of a maneuver's value where it isn't known yet.
func (s *Scope) tooEarly(name dsl.Name) {
	m, head := s.Maneuver, s.Maneuver.ByName[name.Text].Header()
	d := s.errorf(name, "%s of %s is not worked out yet at this point", report.Title(head), report.Title(m.Head)).
		WithNote(head.Name.Span, "%q comes here", name.Text)
	switch {
	case s.Rule != nil && s.Rule.Before:
		d.Hint = `a rule "before" a maneuver sees only its actor, its targets and its options`
	case s.Locals == m.Locals && head.Keyword != "option":
		d.Hint = "options, the cost and the phase are settled before any score or let: move the calculation into a define"
	case s.AttachedTo != "":
		d.Hint = "a modifier or a rule sees only what stands above its score or outcome; " +
			"a rule on a whole maneuver, what stands above its first outcome"
	default:
		d.Hint = `parts run from the top: move it up, or place it with "before"; in a "replace", "previous" is the old value`
	}
}

// needsArguments reports a declaration that is named bare where it needs an owner or arguments.
func (s *Scope) needsArguments(name dsl.Name, sym *Symbol) {
	kind := report.Kind(sym.Head)
	switch {
	case sym.OwnedBy(2):
		s.NotOfOne(name, sym.Field)
	case sym.Field != nil:
		d := s.errorf(name, "%q is %s, so say whose it is", name.Text, kind).WithHint("write %s.%s", s.Somebody(), name.Text)
		if len(s.Names.IDs) == 0 && s.Locals.Find(s.Somebody()) == nil {
			d.WithHint("there is no combatant here; a define or a score can take one, as in: define name(who) = who.%s", name.Text)
		}
	case sym.Relation != nil:
		s.errorf(name, "%q is %s, so say whom it joins", name.Text, kind).WithHint("write %s", sym.Signature())
	case sym.GivesValue():
		s.errorf(name, "%q is %s that needs %s in brackets", name.Text, kind, report.Counted(len(sym.Params), "value")).
			WithHint("write %s", sym.Signature())
	default:
		s.noValue(name, sym)
	}
}

// noValue reports the use in an expression of a declaration that never has a value.
func (s *Scope) noValue(name dsl.Name, sym *Symbol) {
	d := s.errorf(name, "%q is %s, which has no value", name.Text, report.Kind(sym.Head))
	switch {
	case sym.Function != nil:
		d.WithHint("call it on a line of its own")
	case sym.Event != nil:
		d.WithHint("send it with: emit %s", sym.Signature())
	case sym.Maneuver != nil && s.Names.Program.Play.Rounds:
		d.WithHint("to ask whether someone takes it, write declared(%s, %s)", s.Somebody(), name.Text)
	default:
		d.WithHint("to name a number, declare a threshold or a define")
	}
}

func (s *Scope) unknownName(name dsl.Name, want program.Type) {
	r, wantsCombatant := s.Names, want == types.Combatant
	d := s.errorf(name, "there is nothing called %q here", name.Text)
	if s.AttachedTo != "" {
		d.Message = fmt.Sprintf("%s has nothing called %q", s.AttachedTo, name.Text)
	} else if wantsCombatant && (r.IDs != nil || r.InTest) {
		d.Message = fmt.Sprintf("there is no combatant called %q", name.Text)
	}
	switch visible := append(s.localNames(), r.IDs...); {
	case misplacedWords[name.Text] != "":
		d.Hint = misplacedWords[name.Text]
	case r.Log.Suggest(d, name.Text, append(s.Visible(want), "true", "false")):
	case s.AttachedTo != "" && wantsCombatant:
		others := slices.DeleteFunc(visible, func(name string) bool { return s.Locals.Find(name).Type != types.Combatant })
		d.WithHint("the combatants that it offers are: %s", report.And(others))
	case s.AttachedTo != "":
		d.WithHint("the names that it offers here are: %s", report.And(visible))
	case r.InTest && wantsCombatant:
		d.WithHint("bring the combatant in with: given %s", strings.ReplaceAll(name.Text, " ", "_"))
	case wantsCombatant && len(visible) > 0:
		d.WithHint("the names here are: %s", report.And(visible))
	case len(visible) > 0:
		d.WithHint("declare it, as a threshold or with let, or use one of the names here: %s", report.Or(visible))
	default:
		d.WithHint("declare it, as a threshold, a define or a member of an enum")
	}
}

// NotOfOne reports shared state, or a stat of a pair, that is written as if it were one combatant's.
func (s *Scope) NotOfOne(name dsl.Name, f *program.Field) {
	form, kind := f.Name, "shared by the whole fight"
	if len(f.Owners) > 0 {
		form, kind = report.Signature(f.Name, f.Owners), "a stat of a pair"
	}
	d := s.errorf(name, "%q is %s, and no one combatant has it", f.Name, kind)
	switch {
	case !s.Names.InTest || s.Fixed == "":
		d.WithHint("write %s", form)
	case f.Stat:
		d.WithHint("give it a line of its own: given %s = …", form)
	default:
		d.WithHint("set it after the givens: %s = …", form)
	}
}

// NotAField reports a name after a combatant and a dot that is none of his stats or states.
func (s *Scope) NotAField(name dsl.Name) {
	sym := s.Names.Find(name)
	relation := slices.IndexFunc(s.Names.Ordered, func(owner *Symbol) bool { return owner.Fields[name.Text] != nil })
	switch {
	case sym != nil && sym.Field != nil:
		s.NotOfOne(name, sym.Field)
	case sym != nil && sym.Function != nil && len(sym.Params) > 0:
		s.errorf(name, "%q is %s, not a stat or a state", name.Text, report.Kind(sym.Head)).WithHint("write %s", sym.Signature())
	case sym == nil && name.Text == "side":
		s.errorf(name, "a combatant's side cannot be read").WithHint("compare two sides with allied(one, other)")
	case sym == nil && name.Text == "name":
		s.errorf(name, "a combatant's name is not a stat").WithHint("in a message, {%s} shows the name", s.Somebody())
	case relation >= 0:
		owner := s.Names.Ordered[relation]
		s.errorf(name, "%q is a field of %s, not of a combatant", name.Text, report.Title(owner.Head)).
			WithHint("write %s.%s", owner.Signature(), name.Text)
	default:
		s.Names.Missing(name, "stat", "state")
	}
}

// NotAFunction reports a call of sym, which may be nil, that gives no value.
func (s *Scope) NotAFunction(call *dsl.Call, sym *Symbol) {
	r, name := s.Names, call.Name
	switch {
	case sym.OwnedBy(0):
		s.NotOfOne(name, sym.Field)
	case sym != nil && sym.Field != nil:
		who := s.Somebody()
		if len(call.Args) > 0 {
			who = report.Excerpt(call.Args[0])
		}
		s.errorf(call, "%q is %s, which is read with a dot", sym.Field.Name, report.Kind(sym.Head)).WithHint("write %s.%s", who, sym.Field.Name)
	case sym != nil:
		s.noValue(name, sym)
	default:
		d := r.NoSuch(name, "define, score, table or relation")
		switch {
		case Aggregates[name.Text] != 0:
			d.WithHint("write %s(… for other in everyone)", name.Text)
		case missingForms[name.Text] != "":
			d.Hint = missingForms[name.Text]
		case r.Verbs[name.Text] != nil:
			d.WithHint("%q is a verb: put it between the two combatants", name.Text)
		case s.Locals.Find(name.Text) != nil:
			d.WithHint("%q is a value here, and takes no brackets; to multiply, write *", name.Text)
		default:
			d.WithHint("declare it with define; the built-in ones are %s", dsl.Series(In(Functions), "and"))
			declared := r.Declared("define", "score", "table", "relation", "defeat", "choice")
			r.Log.Suggest(d, name.Text, slices.Concat(declared, In(Functions), Queries))
		}
	}
}

// NotAVerb reports a word between two values that is no relation's verb.
func (s *Scope) NotAVerb(e *dsl.Verb) {
	r, verb := s.Names, e.Verb.Text
	if r.LostDeclaration || r.KnownAbsent(verb, e.Verb) {
		r.Log.Failed = true
		return
	}
	switch d, sym := s.errorf(e.Verb, "no relation has the verb %q", verb), r.Symbols[verb]; {
	case sym != nil && (sym.Relation != nil || sym.Function != nil):
		d.WithHint("write %s(%s, %s)", verb, report.Excerpt(e.Subject), report.Excerpt(e.Object))
	case !r.Log.Suggest(d, verb, append(In(r.Verbs), "is", "and", "or")):
		d.WithHint("is an operator missing, such as +, ==, >= or is? The verbs are: %s", report.And(In(r.Verbs)))
	}
}
