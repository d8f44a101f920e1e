package dsl

func (p *parser) maneuverPart() Part {
	if first := p.Peek(); !p.at(partKeywords...) {
		if p.form = ""; first.Type != wordToken {
			panic(expected("a part of a maneuver"))
		}
		d := Errorf(spanOf(first), "%s does not start a part of a maneuver", describe(first))
		if p.at(lineKeywords...) || p.at("if", "for") || isOneOf(p.ahead(1), ".", "(") {
			panic(d.WithHint(`a statement belongs inside an outcome, as in "outcome done otherwise { … }"`))
		}
		panic(d.WithHint("a part starts with option, requires, score, let, outcome, phase or free").WithSuggestion(first.Value, partKeywords))
	}
	return p.keyworded(p.partAfter)
}

func (p *parser) partAfter(keyword Name) Part {
	switch keyword.Text {
	case "option":
		line := optionGrammar.read(p)
		return &Option{line.Head, line.Type, line.Default, line.AfterName || line.AfterType || line.AfterDefault}
	case "requires":
		return requiresGrammar.read(p)
	case "score":
		score := scoreGrammar.read(p)
		if len(score.Params) > 0 {
			panic(Errorf(score.Params[0].Span, "a maneuver's own score has no parameters").
				WithHint("leave out the brackets: it sees the maneuver's names already"))
		}
		return score
	case "let":
		return letGrammar.read(p)
	case "outcome":
		outcome := opening(p, outcomeGrammar, true)
		if p.at("{") {
			outcome.Body = p.body()
		}
		return outcome
	case "phase":
		p.take("=")
		return &Phase{Head{Name: keyword}, p.expr()}
	case "free":
		return &Free{Head{Name: keyword}}
	case "remove":
		return p.remove()
	}
	whole := func() Part {
		if p.at("replace", "remove") {
			panic(expected("a part of a maneuver"))
		}
		return p.maneuverPart()
	}
	if p.at("phase") {
		with := whole()
		return &Replace{Head: Head{Name: with.Header().Name}, With: with}
	}
	return p.replace(whole)
}

func (p *parser) relationPart() Part {
	if p.at("while") && !isOneOf(p.ahead(1), "=", ":") {
		return p.keyworded(func(keyword Name) Decl { return &While{Head{Name: keyword}, p.expr()} })
	}
	return p.headed("field", func() Decl { return fieldGrammar.read(p) })
}

func (p *parser) row() Part {
	return p.headed("row", func() Decl {
		key, name := p.key()
		if key.Min != nil && p.at("-", "+") {
			panic(Errorf(spanOf(p.Peek()), "a band is written with two dots").WithHint(`write 3..4 for "3 to 4", and 5.. for "5 or more"`))
		}
		p.need(":")
		return &Row{Head{Name: name}, key, p.expr()}
	})
}

func (p *parser) member() Part {
	return p.headed("member", func() Decl {
		member := &Member{Head{Name: p.name()}}
		if p.take("before") {
			member.Before = p.name()
		}
		return member
	})
}

func (p *parser) tacticLine() Part {
	if p.at("choose") && p.ahead(2).Value == "=" {
		return p.keyworded(func(Name) Decl { return chooseGrammar.read(p) })
	}
	return p.headed("line", func() Decl {
		line := &TacticLine{Action: p.action()}
		line.Name = line.Action.Words[0].(*Ref).Name
		if p.takeAnyCase("when") {
			line.When = p.expr()
		}
		return line
	})
}

// amendment reads a line of "amend kind name { … }".
func (p *parser) amendment(kind string) Part {
	var read func() Part
	switch kind {
	case "relation":
		read = p.relationPart
	case "enum":
		read = p.member
	case "table":
		read = p.row
	case "tactic":
		read = p.tacticLine
	default:
		return p.maneuverPart()
	}
	// A field, member or key may itself be called replace or remove.
	if next := p.ahead(1); !p.at("replace", "remove") || isOneOf(next, "=", ":", ",", "|", "}", "\n") {
		return read()
	}
	return p.keyworded(func(keyword Name) Decl {
		switch {
		case keyword.Text == "replace":
			return p.replace(read)
		case kind == "table":
			key, name := p.key()
			return &Remove{Head: Head{Name: name}, Key: key}
		}
		return p.remove()
	})
}
