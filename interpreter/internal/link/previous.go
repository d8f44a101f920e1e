package link

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
)

const previous = "previous"

// Replaced applies a Replace to an inherited part, for the checker. It returns the new part, with "previous" expanded, or an error.
func Replaced(old dsl.Decl, replace *dsl.Replace) (dsl.Decl, *dsl.Diagnostic) {
	updated, _, problem := new(replacer).replaced(old, replace)
	return updated, problem
}

// A replacer applies Replaces, and expands the "previous" in them.
type replacer struct {
	hidden []dsl.Decl // the replaced declarations that "previous" calls, under generated names
	copied int        // the work done, which is limited because each "previous + previous" doubles an expression
}

func tooMuchCopying(span dsl.Span) *dsl.Diagnostic {
	return dsl.Errorf(span, "these changes are too much work to write out: the limit is %d operations", limits.CompileWork)
}

// replaced returns what a Replace makes of old, and the parameters that it renamed, from each new name to the old one.
func (r *replacer) replaced(old dsl.Decl, replace *dsl.Replace) (dsl.Decl, map[string]string, *dsl.Diagnostic) {
	if earlier, ok := old.(*dsl.Replace); ok {
		updated, problem := r.compose(earlier, replace)
		return updated, nil, problem
	}
	if replace.With == nil {
		updated, problem := r.withAmount(old, replace)
		return updated, nil, problem
	}
	was, now := old.Header(), replace.With.Header()
	if !interchangeable(was.Keyword, now.Keyword) {
		return nil, nil, wrongKind(now.Name, was.Keyword, now.Keyword)
	}
	updated, renamed := withOldParamNames(old, replace.With)
	head := updated.Header()
	head.Doc, head.Before = cmp.Or(now.Doc, was.Doc), cmp.Or(now.Before, was.Before)
	if !mentionsPrevious(updated) {
		return updated, renamed, nil
	}
	if hasBlock(old) || hasBlock(updated) || callsPrevious(updated) {
		updated, problem := r.callingPrevious(old, updated)
		return updated, renamed, problem
	}
	return updated, renamed, r.inlinePrevious(old, updated)
}

// interchangeable reports whether what uses a declaration of one kind could use one of the other.
func interchangeable(a, b string) bool {
	return a == b || slices.ContainsFunc([][]string{
		{"threshold", "define", "score", "table", "defeat", "choice"}, {"stat", "state"}, {"let", "score"},
	}, func(kinds []string) bool { return slices.Contains(kinds, a) && slices.Contains(kinds, b) })
}

// compose merges two successive Replaces of an inherited part into one. The "previous" of the earlier one is left for the checker.
func (r *replacer) compose(earlier, later *dsl.Replace) (dsl.Decl, *dsl.Diagnostic) {
	if earlier.With == nil {
		return dsl.Rewrite(later, r.substitutePrevious(earlier.Amount.Value)), nil
	}
	with, _, problem := r.replaced(earlier.With, later)
	return &dsl.Replace{Head: later.Head, With: with}, problem
}

// withAmount applies the short form, "replace name = value": it returns old with only its value changed.
func (r *replacer) withAmount(old dsl.Decl, replace *dsl.Replace) (dsl.Decl, *dsl.Diagnostic) {
	updated, amount := shallow(old), *replace.Amount
	head := updated.Header()
	head.Span, head.Name.Span, head.Doc = replace.Span, replace.Name.Span, cmp.Or(replace.Doc, head.Doc)
	if modifier, ok := updated.(*dsl.Modifier); ok {
		modifier.Amount = inheritKind(amount, modifier.Amount)
	} else if !hasValue(old) {
		return nil, dsl.Errorf(replace.Span, "%q is %s, which has no single value to replace", head.Name.Text, dsl.Article(head.Keyword)).
			WithHint(`write "replace %s %s" and the whole of it`, head.Keyword, head.Name.Text)
	} else if amount.Kind != dsl.Plus {
		return nil, dsl.Errorf(amount.Span, "only a modifier can have this amount, and %q is %s", head.Name.Text, dsl.Article(head.Keyword)).
			WithHint(`write a value, such as "previous * 2" or "min(previous, 9)"`)
	}
	return updated, r.fill(slots(updated)[0].expr, amount.Value, slots(old)[0])
}

// inheritKind completes a modifier's new amount from the old: a bare number is a new factor for "times 1/2", or a new cap for
// "at most 9", and a factor keeps its rounding and its order.
func inheritKind(amount dsl.Amount, old *dsl.Amount) *dsl.Amount {
	first := amount.Value
	for binary, ok := first.(*dsl.Binary); ok; binary, ok = first.(*dsl.Binary) {
		first = binary.Left
	}
	sign, signed := first.(*dsl.Unary)
	if adds := signed && (sign.Op == "+" || old.Kind == dsl.Times); amount.Kind == dsl.Plus && !adds {
		amount.Kind = old.Kind
	}
	if amount.Kind == dsl.Times {
		amount.Rounding = cmp.Or(amount.Rounding, old.Rounding)
		if amount.After == nil && amount.Before == nil {
			amount.After, amount.Before = old.After, old.Before
		}
	}
	return &amount
}

// inlinePrevious replaces "previous", in each slot of updated, by the expression in the same slot of old.
func (r *replacer) inlinePrevious(old, updated dsl.Decl) *dsl.Diagnostic {
	for _, param := range dsl.ParamsOf(old) {
		if !slices.ContainsFunc(dsl.ParamsOf(updated), func(p *dsl.Param) bool { return p.Name.Text == param.Name.Text }) {
			return lostParams(old, updated)
		}
	}
	unused := findPrevious(updated)
	if play, ok := updated.(*dsl.Play); ok {
		if at := slices.IndexFunc(play.Order, isPrevious); at >= 0 && len(old.(*dsl.Play).Order) > 0 {
			unused = slices.DeleteFunc(unused, func(use dsl.Node) bool { return use == dsl.Node(play.Order[at]) })
			play.Order = slices.Replace(play.Order, at, at+1, old.(*dsl.Play).Order...)
		}
	}
	olds := slots(old)
	for i, place := range slots(updated) {
		if place.expr == nil || i >= len(olds) {
			continue
		}
		here := map[dsl.Node]bool{}
		for _, use := range findPrevious(*place.expr) {
			here[use] = true
		}
		unused = slices.DeleteFunc(unused, func(use dsl.Node) bool { return here[use] })
		if problem := r.fill(place.expr, *place.expr, olds[i]); problem != nil {
			return problem
		}
	}
	if len(unused) > 0 {
		return nothingPrevious(unused[0])
	}
	return nil
}

// fill stores value in place, with the old slot's expression for each "previous".
func (r *replacer) fill(place *dsl.Expr, value dsl.Expr, old slot) *dsl.Diagnostic {
	uses := findPrevious(value)
	var was dsl.Expr
	switch {
	case len(uses) == 0:
		*place = value
		return nil
	case old.expr != nil && *old.expr != nil:
		was = *old.expr
	case old.condition:
		was = &dsl.Bool{Span: uses[0].Where(), Value: true}
	default:
		return nothingPrevious(uses[0])
	}
	*place = dsl.Rewrite(avoidCapture(value, was), r.substitutePrevious(was))
	if r.copied > limits.CompileWork {
		return tooMuchCopying(value.Where())
	}
	return nil
}

func (r *replacer) substitutePrevious(was dsl.Expr) func(dsl.Expr) dsl.Expr {
	size := 0
	dsl.Walk(was, func(dsl.Node) bool { size++; return true })
	return func(e dsl.Expr) dsl.Expr {
		if !isPrevious(e) {
			return nil
		}
		if r.copied += size; r.copied > limits.CompileWork {
			return e
		}
		return dsl.Rewrite(was, nil)
	}
}

