package check

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/expr"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/stmt"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A checker is one run over the declarations of a ruleset.
type checker struct {
	log     *report.Log
	names   *names.Resolver
	program *program.Program

	modifiers registry[*modifier]
	forbids   registry[*dsl.Forbid]
	rules     registry[*rule]
	inCycle   map[*dsl.Head]bool // the families whose cycle has been reported
}

// run declares every name, attaches modifiers, forbids and rules to what they name, and then checks everything.
func run(linked *link.Ruleset, usage *names.Usage) *names.Resolver {
	r := &names.Resolver{Usage: usage, Log: &report.Log{Failed: len(linked.Broken) > 0}, Table: &names.Table{
		Program: &program.Program{Title: linked.Title}, Removed: linked.Removed, Broken: linked.Broken,
		Symbols: make(map[string]*names.Symbol, len(linked.Decls)), Verbs: map[string]*names.Symbol{},
		Enums: map[string]*names.Enum{}, EnumOf: map[*program.Enum]*names.Enum{}, Members: map[string][]*names.Enum{},
		TacticActor: names.BuiltIn("actor", types.Combatant), Notices: map[dsl.Stmt]bool{},
	}}
	c := &checker{log: r.Log, names: r, program: r.Program, inCycle: map[*dsl.Head]bool{}}
	c.declareEnums(linked.Decls) // first, because the types of parameters name them
	c.declarePlay(linked)
	var hidden []*names.Symbol
	for _, decl := range linked.Decls {
		if sym := c.declare(decl); sym != nil && linked.Hidden[sym.Head.Name.Text] {
			hidden = append(hidden, sym)
		} else if sym != nil {
			r.Ordered = append(r.Ordered, sym)
		}
	}
	r.Log.HintWork = r.HintWork()
	for name := range r.Broken {
		r.LostDeclaration = r.LostDeclaration || r.Symbols[name] == nil
	}
	for _, sym := range r.Ordered {
		if sym.Maneuver != nil {
			c.flatten(sym)
		}
	}
	timed := c.attach(linked.Decls)

	// The fields go first, so that the program has them in file order as far as it can.
	fields := slices.DeleteFunc(slices.Clone(r.Ordered), func(sym *names.Symbol) bool { return sym.Field == nil })
	for _, sym := range slices.Concat(fields, hidden, r.Ordered) {
		r.Resolve(sym, sym.Head.Span)
	}
	c.checkPlay(timed)
	c.checkPresets(linked.Presets)
	c.limitSheet()
	return r
}

func (c *checker) declareEnums(decls []dsl.Decl) {
	for _, decl := range decls {
		d, is := decl.(*dsl.Enum)
		if !is {
			continue
		}
		if _, builtIn := names.BuiltInTypes[d.Name.Text]; builtIn {
			c.log.Errorf(d.Name.Span, "%q is already a type", d.Name.Text).WithHint("give this enum another name")
		}
		members := d.Members
		if len(members) == 0 {
			c.log.Errorf(d.Name.Span, "enum %s has no members", d.Name.Text).WithHint("keep at least one")
			members = []*dsl.Member{{Head: dsl.Head{Name: dsl.Name{Text: "…"}}}}
		}
		e := c.declareEnum(&d.Head, members)
		c.names.Enums[e.Name], c.program.Enums = e, append(c.program.Enums, e.Enum)
	}
}

func (c *checker) declareEnum(head *dsl.Head, members []*dsl.Member) *names.Enum {
	e := &names.Enum{Enum: &program.Enum{Decl: names.DeclOf(head)}, Head: head, Positions: make(map[string]int64, len(members))}
	taken := map[string]*dsl.Head{}
	for _, member := range members {
		name := member.Name.Text
		if c.addUnique(taken, &member.Head) {
			e.Members, e.Heads = append(e.Members, name), append(e.Heads, &member.Head)
			e.Positions[name], c.names.Members[name] = int64(len(e.Members)), append(c.names.Members[name], e)
		}
	}
	c.names.EnumOf[e.Enum] = e
	return e
}

// addUnique adds a name to a set, or reports a clash and returns false. The names must differ by more than letter case,
// which encounters and actions ignore.
func (c *checker) addUnique(taken map[string]*dsl.Head, head *dsl.Head) bool {
	folded := dsl.Fold(head.Name.Text)
	if first := taken[folded]; first != nil {
		c.log.Clash(head.Name, first)
		return false
	}
	taken[folded] = head
	return true
}

// declare enters a declaration in the symbol table with its signature. Its body is checked when it is first needed.
func (c *checker) declare(decl dsl.Decl) *names.Symbol {
	sym := &names.Symbol{Head: decl.Header(), Syntax: decl, Params: c.parameters(dsl.ParamsOf(decl))}
	switch d := decl.(type) {
	case *dsl.Enum, *dsl.Play:
		return nil
	case *dsl.Threshold, *dsl.Define, *dsl.Table, *dsl.Score, *dsl.Choice, *dsl.Defeat, *dsl.Invariant, *dsl.Effect:
		c.declareFunction(sym)
	case *dsl.Field:
		c.declareField(sym, d)
	case *dsl.Relation:
		c.declareRelation(sym, d)
	case *dsl.Maneuver:
		sym.Params = c.parameters(d.Params)
		c.declareManeuver(sym)
	case *dsl.Stacking:
		if policy := d.Policy.Text; policy != bestAndWorst && policy != addUp {
			c.log.SuggestOrList(c.log.Errorf(d.Policy.Span, "there is no way of stacking called %q", policy), policy, []string{bestAndWorst, addUp})
		}
	case *dsl.Event:
		s := expr.NewSite(c.names)
		sym.Params = c.parameters(d.Params)
		for _, p := range sym.Params {
			p.Type = s.Types.Stored(p.Head.Span, p.Type)
			s.Scope.Bind(p) // to refuse two of one name
		}
		sym.Event = &program.Event{Decl: names.DeclOf(sym.Head), Params: sym.Vars()}
		c.program.Events = append(c.program.Events, sym.Event)
	case *dsl.Tactic:
		sym.Tactic = &program.Tactic{Decl: names.DeclOf(sym.Head)}
		sym.Check = c.later(func(s *expr.Site) { stmt.Tactic(s, sym.Tactic, d.Lines) })
		c.program.Tactics = append(c.program.Tactics, sym.Tactic)
	}
	c.names.Symbols[sym.Head.Name.Text] = sym
	return sym
}

func (c *checker) parameters(params []*dsl.Param) (locals []*names.Local) {
	for _, p := range params {
		t := types.Combatant
		if p.Type != nil {
			t = c.names.PlainType(p.Type, "a parameter")
		}
		locals = append(locals, names.NewLocal("parameter", p.Name, t))
	}
	return locals
}

// later makes a Symbol's Check, which runs check at a new site.
func (c *checker) later(check func(*expr.Site)) func() names.Summary {
	return func() names.Summary {
		s := expr.NewSite(c.names)
		check(s)
		return *s.Summary
	}
}
