package term

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// writeUnnamed writes a file that gets its name only when it is complete, so that a kill leaves nothing behind.
// Not every file system can.
func writeUnnamed(name string, data []byte, mode fs.FileMode) (ok bool) {
	file, err := os.OpenFile(filepath.Dir(name), os.O_WRONLY|unix.O_TMPFILE, mode)
	if err != nil {
		return false
	}
	defer file.Close()
	if _, err := file.Write(data); err != nil || file.Sync() != nil {
		return false
	}
	return unix.Linkat(unix.AT_FDCWD, fmt.Sprint("/proc/self/fd/", file.Fd()), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW) == nil
}
