package encounter

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/check"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Resolve gives the encounter's names their meaning in a ruleset, and reads its sheets.
// The Scene is nil if there is any mistake; there may be warnings either way.
// Ranges and missing stats are left to whoever starts the fight.
func Resolve(e *Encounter, rules *check.Checked, files link.Files) (*program.Scene, dsl.Diagnostics) {
	p := rules.Program
	r := &resolver{encounter: e, rules: rules, files: files, program: p, fieldNames: fieldNames(p.Fields), sheets: map[string]*Sheet{}}
	if len(e.Combatants) > limits.Combatants {
		r.errorf(e.Combatants[limits.Combatants].ID.Span, "%d combatants are too many: the limit is %d", len(e.Combatants), limits.Combatants)
		return nil, r.list
	}
	scene := &program.Scene{Entrants: r.entrants(), Shared: r.shared()}
	scene.Bonds, scene.Pairs = r.bonds(r.ownRelations()), r.pairs
	scene.Omitted = slices.Concat(e.Omitted, r.omitted)
	r.warnOfUnmodeled()
	if r.errors > 0 {
		return nil, r.list
	}
	return scene, r.list
}

type resolver struct {
	problems
	rules      *check.Checked
	files      link.Files
	encounter  *Encounter
	program    *program.Program
	fieldNames []string
	positions  program.Positions
	sheets     map[string]*Sheet
	values     int                   // taken from sheets so far
	unmodeled  []string              // for each sheet, its traits that matter and have no rules
	pairs      []program.PairSetting // from the relations that name a stat of a pair
	omitted    []string              // what only the encounter's Alternatives have
}

func fieldNames(fields []*program.Field) []string {
	return namesOf(fields, func(f *program.Field) string { return f.Name })
}

// normalized trims an ID or a side and composes its accents, so that it matches what is typed later.
func normalized(name string) string { return norm.NFC.String(strings.TrimSpace(name)) }

func (r *resolver) entrants() (entrants []program.Entrant) {
	ids := namesOf(r.encounter.Combatants, func(c *Combatant) string { return normalized(c.ID.Text) })
	r.positions = program.PositionsOf(ids)
	sides := map[string]string{}
	uses := map[string]int{}
	for i, given := range r.encounter.Combatants {
		id := ids[i]
		if first, _ := r.positions.Find(id); first != i {
			r.twice(given.ID, r.encounter.Combatants[first].ID)
		} else if id == "" {
			r.errorf(given.ID.Span, "a combatant needs an ID")
		}

		c := r.ownPart(r.withSheets(*given))
		side := cmp.Or(normalized(c.Side.Text), id)
		if !r.positions.Alike(side) { // those whose ids differ only in spelling are no allies for that
			side = cmp.Or(sides[dsl.Fold(side)], side)
			sides[dsl.Fold(side)] = side
		}
		name := c.Name.Text // only displayed, so it stays as it was written
		if strings.TrimSpace(name) == "" {
			name = id
		}
		uses[name]++
		entrants = append(entrants, program.Entrant{
			ID: id, Name: name, Side: side, Span: c.ID.Span, Tactic: r.tactic(&c),
			Values: r.settings(c.Values, r.program.Fields, "these rules have no stat or state", ownKeys()),
		})
	}
	// Several who share a sheet are told apart by their IDs, unless they were given the same name on purpose.
	for i := range entrants {
		if uses[entrants[i].Name] > 1 && r.encounter.Combatants[i].Name.Text == "" {
			entrants[i].Name = entrants[i].ID
		}
	}
	return entrants
}

// settings parses values for fields. It skips any that a later one overrides, so that a key beside a sheet can mend a bad value in it.
func (r *resolver) settings(values []Value, fields []*program.Field, noSuch string, otherKeys []string) (settings []program.Setting) {
	names := fieldNames(fields)
	type slot struct {
		field  *program.Field
		member int64
	}
	slots := make([]slot, len(values))
	last := map[slot]int{} // the position, from 1, of the last value for each slot; member 0 sets every member
	for i, v := range values {
		if r.full() {
			return nil
		}
		if at := indexByName(names, v.Name.Text); at < 0 {
			problem := r.errorf(v.Name.Span, "%s %q", noSuch, v.Name.Text)
			hintAtPunctuation(hintAmong(problem, v.Name.Text, slices.Concat(names, otherKeys)), v.Name.Text)
			r.hintAtOwner(problem, v.Name.Text)
		} else if member, ok := r.member(fields[at], v); ok {
			slots[i] = slot{fields[at], member}
			last[slots[i]] = i + 1
		}
	}
	for i, s := range slots {
		if s.field == nil || max(last[s], last[slot{s.field, 0}]) > i+1 {
			continue
		}
		if constant, problem := ParseValue(s.field.Name, values[i].Value, s.field.Type); problem != nil {
			r.add(problem)
		} else {
			settings = append(settings, program.Setting{Field: s.field, Member: s.member, Value: constant})
		}
	}
	return settings
}

