//go:build !wasm

package preparsed

import _ "embed"

//go:embed trees.bin
var trees []byte
