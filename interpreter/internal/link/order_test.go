package link

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/clinch-rules/clinch/dsl"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line, which is parsed later, can still change it
	os.Exit(m.Run())
}

const someChanges = `replace bonus = 1
replace bonus = previous + 1
remove bonus
threshold bonus = 7
remove guard
score guard(who) = 2
replace score guard(x) = previous + x.ST
modifier mine on guard, shove.push: +1
replace define margin(x, n: int) = previous
remove shove
replace maneuver shove(target) { outcome only otherwise }
amend maneuver shove { outcome early before felled when true }
amend maneuver shove { outcome late when true }
amend maneuver shove { remove push }
amend maneuver shove { score push = 1 }
amend maneuver shove { replace push = previous + 1 }
amend maneuver kick { remove aim }
amend maneuver kick { score aim = 2 }
amend maneuver kick { replace aim = previous + 1 }
amend maneuver kick { replace score aim = previous * 2 }
amend family blow { remove aim }
amend relation tie { while tight }
amend relation tie { replace while previous or tight }
amend relation tie { remove while }
amend tactic plain { remove kick }
amend tactic plain { kick foe when true }
amend enum Pose { flat before down }
amend enum Pose { remove down }`

func TestTheOrderOfHouseRulesDoesNotMatter(t *testing.T) {
	cache := new(Cache)
	rapid.Check(t, func(t *rapid.T) {
		texts, names := map[string]string{}, []string{}
		for i := range rapid.IntRange(2, 4).Draw(t, "files") {
			text := extends
			for _, earlier := range names {
				if rapid.Bool().Draw(t, "extends") {
					text += fmt.Sprintf("extends %q\n", earlier)
				}
			}
			changes := rapid.SliceOfN(rapid.SampledFrom(strings.Split(someChanges, "\n")), 1, 2).Draw(t, "changes")
			names = append(names, fmt.Sprint(i, ".rules"))
			texts[names[i]] = text + strings.Join(changes, "\n")
		}
		first, problems := linked(texts, Options{Cache: cache}, names...)
		second, others := linked(texts, Options{Cache: cache}, rapid.Permutation(names).Draw(t, "order")...)
		require.Equal(t, problems.Error(), others.Error())
		require.Len(t, second.Decls, len(first.Decls))
		for _, decl := range first.Decls {
			require.True(t, dsl.Equal(decl, find(second, nameOf(decl))), nameOf(decl))
		}
	})
}