// callingPrevious handles a "previous" that cannot be inlined, such as a block or a table. It keeps old as a hidden declaration,
// under a name that no file can write, and makes "previous" a call of that.
func (r *replacer) callingPrevious(old, updated dsl.Decl) (dsl.Decl, *dsl.Diagnostic) {
	var kept dsl.Decl
	switch old := old.(type) {
	case *dsl.Table, *dsl.Effect, *dsl.Threshold:
		kept = shallow(old)
	case *dsl.Define:
		kept = &dsl.Define{Head: old.Head, Params: old.Params, Type: old.Type, Value: old.Value, Body: old.Body}
	case *dsl.Score, *dsl.Defeat, *dsl.Choice:
		kept = &dsl.Define{Head: *old.Header(), Params: dsl.ParamsOf(old), Value: *slots(old)[0].expr}
		kept.Header().Keyword = "define"
	default:
		return nil, nothingPrevious(findPrevious(updated)[0])
	}
	name := fmt.Sprintf("%s (previous %d)", nameOf(old), len(r.hidden)+1)
	kept.Header().Name.Text = name

	params, wanted := dsl.ParamsOf(updated), len(dsl.ParamsOf(old))
	if len(params) < wanted && !callsPrevious(updated) {
		return nil, lostParams(old, updated)
	}
	updated = dsl.Rewrite(updated, func(e dsl.Expr) dsl.Expr {
		if !isPrevious(e) {
			return nil
		}
		call := &dsl.Call{Span: e.Where(), Name: dsl.Name{Span: e.Where(), Text: previous}}
		for _, param := range params[:min(wanted, len(params))] {
			call.Args = append(call.Args, &dsl.Ref{Span: e.Where(), Name: dsl.Name{Span: e.Where(), Text: param.Name.Text}})
		}
		if is[*dsl.Threshold](kept) {
			return &dsl.Ref{Span: call.Span, Name: dsl.Name{Span: call.Span, Text: name}}
		}
		return call
	})
	for _, use := range findPrevious(updated) {
		use.(*dsl.Call).Name.Text = name
	}
	r.hidden = append(r.hidden, kept)
	return updated, nil
}

func lostParams(old, updated dsl.Decl) *dsl.Diagnostic {
	return dsl.Errorf(findPrevious(updated)[0].Where(), `"previous" needs the parameters that %q had`, nameOf(old)).
		WithHint("keep them, and add any new ones after them").WithNote(old.Header().Name.Span, "it was declared here")
}

func nothingPrevious(use dsl.Node) *dsl.Diagnostic {
	return dsl.Errorf(use.Where(), `"previous" has nothing to stand for here`).
		WithHint(`it is the value or condition that is being replaced; to keep the rest of a block, use "amend" or add a rule`)
}

func isPrevious(e dsl.Expr) bool {
	ref, ok := e.(*dsl.Ref)
	return ok && ref.Name.Text == previous
}

// findPrevious returns the uses and calls of "previous" in node, except those in a nested Replace, which belong to that.
func findPrevious(node dsl.Node) (uses []dsl.Node) {
	dsl.Walk(node, func(inner dsl.Node) bool {
		switch inner := inner.(type) {
		case *dsl.Ref:
			if isPrevious(inner) {
				uses = append(uses, inner)
			}
		case *dsl.Call:
			if inner.Name.Text == previous {
				uses = append(uses, inner)
			}
		case *dsl.Replace:
			return node == dsl.Node(inner)
		}
		return true
	})
	return uses
}

func mentionsPrevious(node dsl.Node) bool { return len(findPrevious(node)) > 0 }

func callsPrevious(node dsl.Node) bool {
	return slices.ContainsFunc(findPrevious(node), func(use dsl.Node) bool {
		_, calls := use.(*dsl.Call)
		return calls
	})
}

// shallow copies a declaration, and shares what is in it.
func shallow(decl dsl.Decl) dsl.Decl {
	copied := reflect.New(reflect.TypeOf(decl).Elem())
	copied.Elem().Set(reflect.ValueOf(decl).Elem())
	return copied.Interface().(dsl.Decl)
}
