package interpreter_test

import (
	"go/types"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

func isInternal(p *types.Package) bool { return p != nil && strings.Contains(p.Path(), "/internal") }

// An apiWalker follows a type through all that a program outside the module can name, select or call.
type apiWalker struct {
	t    *testing.T
	seen map[types.Type]bool
}

func (w apiWalker) walk(path string, t types.Type) {
	t = types.Unalias(t)
	if w.seen[t] {
		return
	}
	w.seen[t] = true
	switch t := t.(type) {
	case *types.Named:
		if assert.False(w.t, isInternal(t.Obj().Pkg()), "%s reaches %s", path, t) && t.Obj().Pkg() != nil &&
			strings.Contains(t.Obj().Pkg().Path(), "clinch") {
			w.members(path, t)
		}
	case *types.Map:
		w.walk(path, t.Key())
		w.walk(path, t.Elem())
	case interface{ Elem() types.Type }:
		w.walk(path, t.Elem())
	case *types.Signature:
		w.walk(path, t.Params())
		w.walk(path, t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			w.walk(path, v.Type())
		}
	case *types.Struct, *types.Interface:
		w.members(path, t)
	}
}

// members walks the exported methods and fields of t, with those that are promoted from embedded types.
func (w apiWalker) members(path string, t types.Type) {
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() {
				w.walk(path+"."+method.Obj().Name(), method.Type())
			}
		}
	}
	switch under := t.Underlying().(type) {
	case *types.Struct:
		for field := range under.Fields() {
			if field.Exported() {
				w.walk(path+"."+field.Name(), field.Type())
			} else if field.Embedded() {
				w.members(path, field.Type())
			}
		}
	case *types.Pointer:
		w.members(path, under.Elem())
	default:
		w.walk(path, under)
	}
}

func TestNoExportedNameReachesAnInternalType(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Dir: "..", Mode: packages.NeedName | packages.NeedTypes}, "./dsl/...", "./interpreter/...")
	require.NoError(t, err)
	w := apiWalker{t, map[types.Type]bool{}}
	for _, p := range loaded {
		require.Empty(t, p.Errors)
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() && !isInternal(p.Types) {
				w.walk(p.Name+"."+name, object.Type())
			}
		}
	}
	assert.NotEmpty(t, w.seen)
}
