package preparsed

import (
	"encoding/binary"
	"flag"
	"io/fs"
	"math/big"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/rulesets"
)

var update = flag.Bool("update", false, "write trees.bin")

func appendBytes(data, more []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(len(more))), more...)
}

// encode is the inverse of decoder.fill.
func encode(t *testing.T, data []byte, v reflect.Value) []byte {
	if v.IsZero() {
		return append(data, 0)
	}
	switch v.Kind() {
	case reflect.Interface:
		at := slices.IndexFunc(nodes, func(node dsl.Node) bool { return reflect.TypeOf(node) == v.Elem().Type() })
		require.GreaterOrEqual(t, at, 0, "add %s to nodes", v.Elem().Type())
		return encode(t, binary.AppendUvarint(data, uint64(at+1)), v.Elem().Elem())
	case reflect.Pointer:
		switch pointer := v.Interface().(type) {
		case *dsl.Source:
			return append(data, 1)
		case *big.Rat:
			return appendBytes(append(data, 1), []byte(pointer.String()))
		}
		return encode(t, append(data, 1), v.Elem())
	case reflect.Slice:
		data = binary.AppendUvarint(data, uint64(v.Len()))
		for i := range v.Len() {
			data = encode(t, data, v.Index(i))
		}
		return data
	case reflect.Struct:
		data = append(data, 1)
		for i := range v.NumField() {
			data = encode(t, data, v.Field(i))
		}
		return data
	case reflect.String:
		return appendBytes(append(data, 1), []byte(v.String()))
	case reflect.Bool:
		return append(data, 1)
	case reflect.Uint8:
		return binary.AppendUvarint(data, v.Uint())
	default:
		return binary.AppendUvarint(data, uint64(v.Int()))
	}
}

// A stored tree may be missing, which only costs time and which CI catches. It may never differ from the parser's.
func TestTrees(t *testing.T) {
	paths, err := fs.Glob(rulesets.FS(), "*/*.rules")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	var all []byte
	for _, path := range paths {
		text, err := fs.ReadFile(rulesets.FS(), path)
		require.NoError(t, err)
		source := &dsl.Source{Name: path, Text: string(text)}
		parsed, problems := dsl.Parse(source)
		require.Empty(t, problems)
		tree, decoded := encode(t, nil, reflect.ValueOf(parsed).Elem()), new(dsl.File)
		(&decoder{tree, source}).fill(reflect.ValueOf(decoded).Elem())
		require.True(t, dsl.Equal(parsed, decoded), path)
		require.Equal(t, tree, encode(t, nil, reflect.ValueOf(decoded).Elem()), "%s: spans and comments survive", path)

		if stored := File(source); stored != nil && !*update {
			require.True(t, slices.Equal(tree, encode(t, nil, reflect.ValueOf(stored).Elem())), "the parser has changed: run go generate")
		}
		require.Nil(t, File(&dsl.Source{Name: path, Text: source.Text + " "}))
		all = appendBytes(binary.AppendUvarint(all, keyOf(source.Text)), tree)
	}
	if *update {
		require.NoError(t, os.WriteFile("trees.bin", all, 0o644))
	}
}
