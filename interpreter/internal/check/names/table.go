// Package names is the checker's symbol table, and everything about what a name means.
//
// A Table holds the declarations (table.go). A Resolver finds them for one run of the checker (resolver.go), and their parts and
// members (parts.go). A Scope adds the local names of one place (scope.go). Where a name doesn't resolve, the error gives
// the likeliest reason (misnamed.go).
//
// A declaration is checked on demand, when something first needs its type: Resolve calls the Check that its Symbol was given.
// So declarations may stand in any order, and one that is needed while it is being checked is a cycle, which is how
// recursion is refused.
package names

import (
	"cmp"
	"maps"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// The functions that no file declares. A declaration of the same name hides one.
var (
	// Functions take a list of values.
	Functions = map[string]program.Op{
		"min": program.Min, "max": program.Max, "abs": program.Abs, "allied": program.Allied,
		"floor": program.Floor, "ceil": program.Ceil, "trunc": program.Trunc, "round": program.Round,
	}
	// Aggregates go through everyone, or a pool.
	Aggregates = map[string]program.Op{
		"any": program.Any, "all": program.All, "count": program.Sum, "sum": program.Sum,
		"min": program.Least, "max": program.Most, "pick": program.Pick,
	}
	// Queries ask what the last "do" did.
	Queries = []string{"outcome", "said", "emitted"}
)

// A Table is a program with the symbols of its declarations. It is read-only once the ruleset has been checked.
type Table struct {
	Program *program.Program
	Symbols map[string]*Symbol
	Ordered []*Symbol // in file order, without those that the linker made
	Verbs   map[string]*Symbol
	Enums   map[string]*Enum
	EnumOf  map[*program.Enum]*Enum
	Members map[string][]*Enum // the enums that have a member of that name
	Play    *dsl.Play          // nil after a mistake

	TacticActor *Local            // all tactics share one "actor", so that one can follow another's lines as they are
	Notices     map[dsl.Stmt]bool // the say and emit statements of the rules, which tests may ask about

	Removed         map[string]dsl.Span // as in link.Ruleset
	Broken          map[string]bool     // as in link.Ruleset
	LostDeclaration bool                // an earlier stage dropped a declaration, which might have had any verb
}

// HintWork is what going through every declared name costs, in operations.
func (t *Table) HintWork() int { return len(t.Ordered) / 8 }

// A Symbol is a declaration in the table, or a field of a relation.
type Symbol struct {
	Head   *dsl.Head
	Syntax dsl.Decl
	Params []*Local // for a stat or a state, those who own it

	Check    func() Summary // checks its body; nil when that is done, or it has none
	Summary  Summary        // what Check gave
	checking bool

	// One of these is set, or none for a declaration that nothing evaluates by name.
	Function *program.Function
	Field    *program.Field
	Relation *program.Relation
	Maneuver *Maneuver
	Event    *program.Event
	Tactic   *program.Tactic

	Fields map[string]*Symbol // of a Relation
}

// Is reports whether a symbol, which may be nil, is declared with one of the keywords.
func (sym *Symbol) Is(keywords ...string) bool {
	return sym != nil && slices.Contains(keywords, sym.Head.Keyword)
}

// OwnedBy reports whether a symbol, which may be nil, is a stat or a state that belongs to so many combatants.
func (sym *Symbol) OwnedBy(combatants int) bool {
	return sym != nil && sym.Field != nil && len(sym.Field.Owners) == combatants
}

// GivesValue reports whether a symbol, which may be nil, is a function other than an effect.
func (sym *Symbol) GivesValue() bool {
	return sym != nil && sym.Function != nil && sym.Function.Kind != program.Effect
}

// IsBareValue reports whether a symbol, which may be nil, is read by its name alone.
func (sym *Symbol) IsBareValue() bool {
	return sym.OwnedBy(0) || sym.GivesValue() && len(sym.Params) == 0
}

// Vars are the variables of its Params.
func (sym *Symbol) Vars() (vars []*program.Var) {
	for _, p := range sym.Params {
		vars = append(vars, p.Var)
	}
	return vars
}

// Signature is how a call of the symbol is written.
func (sym *Symbol) Signature() string { return report.Signature(sym.Head.Name.Text, sym.Vars()) }

// An Enum is a program.Enum with the declaration and the position, from 1, of each member.
type Enum struct {
	*program.Enum
	Head      *dsl.Head
	Heads     []*dsl.Head
	Positions map[string]int64
}

// A Maneuver is a maneuver or a family, after inheritance.
type Maneuver struct {
	*program.Maneuver
	Head    *dsl.Head
	Family  *program.Family // nil for a maneuver
	Members []*Maneuver     // of a family
	Lineage []*Symbol       // its families, each after its own, and then itself

	Parts      []dsl.Part // its own and those it inherits, in the order in which they run
	ByName     map[string]dsl.Part
	WrittenIn  map[dsl.Part]*dsl.Head // the layer of the lineage that declares or last replaces each part
	Removed    map[string]dsl.Span
	Incomplete bool // an error may have dropped some of its parts, so missing ones go unreported

	// Header checks the targets and the options, apart from the other parts, which may need the options' types for "declared".
	Header *Symbol
	Locals *Locals // the actor, the targets and the options, once Header is checked
}

// PartNames are the names of the parts of one kind or, for "", of all.
func (m *Maneuver) PartNames(kind string) (all []string) {
	for _, part := range m.Parts {
		if head := part.Header(); kind == "" || head.Keyword == kind {
			all = append(all, head.Name.Text)
		}
	}
	return all
}

// Has reports whether the maneuver has a part of a kind and a name.
func (m *Maneuver) Has(kind, name string) bool {
	return m.ByName[name] != nil && m.ByName[name].Header().Keyword == kind
}

// HasValue reports whether the maneuver, which may be nil, has a let, a score or an option of a name.
func (m *Maneuver) HasValue(name string) bool {
	return m != nil && m.ByName[name] != nil && IsValue(m.ByName[name])
}

// IsValue reports whether a part of a maneuver names a value.
func IsValue(part dsl.Part) bool {
	keyword := part.Header().Keyword
	return keyword == "let" || keyword == "score" || keyword == "option"
}

// A Summary is the effects and the size of some code, including all that it calls.
type Summary struct {
	Rolls Cause // the first roll or choice, or in a define the first change to the fight
	Reads Cause // the first read of something that changes
	Size  int   // in source operations
	Depth int   // of calls
}

// A Cause is the place of an effect, with a phrase for errors such as "rolls dice". The zero value means no such effect.
type Cause struct {
	Span dsl.Span
	Does string
}

// Include adds the summary of some more code.
func (s *Summary) Include(other Summary) {
	s.Rolls, s.Reads = cmp.Or(s.Rolls, other.Rolls), cmp.Or(s.Reads, other.Reads)
	s.Size, s.Depth = min(s.Size+other.Size, limits.CompileWork+1), max(s.Depth, other.Depth)
}

// DeclOf is what the program keeps of any declaration.
func DeclOf(head *dsl.Head) program.Decl {
	return program.Decl{Name: head.Name.Text, Doc: head.Doc, Span: head.Span}
}

// In lists the names in a map, in alphabetical order.
func In[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }
