package link

import (
	"sync"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
)

// A Cache keeps parsed files by name and text. The zero value is ready, and goroutines may share it.
type Cache struct {
	mu    sync.Mutex
	files map[cacheKey]parsed
	bytes int
}

type cacheKey struct{ name, text string }

type parsed struct {
	source   *dsl.Source
	file     *dsl.File
	problems dsl.Diagnostics
}

func (c *Cache) parse(source *dsl.Source) parsed {
	if c == nil {
		file, problems := dsl.Parse(source)
		return parsed{source, file, problems}
	}
	key := cacheKey{source.Name, source.Text}
	c.mu.Lock()
	result, known := c.files[key]
	c.mu.Unlock()
	if known {
		return result
	}
	result = (*Cache)(nil).parse(source)

	c.mu.Lock()
	defer c.mu.Unlock()
	// An editor makes a new text with every key, so a full cache starts afresh.
	if c.files == nil || c.bytes > limits.TotalBytes || len(c.files) > 2*limits.Files {
		c.files, c.bytes = map[cacheKey]parsed{}, 0
	}
	c.files[key] = result
	c.bytes += len(source.Text)
	return result
}
