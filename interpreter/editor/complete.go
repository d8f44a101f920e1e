package editor

import (
	"path"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check"
	"github.com/clinch-rules/clinch/rulesets"
)

// A Completion is what may be typed at a place. The editor narrows it down by the text in Range, which an item replaces.
type Completion struct {
	Range
	Items []Item `json:"items"` // the likeliest first
}

// An Item is one thing that may be typed.
type Item struct {
	Label string `json:"label"`
	// Kind is the word that declares it, or keyword, function, field, member, parameter, phase, file or ruleset.
	Kind   string `json:"kind"`
	Detail string `json:"detail,omitempty"` // the first line of its declaration
	Doc    string `json:"doc,omitempty"`
}

// Complete lists the keywords and names that fit at an offset. The line there need not parse.
func (d *Document) Complete(offset int) Completion {
	at := bytesIn(d.source.Text, offset)
	s := scope{cursorAfter(d.source.Text[:at]), d.parsed.Decls, d.checked}
	if d.linked != nil {
		s.decls = slices.DeleteFunc(slices.Clone(d.linked.Decls), func(decl dsl.Decl) bool { return d.linked.Hidden[decl.Header().Name.Text] })
	}
	var items []Item
	switch {
	case s.InComment:
	case s.InQuotes:
		items = d.paths(s.first(), d.source.Text[s.Start:at])
	case s.InPlaceholder && s.last(0) == `"`:
		items = s.values()
	case len(s.line) == 0:
		items = s.lineStarts()
	default:
		items = s.midLine()
	}
	completion, seen := Completion{rangeOf(d.source.Span(s.Start, at)), []Item{}}, map[string]bool{}
	for _, item := range items {
		if !seen[item.Label] {
			completion.Items, seen[item.Label] = append(completion.Items, item), true
		}
	}
	return completion
}

// paths lists what extends or include may name.
func (d *Document) paths(keyword, typed string) (items []Item) {
	if keyword != "extends" && keyword != "include" {
		return nil
	}
	for _, entry := range rulesets.Catalog() {
		if keyword == "extends" && entry.Kind != rulesets.Encounter {
			items = append(items, Item{Label: entry.Name, Kind: "ruleset", Detail: "shipped " + string(entry.Kind)})
		}
	}
	folder, _ := path.Split(typed)
	if folder == "" {
		folder = "./"
	}
	for _, name := range d.folders.list(beside(d.source.Name, folder)) {
		if isRules(name) && beside(d.source.Name, folder+name) != d.source.Name {
			items = append(items, Item{Label: folder + name, Kind: "file"})
		}
	}
	return items
}

func (s scope) lineStarts() []Item {
	changes := ""
	if nth(s.declared, 0) == "amend" {
		changes = " replace remove"
	}
	switch s.block() {
	case "":
		return labeled("keyword", append(dsl.DeclarationKeywords(), "hidden", "shared")...)
	case "maneuver", "family":
		return keywords("option requires score let outcome phase cost free hidden replace remove")
	case "relation":
		return keywords("while" + changes)
	case "play":
		return keywords("order phases actions")
	case "enum":
		return nil
	case "table":
		return append(s.members(), keywords(changes)...)
	case "tactic":
		return append(s.named("maneuver"), keywords("pass follow choose"+changes)...)
	case "test":
		return slices.Concat(keywords("given do expect let start end"), s.locals(), s.named("effect", "relation"))
	}
	statements := "let if else for start end say emit act do hidden"
	switch header := unqualified(s.declared); {
	case header[0] == "define":
		statements += " return"
	case header[0] == "rule" && nth(header, 2) == "before":
		statements += " spoil"
	}
	return slices.Concat(s.locals(), keywords(statements), s.named("effect", "relation"), s.fields(false))
}

