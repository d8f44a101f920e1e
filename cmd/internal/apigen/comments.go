package main

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
)

// readComments returns the comments of the types under root and of their fields, keyed as the reflector expects.
// The reflector's own reader skips unexported types, which the service's messages are.
func readComments(root string) (map[string]string, error) {
	comments := map[string]string{}
	return comments, filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			return err
		}
		var above *ast.CommentGroup
		var typeName string
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncDecl:
				typeName = ""
			case *ast.GenDecl:
				above = node.Doc
			case *ast.TypeSpec:
				typeName = "github.com/clinch-rules/clinch/" + filepath.ToSlash(filepath.Dir(name)) + "." + node.Name.Name
				text := strings.TrimSpace(cmp.Or(node.Doc, above).Text())
				comments[typeName] = strings.Replace(text, node.Name.Name, capitalized(node.Name.Name), 1)
			case *ast.Field:
				for _, field := range node.Names {
					comments[typeName+"."+field.Name] = strings.TrimSpace(cmp.Or(node.Doc, node.Comment).Text())
				}
			}
		}
		return nil
	})
}
