// Apigen writes the JSON Schema and the TypeScript types of the service's messages, from their Go types and comments.
//
// Reflection gives the schema, and the TypeScript is printed from that. Both are committed, and a test fails if they are stale.
package main

//go:generate go run . ../../..

import (
	"encoding/json"
	"fmt"
	"os"
)

// generate gives each file's text by its path. It must be run at the top of the repository.
func generate() (map[string][]byte, error) {
	schema, err := messageSchema()
	if err != nil {
		return nil, err
	}
	text, err := json.MarshalIndent(schema, "", " ")
	return map[string][]byte{
		"docs/service.schema.json":             append(text, '\n'),
		"cmd/clinch-wasm/module/messages.d.ts": []byte(typeScript(schema)),
	}, err
}

func write(root string) error {
	if err := os.Chdir(root); err != nil {
		return err
	}
	files, err := generate()
	for path, text := range files {
		if err == nil {
			err = os.WriteFile(path, text, 0o666)
		}
	}
	return err
}

func main() {
	if err := write(os.Args[len(os.Args)-1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
