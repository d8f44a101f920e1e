package dsl

import (
	"slices"
	"strings"
)

// headed reads a Decl and fills in its Head. The name is left to read.
func (p *parser) headed(keyword string, read func() Decl) Decl {
	start, doc := p.here(), p.doc()
	p.form = keyword
	decl := read()
	head := decl.Header()
	head.Span, head.Keyword, head.Doc = p.since(start), keyword, doc
	if replace, ok := decl.(*Replace); ok && replace.With != nil {
		replace.With.Header().Doc = doc
	}
	return decl
}

// keyworded reads a Decl that opens with its keyword.
func (p *parser) keyworded(read func(keyword Name) Decl) Decl {
	return p.headed(p.Peek().Value, func() Decl { return read(p.name()) })
}

func (p *parser) declaration() Decl {
	if !p.at(topKeywords...) {
		panic(p.notADeclaration())
	}
	return p.keyworded(p.declarationAfter)
}

func (p *parser) declarationAfter(keyword Name) Decl {
	switch keyword.Text {
	case "ruleset":
		return &Ruleset{Head{Name: p.quoted()}}
	case "extends":
		return &Extends{Head{Name: p.quoted()}}
	case "include":
		return &Include{Head{Name: p.quoted()}}
	case "play":
		return p.play(keyword)
	case "enum":
		return p.enum()
	case "stat", "state":
		return fieldGrammar.read(p)
	case "relation":
		return p.relation()
	case "threshold":
		return thresholdGrammar.read(p)
	case "define":
		return p.define()
	case "table":
		table := opening(p, tableGrammar, false)
		table.Rows = blockOf(p, func() *Row { return p.row().(*Row) })
		return table
	case "score":
		return scoreGrammar.read(p)
	case "modifier":
		return modifierGrammar.read(p)
	case "stacking":
		return stackingGrammar.read(p)
	case "maneuver", "family":
		maneuver := opening(p, maneuverGrammar, keyword.Text == "family")
		if p.at("{") {
			maneuver.Parts = blockOf(p, p.maneuverPart)
		}
		return maneuver
	case "forbid":
		return forbidGrammar.read(p)
	case "effect":
		effect := opening(p, effectGrammar, false)
		effect.Body = p.body()
		return effect
	case "rule":
		rule := opening(p, ruleGrammar, false)
		rule.Body = p.body()
		return rule
	case "choice":
		return choiceGrammar.read(p)
	case "event":
		return eventGrammar.read(p)
	case "defeat":
		return defeatGrammar.read(p)
	case "tactic":
		return &Tactic{Head{Name: p.name()}, blockOf(p, p.tacticLine)}
	case "invariant":
		return invariantGrammar.read(p)
	case "test":
		p.inTest = true
		defer func() { p.inTest = false }()
		return &Test{Head{Name: p.quoted()}, p.body()}
	case "replace":
		return p.replace(func() Decl {
			if !p.at(topKeywords...) || p.at("extends", "include", "replace", "remove", "amend") {
				p.name()
				panic(expected(`"="`))
			}
			return p.declaration()
		})
	case "remove":
		return p.remove()
	}
	return p.amend()
}

func (p *parser) play(keyword Name) Decl {
	p.need("in")
	play := &Play{Head: Head{Name: keyword}, Rounds: p.take("rounds")}
	if !play.Rounds && !p.take("turns") {
		panic(expected(`"turns" or "rounds"`))
	}
	if p.at("{") {
		p.block(func() {
			for p.playSetting(play); p.at("phases", "actions"); {
				p.playSetting(play)
			}
		})
	}
	return play
}

func (p *parser) playSetting(play *Play) {
	switch word := p.Peek(); {
	case !play.Rounds && play.Order == nil && p.take("order"):
		p.need("=")
		play.Order = separated(&p.cursor, ",", p.expr)
	case play.Rounds && play.Phases == nil && p.take("phases"):
		p.take("=")
		play.Phases = separated(&p.cursor, ",", p.name)
	case play.Rounds && play.Actions == nil && p.take("actions"):
		p.need("=")
		play.Actions = p.expr()
	case word.Type != wordToken:
		panic(expected("a name"))
	default:
		panic(Errorf(spanOf(word), "%s cannot be set here", describe(word)).
			WithHint(`play in turns takes "order = …", and play in rounds takes "phases …" and "actions = …", each once`))
	}
}

func (p *parser) enum() Decl {
	line := enumGrammar.read(p)
	enum := &Enum{Head: line.Head}
	for _, name := range line.Members {
		enum.Members = append(enum.Members, &Member{Head{Span: name.Span, Keyword: "member", Name: name}})
	}
	return enum
}

