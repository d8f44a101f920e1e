package names

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Local is a parameter, a let, an option, a maneuver's score or a loop's variable.
type Local struct {
	*program.Var
	Head      *dsl.Head
	Summary   Summary       // of its value, for a maneuver's step and a test's let
	Expansion *program.Expr // a test's let is written out wherever it is used
}

// NewLocal makes a local that has no declaration of its own, such as a parameter.
func NewLocal(keyword string, name dsl.Name, t program.Type) *Local {
	return &Local{Var: &program.Var{Name: name.Text, Type: t}, Head: &dsl.Head{Span: name.Span, Keyword: keyword, Name: name}}
}

// BuiltIn makes a local such as actor, which no file declares.
func BuiltIn(name string, t program.Type) *Local {
	return NewLocal("built-in name", dsl.Name{Text: name}, t)
}

// At is a read of the local.
func (l *Local) At(span dsl.Span) *program.Expr {
	return &program.Expr{Op: program.Local, Type: l.Type, Span: span, Var: l.Var}
}

// Locals are the names that one block or declaration brings in.
type Locals struct {
	Outer  *Locals
	ByName map[string]*Local
}

// Find returns the innermost local of a name, or nil.
func (l *Locals) Find(name string) *Local {
	for ; l != nil; l = l.Outer {
		if found := l.ByName[name]; found != nil {
			return found
		}
	}
	return nil
}

// A Scope is the names that can be seen from one place in the rules.
type Scope struct {
	Names    *Resolver
	Locals   *Locals
	Owner    *Local             // in a stat's default or range: the combatant whose stats are read by bare name
	Fields   map[string]*Symbol // in a "while": those of the relation, which are read by bare name
	Pair     []*Local           // in a "while": the two whom the relation joins
	Maneuver *Maneuver          // the enclosing maneuver
	Rule     *program.Rule      // the enclosing rule

	AttachedTo string // in a modifier, forbid or rule: its score, maneuver or event, as errors call it
	Fixed      string // if nothing that changes in a fight may be read here, what errors call this place
}

// Bind adds a local to the innermost block.
func (s *Scope) Bind(l *Local) {
	switch first := s.Locals.ByName[l.Head.Name.Text]; {
	case first != nil:
		s.Names.Log.Clash(l.Head.Name, first.Head)
	case s.Locals.ByName == nil:
		s.Locals.ByName = map[string]*Local{l.Head.Name.Text: l}
	default:
		s.Locals.ByName[l.Head.Name.Text] = l
	}
}

// Define binds a new local for a let, a score or an option.
func (s *Scope) Define(head *dsl.Head, t program.Type) *Local {
	l := &Local{Var: &program.Var{Name: head.Name.Text, Type: t}, Head: head}
	s.Bind(l)
	return l
}

// HasValue reports whether a bare name means something other than a member.
func (s *Scope) HasValue(name dsl.Name) bool {
	sym := s.Names.Symbols[name.Text]
	return s.Locals.Find(name.Text) != nil || s.Fields[name.Text] != nil || sym.IsBareValue() ||
		sym != nil && sym.Field != nil && s.Owner != nil || s.Names.Combatant(name) != nil
}

// NeedsType reports whether an expression can be resolved only against an expected type, as a member of several enums can.
func (s *Scope) NeedsType(e dsl.Expr) bool {
	switch e := e.(type) {
	case *dsl.Ref:
		return len(s.Names.Members[e.Name.Text]) != 1 && !s.HasValue(e.Name)
	case *dsl.Cond:
		return s.Names.Log.Spend(e.Span, 1) && s.NeedsType(e.Then) && s.NeedsType(e.Else)
	}
	return false
}

// EnumBefore returns the enum in "Enum.member", or nil if e is some other use of a dot.
func (s *Scope) EnumBefore(e *dsl.Dot) *Enum {
	ref, bare := e.X.(*dsl.Ref)
	if !bare {
		return nil
	}
	exact := s.Names.Enums[ref.Name.Text]
	if (exact == nil || exact.Positions[e.Name.Text] == 0) && s.HasValue(ref.Name) {
		return nil
	}
	return Lookup(s.Names, s.Names.Enums, ref.Name.Text)
}

func (s *Scope) localNames() (all []string) {
	for l := s.Locals; l != nil; l = l.Outer {
		all = append(all, In(l.ByName)...)
	}
	return append(all, In(s.Fields)...)
}

// Visible lists the bare names that mean something here, in the order in which they are tried.
func (s *Scope) Visible(want program.Type) (all []string) {
	if want.Kind == program.Member {
		all = want.Enum.Members
	}
	all = slices.Concat(all, s.localNames(), s.Names.IDs)
	if want == types.Combatant {
		return all
	}
	for _, sym := range s.Names.Ordered {
		if sym.Function != nil || sym.Field != nil {
			all = append(all, sym.Head.Name.Text)
		}
	}
	if want == types.Unknown {
		all = append(all, In(s.Names.Members)...)
	}
	return all
}

// Somebody names a combatant that is in scope, for use in a hint.
func (s *Scope) Somebody() string {
	for _, name := range append([]string{"actor", "who"}, s.localNames()...) {
		if l := s.Locals.Find(name); l != nil && l.Type == types.Combatant {
			return name
		}
	}
	if len(s.Names.IDs) > 0 {
		return s.Names.IDs[0]
	}
	return "who"
}

// Word returns one word of an action as a name. For anything but a bare name, that is its source text.
func Word(e dsl.Expr) dsl.Name {
	if ref, bare := e.(*dsl.Ref); bare {
		return ref.Name
	}
	return dsl.Name{Span: e.Where(), Text: report.Excerpt(e)}
}
