package handout

import (
	"maps"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A book has the entries of one ruleset.
type book struct {
	*core.Ruleset
	base     *book // of the rules that this house rule changes, if it is one
	constant func(*program.Expr) (int64, bool)
	numbers  map[string]string   // the present value of each threshold
	families map[string][]string // of each maneuver

	under    map[string][]*entry  // by home, in file order; "" has those that stand alone
	named    map[[2]string]*entry // by home and name
	declared map[string]*entry    // by name, for all that aren't parts
	at       map[place]*entry
}

func read(rules *core.Ruleset) (*book, error) {
	b := &book{
		Ruleset: rules, constant: rules.Constants(), numbers: map[string]string{}, families: map[string][]string{},
		under: map[string][]*entry{}, named: map[[2]string]*entry{}, declared: map[string]*entry{}, at: map[place]*entry{},
	}
	base, err := rules.Base()
	if base != nil {
		b.base, err = read(base)
	}
	if err != nil {
		return nil, err
	}
	for _, f := range b.Program.Functions {
		if f.Kind == program.Threshold {
			b.numbers[f.Name] = b.value(f.Result)
		}
	}
	b.readPlay()
	b.readManeuvers()
	b.readFunctions()
	b.readSheet()
	b.readAmendments()
	slices.SortStableFunc(b.under[""], func(x, y *entry) int { return b.Compare(x.span, y.span) })
	return b, nil
}

func (b *book) readPlay() {
	p := b.Program.Play
	for _, decl := range b.Linked.Decls {
		head := decl.Header()
		written := program.Decl{Name: head.Name.Text, Doc: head.Doc, Span: head.Span}
		switch head.Keyword {
		case "play":
			written.Name = "order of play"
			e := b.add(play, "", written)
			if p.Rounds {
				e.note("phases: " + words(strings.Join(p.Phases.Members, ", ")))
			}
		case "stacking":
			b.add(stacking, "", written)
		}
	}
	timed := slices.Concat(p.RoundStart, p.TurnStart, slices.Concat(p.OnPhase...), p.Change, p.TurnEnd, p.RoundEnd)
	b.addRules("", timed)
}

func (b *book) addRules(home string, triggers []*program.Trigger) {
	for _, t := range triggers {
		e := b.addDeclared(rule, home, t.Decl)
		e.cite(b, func(v program.Visitor) { v.Triggers([]*program.Trigger{t}) })
		if t.Before {
			e.label = "Before the first roll"
		}
	}
}

func (b *book) readFunctions() {
	kinds := map[program.FunctionKind]kind{
		program.Threshold: threshold, program.Define: term, program.Table: table, program.Score: term,
		program.Choice: choice, program.Defeat: defeat, program.Effect: rule,
	}
	needed := neededByPlayers(b.Program)
	scoresOf := map[*program.Modifier][]string{}
	for _, f := range b.Program.Functions {
		for _, m := range f.Modifiers {
			scoresOf[m.Modifier] = append(scoresOf[m.Modifier], f.Name)
		}
	}
	for _, f := range b.Program.Functions {
		k, printed := kinds[f.Kind]
		if !printed || b.Linked.Hidden[f.Name] {
			continue
		}
		if len(f.Modifiers) > 0 {
			k = score
		}
		e := b.addDeclared(k, "", f.Decl)
		e.minor = e.minor || !needed[f]
		switch k {
		case threshold:
			e.Value, e.Code = minus(b.numbers[f.Name]), ""
		case table:
			e.Code, e.Bands = "", b.bands(f)
		default:
			e.cite(b, func(v program.Visitor) { v.Exprs(f.Result); v.Block(f.Body) })
		}
		for _, m := range f.Modifiers {
			if scores := scoresOf[m.Modifier]; scores[0] != f.Name {
				e.note("see " + title(scores[0]) + " for modifiers")
			} else if len(scores) > 1 {
				b.addModifier(f.Name, m).label = "To " + words(dsl.Series(scores, "and"))
			} else {
				b.addModifier(f.Name, m)
			}
		}
		b.addRules("", f.Triggers)
	}
}

// neededByPlayers finds the functions that the rules themselves reach, as against those that only tactics and tests do.
// Of the defines it keeps the conditions, and the measures that a score or a modifier names. The rest are arithmetic.
func neededByPlayers(p *program.Program) map[*program.Function]bool {
	used := map[*program.Function]bool{}
	v := program.Reach(func(e *program.Expr) { used[e.Function] = true })
	v.Play(&p.Play)
	v.Exprs(append([]*program.Expr{p.Play.Actions}, p.Play.Order...)...)
	for _, m := range p.Maneuvers {
		v.Maneuver(m)
	}
	for _, r := range p.Relations {
		v.Exprs(r.While...)
	}
	for _, f := range p.Functions {
		if f.Kind == program.Effect || f.Kind == program.Defeat || f.Kind == program.Score {
			used[f] = true
			v.Function(f)
		}
	}
	named := map[*program.Function]bool{}
	direct := program.Visitor{OnExpr: func(e *program.Expr) bool { named[e.Function] = true; return true }}
	for _, f := range p.Functions {
		if f.Kind == program.Score {
			direct.Function(f)
		}
	}
	for _, m := range p.Maneuvers {
		direct.Maneuver(m)
	}
	maps.DeleteFunc(used, func(f *program.Function, _ bool) bool {
		return f == nil || f.Kind == program.Define && f.Type.Kind != program.Bool && !named[f]
	})
	return used
}

// readSheet reads what is kept for each combatant and each pair. Players have their stats and state in front of them.
func (b *book) readSheet() {
	for _, f := range slices.Concat(b.Program.Fields, b.Program.Shared, b.Program.Pairs) {
		b.addDeclared(term, "", f.Decl).minor = true
	}
	for _, r := range b.Program.Relations {
		b.addDeclared(term, "", r.Decl)
		for _, f := range r.Fields {
			b.addDeclared(term, "", program.Decl{Name: r.Name + "." + f.Name, Doc: f.Doc, Span: f.Span}).minor = true
		}
	}
}

// readAmendments adds an entry for each amend that would otherwise go unmentioned, because it adds something such as
// a member of an enum or a "while".
func (b *book) readAmendments() {
	for _, c := range b.Linked.Changes {
		if c.Verb != link.Amends || c.Part != "" || c.New == nil {
			continue
		}
		keyword, doc := c.New.Header().Keyword, commentAbove(c.Span)
		switch {
		case strings.HasPrefix(c.Span.Text(), "remove"): // it only lost a mention of what is gone
		case keyword == "tactic", keyword == "relation" && doc == "" && !strings.Contains(c.Span.Text(), "while"):
		case keyword == "maneuver" || keyword == "family":
			if doc != "" {
				b.add(amendment, c.Name, program.Decl{Doc: doc, Span: c.Span}).minor = true
			}
		default:
			b.add(amendment, "", program.Decl{Name: c.Name + ", amended", Doc: doc, Span: c.Span}).minor = true
		}
	}
}
