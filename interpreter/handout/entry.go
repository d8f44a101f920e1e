package handout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// An entry is one declaration in English.
type entry struct {
	kind, name, doc string
	items           []item // all that it does, in sentences
	// cells are the same for a row of a table, and blocks for a section of its own, in the kinds that are laid out so.
	cells  []string
	blocks []block
	home   string // for a rule about one maneuver or family, which is told with it
}

func (e *entry) say(text string) { e.items = append(e.items, item{text: sentence(text)}) }

// fill reports false for what players have no use for: tactics, invariants, and whatever applies nowhere.
func (b *book) fill(e *entry, decl dsl.Decl) bool {
	switch d := decl.(type) {
	case *dsl.Play:
		b.play(e)
	case *dsl.Enum:
		e.say("it is " + dsl.Series(each(d.Members, func(m *dsl.Member) string { return words(m.Name.Text) }), "or"))
	case *dsl.Field:
		f := b.fields[e.name]
		e.cells, e.items = b.fieldRow(f), []item{{text: b.fieldSentence(f)}}
	case *dsl.Relation:
		b.relation(e)
	case *dsl.Maneuver:
		b.maneuver(e, d)
	case *dsl.Modifier:
		if m := b.applied[e.name]; m != nil {
			e.say(joined("to", dsl.Series(each(d.On, scoreName), "and")+":", b.amount(m), b.when(m, "if ")))
		}
	case *dsl.Stacking:
		e.say("of the " + term(e.name) + " modifiers to one score, only the best bonus and the worst penalty count")
	case *dsl.Forbid:
		b.forbid(e, d)
	case *dsl.Rule:
		b.rule(e, d)
	case *dsl.Event:
		return e.doc != ""
	case *dsl.Tactic, *dsl.Invariant:
	default:
		b.function(e, b.functions[e.name])
	}
	return len(e.items) > 0
}

func (b *book) play(e *entry) {
	play := b.rules.Program.Play
	e.name = "order of play"
	switch {
	case play.Rounds:
		e.say("everyone acts at once. The number of maneuvers that you may declare in a round is " + b.value(play.Actions))
		e.say("the phases of a round are " + dsl.Series(each(play.Phases.Members, term), "and") + ". All that happens in one phase lands together")
	case len(play.Order) > 0:
		e.say("your place in the order of turns, highest first, goes by " + strings.Join(each(play.Order, b.operand), ", and then by "))
	default:
		e.say("combatants take turns, in the order in which the GM lists them")
	}
}

func (b *book) fieldRow(f *program.Field) []string {
	values, usual := b.values(f.Type, f.Range), "must be given"
	if f.By != nil {
		values += ", for each " + strings.ToLower(words(f.By.Name))
	}
	if f.Default != nil {
		usual = b.value(f.Default)
	}
	return []string{bold(words(f.Name)), prose(f.Doc), values, usual}
}

func (b *book) fieldSentence(f *program.Field) string {
	row := b.fieldRow(f)
	return sentence(term(f.Name) + " is " + row[2] + " (usually " + row[3] + ")")
}

func (b *book) relation(e *entry) {
	relations := b.rules.Program.Relations
	r := relations[slices.IndexFunc(relations, func(r *program.Relation) bool { return r.Name == e.name })]
	who := each(r.Params[:], local)
	text := b.fact(&program.Expr{Op: program.Related, Relation: r, Args: who}, affirmed)
	if len(r.While) > 0 {
		text += ". This lasts only while " + strings.Join(each(r.While, func(c *program.Expr) string { return b.condition(c, true) }), ", and while ")
	}
	e.say(text)
	for _, f := range r.Fields {
		e.items = append(e.items, item{text: joined(b.fieldSentence(f), prose(f.Doc))})
	}
}

func local(v *program.Var) *program.Expr {
	return &program.Expr{Op: program.Local, Type: v.Type, Var: v}
}

