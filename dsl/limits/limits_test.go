package limits

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheDocsGiveEveryLimit(t *testing.T) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "limits.go", nil, 0)
	require.NoError(t, err)
	checked, err := new(types.Config).Check("limits", files, []*ast.File{file}, nil)
	require.NoError(t, err)
	declared := map[string]int64{}
	for _, name := range checked.Scope().Names() {
		declared[name], _ = constant.Int64Val(checked.Scope().Lookup(name).(*types.Const).Val())
	}

	page, err := os.ReadFile("../../docs/limits.md")
	require.NoError(t, err)
	documented := map[string]int64{}
	for _, row := range regexp.MustCompile("\\| ([0-9,]+) ?(MiB|GiB)? \\| `(\\w+)` \\|").FindAllStringSubmatch(string(page), -1) {
		n, err := strconv.ParseInt(strings.ReplaceAll(row[1], ",", ""), 10, 64)
		require.NoError(t, err)
		documented[row[3]] = n << map[string]int{"MiB": 20, "GiB": 30}[row[2]]
	}
	assert.Equal(t, declared, documented)
}
