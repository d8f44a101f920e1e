package interpreter_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func TestLinesAreShort(t *testing.T) {
	const longest = 140
	eachGoFile(t, func(name string, text []byte) {
		for i, line := range strings.Split(string(text), "\n") {
			assert.LessOrEqual(t, utf8.RuneCountInString(line), longest, "%s:%d", name, i+1)
		}
	})
}

// hidesStatement reports whether the statement in a header sets nothing that the conditions read, and so would be overlooked there.
func hidesStatement(init ast.Stmt, conditions []ast.Node) bool {
	var targets []ast.Expr
	switch init := init.(type) {
	case nil:
		return false
	case *ast.AssignStmt:
		targets = init.Lhs
	case *ast.IncDecStmt:
		targets = []ast.Expr{init.X}
	}
	read := map[string]bool{}
	for _, condition := range conditions {
		for node := range ast.Preorder(condition) {
			if e, ok := node.(ast.Expr); ok {
				read[types.ExprString(e)] = true
			}
		}
	}
	return !slices.ContainsFunc(targets, func(target ast.Expr) bool { return read[types.ExprString(target)] })
}

func TestHeadersHideNoAssignment(t *testing.T) {
	eachGoFile(t, func(name string, text []byte) {
		files := token.NewFileSet()
		for node := range ast.Preorder(must(parser.ParseFile(files, name, text, 0))) {
			var init ast.Stmt
			var conditions []ast.Node
			switch node := node.(type) {
			case *ast.IfStmt:
				init, conditions = node.Init, []ast.Node{node.Cond}
			case *ast.TypeSwitchStmt:
				init, conditions = node.Init, []ast.Node{node.Assign}
			case *ast.SwitchStmt:
				init, conditions = node.Init, conditionsOf(node)
			}
			if hidesStatement(init, conditions) {
				t.Errorf("%v: give it a line of its own: the condition does not read what this header sets", files.Position(node.Pos()))
			}
		}
	})
}

func conditionsOf(s *ast.SwitchStmt) (conditions []ast.Node) {
	if s.Tag != nil {
		return []ast.Node{s.Tag}
	}
	for _, clause := range s.Body.List {
		for _, condition := range clause.(*ast.CaseClause).List {
			conditions = append(conditions, condition)
		}
	}
	return conditions
}

func TestNoTypeHasTooManyMethods(t *testing.T) {
	methods := map[string]int{}
	eachGoFile(t, func(name string, text []byte) {
		folder := path.Dir(name)
		if strings.HasSuffix(name, "_test.go") {
			return
		}
		for _, decl := range must(parser.ParseFile(token.NewFileSet(), name, text, 0)).Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Recv != nil {
				methods[folder+"."+strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*")]++
			}
		}
	})
	assert.NotEmpty(t, methods)
	for name, count := range methods {
		assert.LessOrEqual(t, count, 60, name)
	}
}

func TestNoPackageOfTheEngineIsTooLong(t *testing.T) {
	lines := map[string]int{}
	eachEngineFile(t, func(name string, text []byte) { lines[path.Dir(name)] += strings.Count(string(text), "\n") })
	assert.NotEmpty(t, lines)
	for folder, count := range lines {
		if layerOf(folder) < layerOf("interpreter") {
			assert.LessOrEqual(t, count, 3100, "%s: give one of its jobs a package of its own", folder)
		}
	}
}
