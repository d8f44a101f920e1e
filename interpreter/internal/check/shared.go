package check

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// This file has the fields that no one combatant owns: shared state, which has no owner, and stats of a pair, which have two.

func (c *checker) declareShared(sym *symbol, d *dsl.Field) {
	sym.field = &program.Field{Decl: declOf(sym.head), Type: unknown}
	sym.field.Hidden = d.Hidden
	sym.build = func(s *site) {
		s.field(sym.field, d)
		c.program.Shared = append(c.program.Shared, sym.field)
	}
}

func (c *checker) declarePair(sym *symbol, d *dsl.Field) {
	first, second := newLocal("parameter", d.Pair[0], combatantType), newLocal("parameter", d.Pair[1], combatantType)
	sym.field = &program.Field{Decl: declOf(sym.head), Type: unknown, Stat: true, Owners: []*program.Var{first.variable, second.variable}}
	sym.build = func(s *site) {
		s.nested(first, second).field(sym.field, d)
		c.program.Pairs = append(c.program.Pairs, sym.field)
	}
}

// ownedBy reports whether a symbol, which may be nil, is a stat or a state that belongs to so many combatants.
func (sym *symbol) ownedBy(combatants int) bool {
	return sym != nil && sym.field != nil && len(sym.field.Owners) == combatants
}

// notOfOne reports shared state, or a stat of a pair, that is written as if it were one combatant's.
func (s *site) notOfOne(name dsl.Name, f *program.Field) {
	form, kind := f.Name, "shared by the whole fight"
	if len(f.Owners) > 0 {
		form, kind = signature(f.Name, f.Owners), "a stat of a pair"
	}
	d := s.errorf(name.Span, "%q is %s, and no one combatant has it", f.Name, kind).WithHint("write %s", form)
	switch {
	case s.test == nil || s.noState == "":
	case f.Stat:
		d.WithHint("give it a line of its own: given %s = …", form)
	default:
		d.WithHint("set it after the givens: %s = …", form)
	}
}

// readPair checks "stat(a, b)". A host may change such a stat at any step, so no default or range may read it.
func (s *site) readPair(call *dsl.Call, sym *symbol) *program.Expr {
	pair, fit := s.arguments(call.Span, call.Name, sym.field.Owners, call.Args)
	s.readState(call.Span, "", cause{call.Span, "reads a stat of a pair"})
	if !fit || s.noState != "" {
		return invalid(call.Span)
	}
	return s.read(call.Span, call.Name, sym, nil, pair...)
}

// givenPairs checks a test's lines such as "given distance(ada, bob) = 3".
func (s *site) givenPairs(body []dsl.Stmt) (pairs []program.PairSetting) {
	seen := map[program.PairSetting]bool{}
	for i, stmt := range body {
		given, is := stmt.(*dsl.GivenPair)
		if !is {
			continue
		}
		if i > 0 && !isGiven(body[i-1]) {
			s.errorf(given.Span, `every "given" comes first in a test`).WithHint("move this line to the top")
		}
		read := s.expr(given.Stat, unknown)
		switch {
		case read.Type == unknown:
			continue
		case read.Op != program.Read:
			s.errorf(given.Stat.Span, "%q is not a stat of a pair", given.Stat.Name.Text).WithHint(`a relation begins with "start"`)
			continue
		case !isConstant(read.Args[0]) || !isConstant(read.Args[1]) || read.Args[0].Value == read.Args[1].Value:
			s.errorf(given.Stat.Span, "this must name two different combatants").WithHint(`use the names of two other "given" lines`)
			continue
		}
		pair := program.PairSetting{Setting: program.Setting{Field: read.Field}, Who: [2]int{int(read.Args[0].Value), int(read.Args[1].Value)}}
		if seen[pair] {
			s.errorf(given.Span, "%s is given twice", quote(given.Stat.Span)).WithHint("keep one of the two")
		}
		seen[pair] = true
		pair.Value = s.fixed("a value in a given").typed(given.Value, read.Type)
		pairs = append(pairs, pair)
	}
	return pairs
}

// checkPresets checks the values that settings give to shared state. They are typed text, so their spelling is loose.
func (c *checker) checkPresets(settings []*dsl.Setting) {
	c.anyCase = true
	for _, setting := range settings {
		if sym := c.symbols[setting.Name.Text]; sym.ownedBy(0) {
			c.program.Preset = append(c.program.Preset, c.newSite().fixed("a setting").setting(setting, sym))
		}
	}
	c.anyCase = false
}
