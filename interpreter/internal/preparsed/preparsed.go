// Package preparsed holds the syntax trees of the shipped rulesets, much as a compiler ships its standard library compiled.
// Building participle's parser and running it on a large ruleset would otherwise be more than half of a short command.
//
// The trees are only a cache. Each is keyed by its file's text and by the layout of the tree's types, so after a change to either
// the file is simply parsed. "go generate" in this folder writes them again.
//
// The format is the tree in preorder, as unsigned varints. trees.bin is a key and a length-prefixed tree for each file.
package preparsed

//go:generate go test -run Trees -update

import (
	"encoding/binary"
	"hash/fnv"
	"io"
	"math/big"
	"reflect"
	"sync"

	"github.com/clinch-rules/clinch/dsl"
)

// nodes are the types that an interface in the tree may hold. They are stored as their position here, from 1.
var nodes = []dsl.Node{
	&dsl.Ruleset{}, &dsl.Include{}, &dsl.Play{}, &dsl.Enum{}, &dsl.Field{}, &dsl.Relation{}, &dsl.Threshold{}, &dsl.Define{}, &dsl.Table{},
	&dsl.Score{}, &dsl.Modifier{}, &dsl.Stacking{}, &dsl.Maneuver{}, &dsl.Forbid{}, &dsl.Effect{}, &dsl.Rule{}, &dsl.Choice{}, &dsl.Event{},
	&dsl.Defeat{}, &dsl.Invariant{}, &dsl.Tactic{}, &dsl.Replace{}, &dsl.Remove{}, &dsl.Option{}, &dsl.Requires{}, &dsl.Let{},
	&dsl.Outcome{}, &dsl.Phase{}, &dsl.Cost{}, &dsl.Free{}, &dsl.Choose{}, &dsl.TacticLine{}, &dsl.Assign{}, &dsl.If{}, &dsl.Return{},
	&dsl.Perform{}, &dsl.For{}, &dsl.Start{}, &dsl.EndTurn{}, &dsl.End{}, &dsl.Say{}, &dsl.Emit{}, &dsl.ActAgain{}, &dsl.Do{}, &dsl.Number{},
	&dsl.Bool{}, &dsl.String{}, &dsl.Ref{}, &dsl.Dice{}, &dsl.Keep{}, &dsl.Exploding{}, &dsl.Roll{}, &dsl.Unary{}, &dsl.Binary{}, &dsl.In{},
	&dsl.Cond{}, &dsl.Call{}, &dsl.Dot{}, &dsl.Index{}, &dsl.Aggregate{}, &dsl.Verb{}, &dsl.Declared{},
}

// File returns what dsl.Parse would for a shipped source, or nil if that is not stored.
func File(source *dsl.Source) *dsl.File {
	wanted := keyOf(source.Text)
	for d := (decoder{rest: trees}); len(d.rest) > 0; {
		key, tree := d.number(), d.bytes()
		if key == wanted {
			file := new(dsl.File)
			(&decoder{tree, source}).fill(reflect.ValueOf(file).Elem())
			return file
		}
	}
	return nil
}

func keyOf(text string) uint64 {
	hash := fnv.New64a()
	io.WriteString(hash, text)
	return hash.Sum64() ^ layout()
}

// layout is a hash of the names and types of all the fields of the tree.
var layout = sync.OnceValue(func() uint64 {
	hash, seen := fnv.New64a(), map[reflect.Type]bool{reflect.TypeFor[dsl.Source](): true, reflect.TypeFor[big.Rat](): true}
	var visit func(reflect.Type)
	visit = func(t reflect.Type) {
		io.WriteString(hash, t.String())
		if kind := t.Kind(); kind == reflect.Pointer || kind == reflect.Slice {
			visit(t.Elem())
		} else if kind == reflect.Struct && !seen[t] {
			seen[t] = true
			for field := range t.Fields() {
				io.WriteString(hash, field.Name)
				visit(field.Type)
			}
		}
	}
	visit(reflect.TypeFor[dsl.File]())
	for _, node := range nodes {
		visit(reflect.TypeOf(node))
	}
	return hash.Sum64()
})

type decoder struct {
	rest   []byte
	source *dsl.Source
}

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint(d.rest)
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) bytes() []byte {
	n := d.number()
	data := d.rest[:n]
	d.rest = d.rest[n:]
	return data
}

// fill reads into v, which is zero. Each value starts with a number, which is 0 if the value stays zero.
func (d *decoder) fill(v reflect.Value) {
	n := d.number()
	if n == 0 {
		return
	}
	switch v.Kind() {
	case reflect.Interface:
		node := reflect.New(reflect.TypeOf(nodes[n-1]).Elem())
		d.fill(node.Elem())
		switch place := v.Addr().Interface().(type) { // Set compares the lists of methods each time, which a type assertion does once
		case *dsl.Expr:
			*place = node.Interface().(dsl.Expr)
		case *dsl.Decl:
			*place = node.Interface().(dsl.Decl)
		default:
			v.Set(node)
		}
	case reflect.Pointer:
		switch v.Interface().(type) {
		case *dsl.Source:
			v.Set(reflect.ValueOf(d.source))
		case *big.Rat:
			rat, _ := new(big.Rat).SetString(string(d.bytes()))
			v.Set(reflect.ValueOf(rat))
		default:
			v.Set(reflect.New(v.Type().Elem()))
			d.fill(v.Elem())
		}
	case reflect.Slice:
		v.Grow(int(n))
		v.SetLen(int(n))
		for i := range v.Len() {
			d.fill(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			d.fill(v.Field(i))
		}
	case reflect.String:
		v.SetString(string(d.bytes()))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Uint8:
		v.SetUint(n)
	default:
		v.SetInt(int64(n))
	}
}
