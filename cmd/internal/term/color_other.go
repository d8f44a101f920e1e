//go:build !windows

package term

import "os"

func understandsColor(*os.File) bool { return true }
