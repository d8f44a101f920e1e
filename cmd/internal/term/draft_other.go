//go:build !linux

package term

import "io/fs"

// writeUnnamed needs files without names, which only Linux has.
func writeUnnamed(string, []byte, fs.FileMode) (ok bool) { return false }