// midLine completes after the first word of a line.
func (s scope) midLine() []Item {
	last, keyword := s.last(0), s.keyword()
	if last == "." {
		return s.afterDot()
	}
	for _, complete := range []func() ([]Item, bool){s.factorOrder, s.changeTargets, s.header} {
		if items, ok := complete(); ok {
			return items
		}
	}
	var likely []Item
	switch {
	case last == "start" && len(s.line) == 1:
		return s.named("relation")
	case last == "end" && len(s.line) == 1:
		return append(s.named("relation"), keywords("turn")...)
	case last == "follow" && s.block() == "tactic" && len(s.line) == 1 && s.parts("follow") == nil:
		return s.named("tactic")
	case last == "or" && slices.Contains([]string{"round", "rounds", "turn"}, s.last(1)):
		return keywords("longer")
	case last == "roll":
		likely = keywords("each")
	case last == "emit", last == "(" && s.last(1) == "emitted":
		return s.named("event")
	case last == "choose", s.listAfter() == "choosing":
		return s.named("choice")
	case keyword == "expect" && (last == "outcome" || last == "(" && s.last(1) == "outcome"):
		return s.allParts(bare, "outcome")
	case last == "(" && s.last(1) == "outcome":
		return s.allParts(dotted, "outcome")
	case keyword == "expect" && last == "by":
		return append(s.allParts(bare, "requires", "option"), s.named("forbid")...)
	case last == "expect":
		likely = keywords("outcome chance mean refused said emitted")
	case keyword == "given" && (last == "with" || last == ","):
		return append(s.fields(true), keywords("side tactic")...)
	case keyword == "given" && last == "=" && s.last(1) == "tactic":
		return s.named("tactic")
	case keyword == "start" && slices.Contains(s.line, "with") && (last == "with" || last == ","):
		return s.parts(s.line[1])
	case last == "phase":
		likely = s.phases()
	case last == "in" && s.last(2) == "for":
		likely = keywords("everyone")
		if keyword != "for" { // an aggregate may go through a pool
			likely = append(likely, s.locals()...)
		}
		return likely
	case last == "[":
		if field, ok := s.find(s.last(1)).(*dsl.Field); ok {
			likely = s.parts(field.By.Text)
		}
	case last == "=" || last == "==" || last == "!=" || last == "is":
		likely = s.valuesFor(s.beforeBrackets(1))
	case last == "not" && s.last(1) == "is":
		likely = s.valuesFor(s.beforeBrackets(2))
	case keyword == "do" || keyword == "expect" && nth(s.line, 1) == "refused" || s.block() == "tactic" && !slices.Contains(s.line, "when"):
		return s.action()
	}
	if s.endsValue() && likely == nil {
		if keyword == "modifier" && slices.Contains(s.line, "times") && !slices.Contains(s.line, "when") {
			likely = keywords("rounded after before")
		}
		return slices.Concat(likely, s.verbs(),
			keywords("and or is in not then else when because otherwise as for if until by with allowing keep exploding"))
	}
	return append(likely, s.values()...)
}

// values lists what an expression may start with.
func (s scope) values() []Item {
	declared := s.named("threshold", "define", "table", "score", "relation", "defeat", "choice", "enum")
	items := slices.Concat(s.locals(), declared, s.fields(false))
	if keyword := s.keyword(); keyword == "stat" || keyword == "state" { // a default or a range reads stats by bare name
		items = append(items, s.named("stat")...)
	}
	items = slices.Concat(items, s.members(), labeled("function", check.BuiltIns()...), keywords("not if roll true false anyone"))
	if s.keyword() == "modifier" && s.last(0) == ":" {
		items = append(items, labeled("keyword", "times", "at most", "at least")...)
	}
	return items
}

// endsValue reports whether an operator is due, rather than a value.
func (s scope) endsValue() bool {
	last := s.last(0)
	return last == ")" || last == "]" || last == `"` || isWord(last) && !slices.Contains(strings.Fields(
		"and or not is in if then else when roll by return while expect allowing times most least for of highest lowest each cost"), last)
}

func (s scope) afterDot() []Item {
	owner := s.beforeBrackets(1)
	called := s.last(1) == ")"
	switch decl := s.find(owner).(type) {
	case *dsl.Relation:
		if called {
			return s.parts(owner)
		}
	case *dsl.Enum:
		return membersOf(decl)
	case *dsl.Maneuver:
		if after := s.listAfter(); after == "on" && s.keyword() == "modifier" {
			return s.parts(owner, "score")
		} else if after == "on" || after == "outcome" || after == "(" && slices.Contains(s.line, "outcome") {
			return s.parts(owner, "outcome")
		}
	case *dsl.Threshold:
		return keywords("count sides add")
	}
	if s.last(2) == "." { // no field holds a combatant, so this can only be dice
		return keywords("count sides add")
	}
	if slices.ContainsFunc(s.locals(), func(local Item) bool { return local.Label == owner && local.Kind == "let" }) {
		return append(s.fields(true), keywords("count")...) // it may be a pool
	}
	return s.fields(true)
}

// action completes the words of a do or of a tactic's line.
func (s scope) action() []Item {
	for i := len(s.line) - 1; i >= 0 && s.line[i] != "and"; i-- {
		if _, ok := s.find(s.line[i]).(*dsl.Maneuver); ok {
			more := "choosing rolling and by"
			if s.block() == "tactic" {
				more = "choosing when"
			} else if s.declared[0] != "test" {
				more = ""
			}
			return slices.Concat(s.locals(), s.parts(s.line[i], "option"), keywords(more))
		}
	}
	if last := s.last(0); last == "do" || last == "refused" || last == "and" {
		return append(s.locals(), s.named("effect")...)
	}
	return slices.Concat(s.named("maneuver"), keywords("pass"), s.locals())
}
