package check

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A ruleset is a program with its symbol tables. It is read-only once run returns.
type ruleset struct {
	program *program.Program
	symbols map[string]*symbol
	ordered []*symbol // in file order, without those that the linker made
	verbs   map[string]*symbol
	enums   map[string]*enum
	enumOf  map[*program.Enum]*enum
	members map[string][]*enum // the enums that have a member of that name
	play    *dsl.Play          // nil after a mistake

	tacticActor *local // all tactics share one "actor", so that one can follow another's lines as they are

	says  map[*dsl.Say]bool
	emits map[*dsl.Emit]bool

	removed         map[string]dsl.Span
	broken          map[string]bool
	lostDeclaration bool // an earlier stage dropped a declaration, which might have had any verb or member
}

// run declares every name, attaches modifiers, forbids and rules to what they name, and then checks everything.
func run(linked *link.Ruleset, usage *usage) *checker {
	c := &checker{usage: usage, failed: len(linked.Broken) > 0, ruleset: &ruleset{
		program:     &program.Program{Title: linked.Title},
		symbols:     make(map[string]*symbol, len(linked.Decls)),
		verbs:       map[string]*symbol{},
		enums:       map[string]*enum{},
		enumOf:      map[*program.Enum]*enum{},
		members:     map[string][]*enum{},
		says:        map[*dsl.Say]bool{},
		emits:       map[*dsl.Emit]bool{},
		tacticActor: builtIn("actor", combatantType),
		removed:     linked.Removed,
		broken:      linked.Broken,
	}}
	c.declareTypes(linked)
	var hidden []*symbol
	for _, decl := range linked.Decls {
		if sym := c.declare(decl); sym != nil && linked.Hidden[sym.head.Name.Text] {
			hidden = append(hidden, sym)
		} else if sym != nil {
			c.ordered = append(c.ordered, sym)
		}
	}
	for name := range c.broken {
		c.lostDeclaration = c.lostDeclaration || c.symbols[name] == nil
	}
	c.flattenFamilies()
	onTime := c.attach(linked.Decls)

	for _, sym := range c.ordered { // first, so that Fields keep to file order as far as they can
		if sym.field != nil {
			c.resolve(sym, sym.head.Span)
		}
	}
	for _, sym := range append(hidden, c.ordered...) {
		c.resolve(sym, sym.head.Span)
	}
	c.checkPlay(onTime)
	c.checkPresets(linked.Presets)
	return c
}

func declOf(head *dsl.Head) program.Decl {
	return program.Decl{Name: head.Name.Text, Doc: head.Doc, Span: head.Span}
}

// declareTypes declares the enums and the phases. It runs first, because the types of parameters name them.
func (c *checker) declareTypes(linked *link.Ruleset) {
	for _, decl := range linked.Decls {
		switch d := decl.(type) {
		case *dsl.Play:
			c.play = d
		case *dsl.Enum:
			heads := make([]*dsl.Head, len(d.Members))
			for i, member := range d.Members {
				heads[i] = &member.Head
			}
			if _, builtIn := typesByName[d.Name.Text]; builtIn {
				c.errorf(d.Name.Span, "%q is already a type", d.Name.Text).WithHint("give this enum another name")
			}
			if len(heads) == 0 {
				c.errorf(d.Name.Span, "enum %s has no members", d.Name.Text).WithHint("keep at least one")
				heads = append(heads, &dsl.Head{Name: dsl.Name{Text: "…"}})
			}
			c.enums[d.Name.Text] = c.declareEnum(&d.Head, heads)
			c.program.Enums = append(c.program.Enums, c.enums[d.Name.Text].Enum)
		}
	}
	c.declarePlay(linked)
}

// An enum is a program.Enum with the declaration and the position, from 1, of each member.
type enum struct {
	*program.Enum
	head      *dsl.Head
	heads     []*dsl.Head
	positions map[string]int64
}

func (e *enum) valueType() program.Type { return program.Type{Kind: program.Member, Enum: e.Enum} }

func (c *checker) declareEnum(head *dsl.Head, members []*dsl.Head) *enum {
	e := &enum{Enum: &program.Enum{Decl: declOf(head)}, head: head, positions: make(map[string]int64, len(members))}
	taken := foldedNames{}
	for _, member := range members {
		name := member.Name.Text
		if c.addUnique(taken, member) {
			e.Members, e.heads = append(e.Members, name), append(e.heads, member)
			e.positions[name] = int64(len(e.Members))
			c.members[name] = append(c.members[name], e)
		}
	}
	c.enumOf[e.Enum] = e
	return e
}

// foldedNames is a set of names, keyed by dsl.Fold. They must differ by more than letter case, which encounters and actions ignore.
type foldedNames map[string]*dsl.Head

// addUnique adds a name to the set, or reports a clash and returns false.
func (c *checker) addUnique(taken foldedNames, head *dsl.Head) bool {
	folded := dsl.Fold(head.Name.Text)
	if first := taken[folded]; first != nil {
		c.clash(head.Name, first)
		return false
	}
	taken[folded] = head
	return true
}

// declare enters a declaration in the symbol table with its signature. Its body is checked later, by resolve.
func (c *checker) declare(decl dsl.Decl) *symbol {
	sym := &symbol{head: decl.Header()}
	switch d := decl.(type) {
	case *dsl.Enum, *dsl.Play:
		return nil
	case *dsl.Field:
		c.declareStat(sym, d)
	case *dsl.Relation:
		c.declareRelation(sym, d)
	case *dsl.Threshold:
		c.declareFunction(sym, program.Threshold, nil, func(s *site, f *function) { s.threshold(f, d) })
	case *dsl.Define:
		c.declareFunction(sym, program.Define, d.Params, func(s *site, f *function) { s.calculation(f, d) })
	case *dsl.Table:
		c.declareFunction(sym, program.Table, []*dsl.Param{d.Param}, func(s *site, f *function) { s.table(f, d) })
	case *dsl.Score:
		c.declareFunction(sym, program.Score, d.Params, func(s *site, f *function) { s.score(f, d) })
	case *dsl.Choice:
		c.declareFunction(sym, program.Choice, d.Params, func(s *site, f *function) { s.choice(f, d) })
	case *dsl.Defeat:
		c.declareFunction(sym, program.Defeat, d.Params, func(s *site, f *function) { s.predicate(f, d.When, 1, 1, "one combatant") })
	case *dsl.Invariant:
		c.declareFunction(sym, program.Invariant, d.Params, func(s *site, f *function) { s.predicate(f, d.Cond, 0, 2, "at most two combatants") })
	case *dsl.Effect:
		c.declareFunction(sym, program.Effect, d.Params, func(s *site, f *function) { s.effect(f, d) })
	case *dsl.Maneuver:
		c.declareManeuver(sym, d)
	case *dsl.Modifier:
		sym.modifier = d
	case *dsl.Stacking:
		c.declareStacking(sym, d)
	case *dsl.Event:
		params, vars := c.parameters(d.Params)
		for _, param := range params {
			param.variable.Type = c.stored(param.head.Span, param.variable.Type)
		}
		c.newSite().nested(params...)
		sym.event = &program.Event{Decl: declOf(sym.head), Params: vars}
		c.program.Events = append(c.program.Events, sym.event)
	case *dsl.Tactic:
		sym.tactic = &program.Tactic{Decl: declOf(sym.head)}
		sym.build = func(s *site) { s.tactic(sym.tactic, d.Lines) }
		c.program.Tactics = append(c.program.Tactics, sym.tactic)
	}
	c.symbols[sym.head.Name.Text] = sym
	return sym
}