// hintAtPunctuation explains the stray keys that YAML makes of {Speed: 5,75} and {ST:12}.
func hintAtPunctuation(problem *dsl.Diagnostic, key string) {
	switch {
	case strings.Trim(key, "0123456789") == "":
		problem.WithHint("a comma ends a value here, so write a decimal with a point, as in 5.75")
	case strings.ContainsAny(key, ":="):
		problem.WithHint(`write "name: value", with a colon and a space`)
	}
}

func (r *resolver) member(field *program.Field, v Value) (int64, bool) {
	switch {
	case v.Member.Text == "":
		return 0, true
	case field.By == nil:
		r.errorf(v.Member.Span, "%s has a single value, so it takes no %q", field.Name, v.Member.Text).
			WithHint("write the value after the colon, and line the next key up with %s", field.Name)
		return 0, false
	}
	at := indexByName(field.By.Members, v.Member.Text)
	if at < 0 {
		problem := r.errorf(v.Member.Span, "%s has no %s %q", field.Name, field.By.Name, v.Member.Text)
		hintAtPunctuation(hintAmong(problem, v.Member.Text, field.By.Members), v.Member.Text)
	}
	return int64(at + 1), at >= 0
}

// bonds resolves the entries of "relations". Those that name a stat of a pair go to r.pairs.
func (r *resolver) bonds(relations []*Relation) (bonds []program.Bond) {
	type pairing struct{ name, first, second int }
	names, seen := r.pairNames(), map[pairing]dsl.Span{}
	// isNew reports whether an entry is between two different combatants, for the first time.
	isNew := func(given *Relation, key pairing, between string) bool {
		switch earlier, twice := seen[key]; {
		case key.first < 0 || key.second < 0:
		case key.first == key.second:
			r.errorf(given.Second.Span, "%s two different combatants, and this names %q twice", between, given.Second.Text)
		case twice:
			r.errorf(given.Name.Span, "this %s is given twice", names[key.name]).WithHint("keep one").WithNote(earlier, "the first is here")
		default:
			seen[key] = given.Name.Span
			return true
		}
		return false
	}
	for _, given := range relations {
		if r.full() {
			break
		}
		first, second := r.position(given.First), r.position(given.Second)
		key := pairing{indexByName(names, given.Name.Text), first, second}
		switch stat := key.name - len(r.program.Relations); {
		case key.name < 0:
			hintAmong(r.errorf(given.Name.Span, "these rules have no relation %q", given.Name.Text), given.Name.Text, names)
		case stat < 0:
			relation := r.program.Relations[key.name]
			values := r.settings(given.Values, relation.Fields, "the relation "+relation.Name+" has no field", nil)
			if relation.Mutual {
				key.first, key.second = min(first, second), max(first, second)
			}
			if isNew(given, key, "a relation joins") {
				bonds = append(bonds, program.Bond{Relation: relation, First: first, Second: second, Values: values, Span: given.Name.Span})
			}
		case isNew(given, key, names[key.name]+" is between"):
			r.pair(r.program.Pairs[stat], given, [2]int{first, second})
		}
	}
	return bonds
}

func (r *resolver) position(id Text) int {
	if at, known := r.positions.Find(id.Text); known {
		return at
	}
	hintAmong(r.errorf(id.Span, "there is no combatant %q", id.Text), id.Text, r.encounter.ids())
	return -1
}

func (p *problems) twice(id, first Text) {
	p.errorf(id.Span, "there are two combatants %q", id.Text).WithHint(`give each its own ID; with "name" they can still be shown alike`).
		WithNote(first.Span, "the first is here")
}
