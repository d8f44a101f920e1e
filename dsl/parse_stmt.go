package dsl

func (p *parser) body() []Stmt { return blockOf(p, p.statement) }

func (p *parser) statement() Stmt {
	start, keyword := p.here(), p.statementKeyword()
	p.form = keyword
	switch keyword {
	case "let":
		let := p.keyworded(p.partAfter)
		p.refuseBefore(let)
		return let.(*Let)
	case "if":
		return p.ifStatement()
	case "for":
		loop := opening(p, forGrammar, false)
		loop.Body = p.body()
		loop.Span = p.since(start)
		return loop
	case "start":
		stmt := startGrammar.read(p)
		stmt.Span = p.since(start)
		return stmt
	case "given":
		given := givenGrammar.read(p)
		given.Span = p.since(start)
		return given
	case "assign":
		return p.assignOrPerform()
	}
	p.Next()
	switch keyword {
	case "return":
		value := p.expr()
		return &Return{p.since(start), value}
	case "end":
		relation := p.plainCall()
		return &End{p.since(start), relation}
	case "say":
		text := p.text()
		return &Say{p.since(start), text}
	case "emit":
		call := p.callOrName()
		return &Emit{p.since(start), call}
	case "act":
		p.need("again")
		return &ActAgain{p.since(start)}
	case "do":
		return p.do(start)
	}
	expect := p.expect()
	expect.Span = p.since(start)
	return expect
}

// statementKeyword is "assign" when the first word is only a name, as in end.size = 2 or say(actor).
func (p *parser) statementKeyword() string {
	switch word, next := p.Peek(), p.ahead(1); {
	case isOneOf(next, ".", "[", "=", "+=", "-="):
	case p.at("if", "return"), p.inTest && p.at("expect"):
		return word.Value
	case next.Value == "(":
	case p.at("let", "for", "start", "end", "say", "emit", "act"), p.inTest && p.at("given", "do"):
		return word.Value
	case p.at("given", "do", "expect"):
		panic(Errorf(spanOf(word), "%s belongs in a test", describe(word)).WithHint("for example: %s", examples["test"]))
	case p.at(partKeywords...) && isPlainWord(next), p.atDeclaration():
		panic(Errorf(spanOf(word), "%s cannot stand among statements", describe(word)).WithHint(`move it out of this block, past the "}"`))
	}
	return "assign"
}

func (p *parser) ifStatement() *If {
	start := p.here()
	stmt := opening(p, ifGrammar, false)
	stmt.Then = p.body()
	switch {
	case !p.take("else"):
	case p.at("if"):
		p.enterBlock()
		stmt.Else = []Stmt{p.ifStatement()}
		p.blocks--
	default:
		stmt.Else = p.body()
	}
	stmt.Span = p.since(start)
	return stmt
}

func (p *parser) callOrName() *Call {
	if p.ahead(1).Value == "(" {
		return p.plainCall()
	}
	name := p.name()
	return &Call{Span: name.Span, Name: name}
}

func (p *parser) assignOrPerform() Stmt {
	start, checkpoint := p.here(), p.MakeCheckpoint()
	first := p.Peek()
	call := p.callOrName()
	switch {
	case p.atItemEnd():
		return &Perform{call.Span, call}
	case p.behind(1) == first && (p.Peek().Type == wordToken || p.Peek().Type == stringToken):
		panic(Errorf(call.Span, "%s does not start a statement", describe(first)).WithHint("for example: %s", examples["assign"]).
			WithSuggestion(first.Value, append([]string{"if", "for"}, lineKeywords...)))
	}
	p.LoadCheckpoint(checkpoint)
	target := p.postfix()
	switch target.(type) {
	case *Dot, *Index, *Ref:
	default:
		panic(expected(""))
	}
	if !p.at("=", "+=", "-=") {
		panic(expected(`"=", "+=" or "-="`))
	}
	assign := assignGrammar.read(p)
	assign.Target, assign.Span = target, p.since(start)
	return assign
}

func (p *parser) do(start int) Stmt {
	do := &Do{}
	do.Actions = separated(&p.cursor, "and", func() *Action {
		action := p.action()
		do.Rolling = append(do.Rolling, p.totals()...)
		return action
	})
	do.Span = p.since(start)
	return do
}

func (p *parser) expect() *Expect {
	next := p.ahead(1)
	named := next.Type == wordToken && !isReserved(next.Value)
	switch {
	case named && p.take("outcome"):
		return &Expect{Kind: ExpectOutcome, Outcome: p.path()}
	case (named || next.Type == stringToken) && p.take("refused"):
		expect := &Expect{Kind: ExpectRefused, Actions: separated(&p.cursor, "and", p.action)}
		if p.take("by") {
			expect.By = p.name()
		}
		return expect
	case p.at("chance", "mean") && next.Value == "(":
		return p.expectFigure()
	}
	return &Expect{Value: p.expr()}
}

func (p *parser) expectFigure() *Expect {
	expect := &Expect{Kind: ExpectMean}
	if p.Next().Value == "chance" {
		expect.Kind = ExpectChance
	}
	expect.Value = p.bracketed()
	if !p.take("==") {
		p.need("is")
	}
	expect.About = p.take("about")
	expect.Figure = p.signed()
	if expect.Kind == ExpectChance {
		p.need("%")
	}
	return expect
}
