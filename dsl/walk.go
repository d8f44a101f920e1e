package dsl

import (
	"math/big"
	"reflect"
)

// Walk, Rewrite and Equal go through the tree by reflection, so that a new field or node can't be forgotten.

var (
	spanType = reflect.TypeFor[Span]()
	nameType = reflect.TypeFor[Name]()
	headType = reflect.TypeFor[Head]()
	ratType  = reflect.TypeFor[*big.Rat]()
)

// isExprField reports whether a field of type t is a place for any expression.
func isExprField(t reflect.Type) bool {
	return t == reflect.TypeFor[Expr]() || t == reflect.TypeFor[Operand]() || t == reflect.TypeFor[Target]()
}

// Walk visits node and then, if visit returns true, everything in it. Every Name that is present is visited
// too, as a *Name. A nil node is skipped.
func Walk(node Node, visit func(Node) bool) { walk(reflect.ValueOf(node), visit) }

func walk(v reflect.Value, visit func(Node) bool) {
	switch v.Kind() {
	case reflect.Interface:
		walk(v.Elem(), visit)
	case reflect.Pointer:
		if node, ok := v.Interface().(Node); ok && !v.IsNil() && visit(node) && v.Elem().Type() != nameType {
			walk(v.Elem(), visit)
		}
	case reflect.Slice:
		for i := range v.Len() {
			walk(v.Index(i), visit)
		}
	case reflect.Struct:
		switch v.Type() {
		case spanType:
		case nameType:
			if name := v.Addr().Interface().(*Name); name.Text != "" {
				visit(name)
			}
		default:
			for i := range v.NumField() {
				walk(v.Field(i), visit)
			}
		}
	default: // a plain value holds no node
	}
}

// NamesIn is the set of all the names that are written in node.
func NamesIn(node Node) map[string]bool {
	names := map[string]bool{}
	Walk(node, func(node Node) bool {
		if name, ok := node.(*Name); ok {
			names[name.Text] = true
		}
		return true
	})
	return names
}

// Rewrite returns a deep copy of node. It offers each expression of the original to swap, outermost first:
// a result other than nil stands in its place as it is, and nil has it copied. With a nil swap it only copies.
// The *Call that a statement such as Start holds is not offered, but its arguments are.
func Rewrite[T Node](node T, swap func(Expr) Expr) T {
	copier{swap: swap}.copy(reflect.ValueOf(&node).Elem())
	return node
}

// A copier makes deep copies. If it has a source, it moves every span there, by shift bytes.
type copier struct {
	swap   func(Expr) Expr
	source *Source
	shift  int
}

// copy replaces whatever v shares with the original by a copy.
func (c copier) copy(v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		if v.IsNil() || v.Type() == ratType {
			return
		}
		if c.swap != nil && isExprField(v.Type()) {
			if swapped := c.swap(v.Interface().(Expr)); swapped != nil {
				v.Set(reflect.ValueOf(swapped))
				return
			}
		}
		original := reflect.ValueOf(v.Interface()).Elem()
		copied := reflect.New(original.Type())
		copied.Elem().Set(original)
		c.copy(copied.Elem())
		v.Set(copied)
	case reflect.Slice:
		if v.Len() > 0 {
			v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
		}
		for i := range v.Len() {
			c.copy(v.Index(i))
		}
	case reflect.Struct:
		if v.Type() != spanType {
			for i := range v.NumField() {
				c.copy(v.Field(i))
			}
		} else if span := v.Addr().Interface().(*Span); c.source != nil && span.Source != nil {
			*span = c.source.Span(span.Start+c.shift, span.End+c.shift)
		}
	default: // a plain value was copied with its struct
	}
}

// Equal reports whether two nodes say the same, whatever their places, layout and comments.
func Equal(a, b Node) bool { return equal(reflect.ValueOf(&a).Elem(), reflect.ValueOf(&b).Elem()) }

func equal(a, b reflect.Value) bool {
	if a.Type() != b.Type() {
		return false
	}
	switch a.Kind() {
	case reflect.Interface, reflect.Pointer:
		switch {
		case a.IsNil() || b.IsNil():
			return a.IsNil() == b.IsNil()
		case a.Type() == ratType:
			return a.Interface().(*big.Rat).Cmp(b.Interface().(*big.Rat)) == 0
		}
		return equal(a.Elem(), b.Elem())
	case reflect.Slice:
		same := a.Len() == b.Len()
		for i := 0; same && i < a.Len(); i++ {
			same = equal(a.Index(i), b.Index(i))
		}
		return same
	case reflect.Struct:
		same := true
		for i := 0; same && a.Type() != spanType && i < a.NumField(); i++ {
			same = a.Type() == headType && headType.Field(i).Name == "Doc" || equal(a.Field(i), b.Field(i))
		}
		return same
	default:
		return a.Equal(b)
	}
}
