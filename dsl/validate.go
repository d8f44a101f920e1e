package dsl

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl/internal/advice"
	"github.com/clinch-rules/clinch/dsl/internal/lex"
)

// validate checks the rules of syntax that the tags leave out, because stating them there would need another node or give a worse error.
func (p *parser) validate(node Node, tokens []token) {
	switch n := node.(type) {
	case *Play:
		validatePlay(n, tokens)
	case *Relation:
		if !lex.CanBeVerb(n.Verb.Text) {
			panic(Errorf(n.Verb.Span, "%q has another job in the language, so it cannot be a relation's verb", n.Verb.Text).
				WithHint("choose another word"))
		}
	case *Maneuver:
		if n.Keyword == "maneuver" && tokens[len(tokens)-1].Value != "}" {
			p.failAt(n.End, `"{"`)
		}
	case *Score:
		if len(n.Params) > 0 && lex.Block(&tokens[0]) != lex.TopLevel {
			panic(Errorf(n.Params[0].Span, "a maneuver's own score has no parameters").
				WithHint("leave out the brackets: it sees the maneuver's names already"))
		}
	case *Remove:
		if n.Kind != "" && n.Kind != "choose" && !lex.OpensLine(n.Kind) || n.Kind != "test" && tokens[len(tokens)-1].Type == lex.String {
			p.failAt(n.Name.Start, "")
		}
	case *Amount:
		if n.Kind != Times && (n.Rounding != Unrounded || n.After != nil || n.Before != nil) {
			panic(Errorf(n.Span, `only an amount with "times" can be rounded, or go after or before another`).
				WithHint("for example: times 1/2 rounded down after tough"))
		}
	case *Type:
		if comparison, ok := n.Max.(*Binary); ok && comparison.Op == "==" {
			p.failAt(comparison.OpSpan.Start, "")
		}
	case *Start:
		p.needBrackets(n.Relation)
	case *End:
		p.needBrackets(n.Relation)
	case *TacticLine:
		p.refuseRolling(n.Action)
	case *Declared:
		p.refuseRolling(n.Action)
	case *Total:
		for _, number := range append([]*Signed{n.Sum}, n.Faces...) {
			if number != nil && number.Places > 0 {
				panic(Errorf(number.Span, "the total of a roll is a whole number"))
			}
		}
	case *Call:
		p.refuseDecimalComma(n.Args)
	case *In:
		p.refuseDecimalComma(n.List)
	}
}

func validatePlay(play *Play, tokens []token) {
	unset := map[string]bool{"actions": true, "order": !play.Rounds, "phases": play.Rounds}
	for i, t := range tokens[:len(tokens)-1] {
		allowed, setting := unset[t.Value]
		if !setting || tokens[i+1].Value != "=" && (t.Value != "phases" || tokens[i+1].Type != lex.Name) {
			continue
		}
		if !allowed {
			panic(diagnosticOf(advice.CannotBeSet(&t)))
		}
		unset[t.Value] = false
	}
}

func (p *parser) needBrackets(relation *Call) {
	if relation.End == relation.Name.End {
		p.failAt(relation.End, `"("`)
	}
}

func (p *parser) refuseRolling(actions ...*Action) {
	for _, action := range actions {
		if action.Rolling != nil {
			panic(Errorf(action.Rolling[0].Span, `"rolling" fixes the dice of a "do", and cannot stand here`).WithHint("take it out"))
		}
	}
}

// refuseDecimalComma catches max(0, size * 1,5), which would parse as three arguments. If the other commas have a space
// after them, the author meant 1.5.
func (p *parser) refuseDecimalComma(list []Expr) {
	if len(list) < 3 || !slices.ContainsFunc(list, func(x Expr) bool { _, binary := x.(*Binary); return binary }) {
		return
	}
	var suspects []Span
	for _, x := range list[1:] {
		if at := len(p.tokens) - len(p.from(x.Where().Start)); at >= 2 && lex.IsDecimalComma(&p.tokens[at-2], &p.tokens[at-1], &p.tokens[at]) {
			suspects = append(suspects, spanOf(&p.tokens[at-1]))
		}
	}
	if len(suspects) > 0 && len(suspects) < len(list)-1 {
		panic(Errorf(suspects[0], "this comma could be a decimal point or part two values").
			WithHint("write 1.5 for one number, or put a space after the comma"))
	}
}

// needItemEnd checks that rest, which follows a declaration, part or statement, is the end of the line or can only be another item.
func (p *parser) needItemEnd(block string, rest []token) {
	if word := &rest[0]; !lex.Is(word, "\n", "}", "") && !lex.StartsAnother(block, word, &rest[1]) {
		p.failAt(lex.Start(word), "")
	}
}
