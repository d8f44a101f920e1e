package link

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/preparsed"
)

// A Cache keeps parsed files by name and text. The zero value is ready, and goroutines may share it.
type Cache struct {
	mu    sync.Mutex
	files map[string]cached // the latest version of each name
	bytes int
}

type cached struct {
	text  string
	parse func() parsed             // runs once, so a second caller waits for the first
	clean *atomic.Pointer[dsl.File] // the last version of the file that had no mistake
}

type parsed struct {
	source   *dsl.Source
	file     *dsl.File
	problems dsl.Diagnostics
}

// Parse is dsl.Parse, unless the result is known. Its spans may be in an earlier Source with the same name and text.
func (c *Cache) Parse(source *dsl.Source) *dsl.File { return c.entry(source)().file }

func (c *Cache) entry(source *dsl.Source) func() parsed {
	c.mu.Lock()
	defer c.mu.Unlock()
	old, known := c.files[source.Name]
	if known && old.text == source.Text {
		return old.parse
	}
	c.bytes += len(source.Text) - len(old.text)
	if c.files == nil || c.bytes > limits.TotalBytes || len(c.files) > 2*limits.Files {
		c.files, c.bytes = map[string]cached{}, len(source.Text)
	}
	clean := cmp.Or(old.clean, new(atomic.Pointer[dsl.File]))
	parse := sync.OnceValue(func() parsed {
		if _, shipped := Shipped(source.Name); shipped {
			if file := preparsed.File(source); file != nil {
				return parsed{source, file, nil}
			}
		}
		file, problems := dsl.Reparse(source, clean.Load())
		if len(problems) == 0 {
			clean.Store(file)
		}
		return parsed{source, file, problems}
	})
	c.files[source.Name] = cached{source.Text, parse, clean}
	return parse
}