func (b *book) function(e *entry, f *program.Function) {
	e.name = nameOf(f)
	params := each(f.Params, local)
	subject := b.call(f, params)
	switch {
	case f.Kind == program.Threshold:
		e.cells = []string{bold(title(e.name)), b.value(f.Result), e.doc}
		e.say(b.value(f.Result))
	case f.Kind == program.Table:
		b.table(e, f)
	case f.Kind == program.Effect:
		e.items = b.block(f.Body)
		if len(e.items) == 0 {
			e.say("it does nothing of itself")
		}
	case f.Kind == program.Choice:
		text := agree(b.value(params[0]), "chooses") + " " + b.values(f.Type, f.Range)
		if f.Allowing != nil {
			text += ", so long as this holds: " + b.demand(f.Allowing)
		}
		e.say(text + ". The usual answer is " + b.value(f.Result))
	case f.Kind == program.Defeat:
		e.say(agree(b.value(params[0]), "loses") + " if " + b.condition(f.Result, true))
	case len(f.Body) > 0:
		e.items = b.block(f.Body)
		if last := f.Body[len(f.Body)-1]; f.Result != nil && last.Kind != program.Return {
			e.say(b.result(f.Result))
		}
	case f.Type.Kind == program.Bool:
		e.say(b.stating(f.Result, func(m mood) string { return b.called(f, params, m) }))
	default:
		e.say(subject + " is " + b.value(f.Result))
	}
	if f.Once {
		e.say("it is found once a round, and stands for the rest of that round")
	}
}

func (b *book) table(e *entry, f *program.Function) {
	var rows [][]string
	for _, row := range f.Rows {
		rows = append(rows, []string{b.band(row), b.value(row.Result)})
		e.say(joined(words(f.Params[0].Name), b.band(row)) + ": " + b.value(row.Result))
	}
	header := []string{title(f.Params[0].Name), title(e.name)}
	// A short table lies on its side, and a long one is cut into several such, to fill the width of a page.
	const across = 8
	for chunk := range slices.Chunk(rows, across) {
		keys, results := []string{header[0]}, []string{bold(header[1])}
		for _, row := range chunk {
			keys, results = append(keys, row[0]), append(results, row[1])
		}
		e.blocks = append(e.blocks, table(keys, [][]string{results})...)
	}
}

func (b *book) forbid(e *entry, d *dsl.Forbid) {
	names := func(list []dsl.Name) []string { return each(list, func(n dsl.Name) string { return term(n.Text) }) }
	what := "no " + dsl.Series(names(d.On), "or")
	if d.All {
		what = strings.TrimSuffix("no maneuver but "+dsl.Series(names(d.Except), "or"), " but ")
	}
	for _, m := range b.rules.Program.Maneuvers {
		if at := slices.IndexFunc(m.Requires, func(r *program.Requirement) bool { return r.Span == d.Span }); at >= 0 {
			e.say(what + " is allowed if " + b.condition(m.Requires[at].Holds, false))
			return
		}
	}
}

func (b *book) rule(e *entry, d *dsl.Rule) {
	t := b.triggers[e.name]
	if t == nil {
		return
	}
	opening := dsl.Series(each(d.On, b.event), "or")
	if t.When != nil {
		opening += ", if " + b.condition(t.When, true)
	}
	e.items = []item{b.under(opening, t.Body)}
	homes := slices.Compact(each(d.On, func(on *dsl.Path) string { return cmp.Or(on.Owner.Text, on.Name.Text) }))
	if len(homes) == 1 && b.members[homes[0]] != nil {
		e.home = homes[0]
	}
}

func (b *book) event(on *dsl.Path) string {
	name := on.Name.Text
	timed := map[string]string{
		"turn_start": "as your turn starts", "turn_end": "as your turn ends", "change": "whenever anything changes",
		"round_start": "as a round starts", "round_end": "as a round ends",
	}
	switch {
	case on.Owner.Text != "":
		return "when " + term(on.Owner.Text) + " ends in " + term(name)
	case timed[name] != "":
		return timed[name]
	case b.members[name] != nil || b.functions[name] != nil:
		return "after " + term(name)
	}
	return "in the " + term(name) + " phase"
}