func (p *parser) relation() Decl {
	line := opening(p, relationGrammar, true)
	if !canBeVerb(line.Verb.Text) {
		p.report(Errorf(line.Verb.Span, "%q has another job in the language, so it cannot be a relation's verb", line.Verb.Text).
			WithHint("choose another word"))
	}
	relation := &Relation{Head: line.Head, Params: [2]Name{line.First, line.Second}, Verb: line.Verb, Mutual: line.Mutual}
	if p.at("{") {
		p.block(func() {
			switch part := p.relationPart().(type) {
			case *Field:
				relation.Fields = append(relation.Fields, part)
			case *While:
				relation.While = append(relation.While, part)
			}
		})
	}
	return relation
}

func (p *parser) define() Decl {
	define := opening(p, defineGrammar, true)
	switch {
	case define.Value != nil:
	case p.at("{"):
		define.Body = p.body()
	default:
		panic(expected(`"=" or "{"`))
	}
	return define
}

// replace reads what follows the keyword: "name = amount", or whatever whole reads.
func (p *parser) replace(whole func() Decl) Decl {
	if p.ahead(1).Value != "=" {
		with := whole()
		return &Replace{Head: Head{Name: with.Header().Name}, With: with}
	}
	name := p.name()
	p.need("=")
	return &Replace{Head: Head{Name: name}, Amount: p.amount()}
}

func (p *parser) remove() Decl {
	remove := &Remove{}
	if next := p.ahead(1); (next.Type == wordToken || next.Type == stringToken) &&
		(p.at(topKeywords...) || p.at(partKeywords...) || p.at("choose")) {
		remove.Kind = p.Next().Value
	}
	if remove.Kind == "test" {
		remove.Name = p.quoted()
	} else {
		remove.Name = p.name()
	}
	return remove
}

func (p *parser) amend() Decl {
	if !p.at("maneuver", "family", "relation", "enum", "table", "tactic") {
		panic(expected(`"maneuver", "family", "relation", "enum", "table" or "tactic"`))
	}
	amend := &Amend{Kind: p.Next().Value}
	amend.Name = p.name()
	p.block(func() {
		amend.Parts = append(amend.Parts, p.amendment(amend.Kind))
		for amend.Kind == "enum" && p.take("|") {
			amend.Parts = append(amend.Parts, p.amendment(amend.Kind))
		}
	})
	return amend
}

func (p *parser) refuseBefore(decl Decl) {
	if before := decl.Header().Before; before.Text != "" {
		p.report(Errorf(before.Span, `"before" places only the parts inside a declaration`).
			WithHint("take it out: declarations may stand in any order"))
	}
}

// guessHead names the declaration that comes next, in case it has a mistake.
func (p *parser) guessHead() *Head {
	first := p.Peek()
	head := &Head{Span: spanOf(first)}
	if keyword := strings.ToLower(first.Value); slices.Contains(topKeywords, keyword) {
		head.Keyword = keyword
	} else if p.ahead(1).Type == wordToken || p.ahead(1).Type == stringToken {
		head.Keyword = Suggest(first.Value, topKeywords)
	}
	name := p.ahead(1)
	switch {
	case head.Keyword == "play" || head.Keyword == "":
		name = first
	case slices.Contains([]string{"replace", "remove", "amend"}, head.Keyword) && isOneOf(name, topKeywords...) && p.ahead(2).Type == wordToken:
		name = p.ahead(2)
	}
	if name.Type == wordToken {
		head.Name = Name{spanOf(name), name.Value}
	}
	return head
}

func (p *parser) notADeclaration() error {
	first, second := p.Peek(), p.ahead(1)
	if p.form = ""; first.Type != wordToken {
		return expected("a declaration")
	}
	d := Errorf(spanOf(first), "%s does not start a declaration", describe(first))
	switch {
	case second.Value == "=":
		return d.WithHint(`write "threshold %[1]s = …" for a new number, or "replace %[1]s = …" to change one`, first.Value)
	case p.at(partKeywords...):
		return d.WithHint(`it belongs inside a maneuver: to add it to one, put it in "amend maneuver NAME { … }"`)
	case p.at(lineKeywords...) || p.at("if", "for") || second.Value == ".":
		return d.WithHint("a statement belongs inside an outcome, an effect, a rule or a test")
	case second.Value == "on":
		return d.WithHint(`put "modifier", "rule" or "forbid" before it`)
	}
	return d.WithHint(`a line here starts with a word such as stat, threshold, modifier or replace, and a comment with #`).
		WithSuggestion(first.Value, topKeywords)
}
