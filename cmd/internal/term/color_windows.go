package term

import (
	"os"

	"golang.org/x/sys/windows"
)

// understandsColor asks the console to obey color codes, which it doesn't by default.
func understandsColor(file *os.File) bool {
	console, mode := windows.Handle(file.Fd()), uint32(0)
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
