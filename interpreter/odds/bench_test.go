package odds_test

import (
	"path"
	"testing"

	"github.com/clinch-rules/clinch/interpreter/odds"
)

func BenchmarkExact(b *testing.B) {
	for _, name := range []string{bout, "gurps/choke", "gurps/brawl", "wrestling/duel"} {
		b.Run(path.Base(name), func(b *testing.B) {
			for e := opened(b, name); b.Loop(); {
				answer(b, e, odds.Query{Exact: true})
			}
		})
	}
}
