// Clinch-site builds the workbench as a static site, which needs nothing but a web host. Run it in a clone:
//
//	go run ./cmd/clinch-site FOLDER
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/workbench"
)

func main() {
	if len(os.Args) != 2 || strings.HasPrefix(os.Args[1], "-") {
		fmt.Fprintln(os.Stderr, "usage: go run ./cmd/clinch-site FOLDER")
		os.Exit(2)
	}
	if err := build(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "cannot build the site:", err)
		os.Exit(1)
	}
	fmt.Printf("The site is in %s. Put that folder on any web host.\n", os.Args[1])
}

func build(folder string) error {
	if err := workbench.WriteSite(folder); err != nil {
		return err
	}
	pack := exec.Command("go", "run", "github.com/clinch-rules/clinch/cmd/clinch-wasm", filepath.Join(folder, "engine"))
	pack.Stderr = os.Stderr
	return pack.Run()
}
