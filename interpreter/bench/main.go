// Command bench times Clinch beside the same rules written by hand in Go, and in other engines that Go
// programs embed. Run it from its folder with "go run .", or give words to time only the work that has them.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/odds"
	"github.com/clinch-rules/clinch/interpreter/ruletest"
)

const unit = "bout, by hand"

func main() {
	laps := flag.Int("laps", 9, "how many times to time everything")
	flag.Parse()
	scratch := must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(scratch)
	entries := slices.Concat(fights(), singleSteps(), hosting(), exactOdds(), poolOdds(), bestPlay(), onTwoCores(), wholeProcess(scratch))
	if flag.NArg() > 0 {
		entries = slices.DeleteFunc(entries, func(e *entry) bool {
			return e.name != unit && !slices.ContainsFunc(flag.Args(), func(word string) bool { return strings.Contains(e.name, word) })
		})
	}
	race(entries, *laps)
	check(report(os.Stdout, entries))
	if flag.NArg() == 0 {
		fmt.Printf("\nexact odds of the bout with 30 times the HP: %s\n", memoryOfLongBout())
	}
}

func playing(f fight) func(n int) { return repeated(func() { f() }) }

func fights() []*entry {
	const clinch = "bout, Clinch"
	return []*entry{
		{name: unit, batch: 400_000, run: playing(goBout(1))},
		{name: clinch, against: unit, batch: 200_000, run: sampled(open(boutFile), boutRounds, 1)},
		{name: "bout, expr", against: clinch, batch: 10_000, run: playing(formulaBout(exprEngine(1)))},
		{name: "bout, cel-go", against: clinch, batch: 10_000, run: playing(formulaBout(celEngine(1)))},
		{name: "bout, gopher-lua", against: clinch, batch: 10_000, run: playing(luaBout(1))},
		{name: "six combatants, by hand", batch: 10_000, run: playing(goMelee(1))},
		{name: "six combatants, Clinch", against: "six combatants, by hand", batch: 10_000, run: sampled(open(meleeFile), meleeRounds, 1)},
	}
}

func singleSteps() (entries []*entry) {
	f, cast := clinched()
	beside := func(work string, clinch func(n int), peer func(engine)) {
		entries = append(entries, &entry{name: work + ", Clinch", batch: 1_000_000, run: clinch})
		for i, e := range []engine{exprEngine(1), celEngine(1)} {
			entries = append(entries, &entry{
				name: work + []string{", expr", ", cel-go"}[i], against: work + ", Clinch", batch: 200_000, run: repeated(func() { peer(e) }),
			})
		}
	}
	for i, single := range singles {
		compiled := must(f.Compile(single.text))
		beside([]string{"prepared score", "prepared condition"}[i], repeated(func() { must(f.Read(compiled)) }),
			func(evaluate engine) { evaluate(single.formula, &cast[single.actor], &cast[1-single.actor]) })
	}
	struggle := cast
	beside("prepared action", strangling(), func(evaluate engine) {
		ada, bob := &struggle[0], &struggle[1]
		if damage := evaluate(strangle, ada, bob); damage > 0 {
			strangle.apply(damage, ada, bob)
			if evaluate(aftermath, ada, bob) != 0 {
				bob.Injury = 0
			}
		}
	})
	return entries
}

func exactly(e *interpreter.Encounter, rounds int) func(n int) {
	return repeated(func() { solve(e, odds.Query{Exact: true, Rounds: rounds}) })
}

func longBout(times int) *interpreter.Encounter {
	return must(must(open(boutFile).With("ada", "HP", fmt.Sprint(12*times))).With("bob", "HP", fmt.Sprint(13*times)))
}

func exactOdds() []*entry {
	entries := []*entry{{name: "exact odds, bout", against: unit, batch: 20, run: exactly(open(boutFile), boutRounds)}}
	for _, name := range []string{"gurps/choke", "gurps/brawl", "wrestling/duel"} {
		entries = append(entries, &entry{name: "exact odds, " + name, against: unit, batch: 1, run: exactly(open(name), 0)})
	}
	const tenfold = "exact odds, bout with 10 times the HP"
	return append(entries, &entry{name: tenfold, batch: 1, run: exactly(longBout(10), 0)},
		&entry{name: "exact odds, bout with 30 times the HP", against: tenfold, batch: 1, run: exactly(longBout(30), 0)})
}

func bestPlay() []*entry {
	const byHand = "best play, Pig to 100, by hand"
	pig := must(must(interpreter.Loader{Disk: true}.Load("../../testdata/examples/pig.rules")).Encounter(
		interpreter.Combatant{ID: "ada"}, interpreter.Combatant{ID: "bob"}))
	return []*entry{
		{name: byHand, batch: 1, run: repeated(func() { goPig(100) })},
		{name: "best play, Pig to 100, Clinch", against: byHand, batch: 1,
			run: repeated(func() { solve(pig, odds.Query{Best: true, Exact: true}) })},
	}
}

// memoryOfLongBout keeps collecting garbage while the odds are worked out, and reports the most that was live.
func memoryOfLongBout() string {
	live := func() uint64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	e, done := longBout(30), make(chan *odds.Result)
	before := live()
	go func() { done <- solve(e, odds.Query{Exact: true}) }()
	for peak := before; ; {
		select {
		case result := <-done:
			return fmt.Sprintf("%d states, at most %d bytes live for each", result.States, int(peak-before)/result.States)
		default:
			peak = max(peak, live())
		}
	}
}

func onTwoCores() (entries []*entry) {
	duel, bout, axes := open("gurps/duel"), open(boutFile), must(odds.ParseAxes("bob.HP=20..59"))
	wrestling := must(interpreter.Loader{}.Load("wrestling"))
	for i, work := range []func(){
		func() { sampled(duel, 0, 0)(60_000) },
		func() { must(odds.Vary(context.Background(), bout, nil, axes, odds.Query{})) },
		func() { must(ruletest.Run(context.Background(), wrestling, ruletest.Options{Mutate: true})) },
	} {
		name := []string{"sampling", "a sweep", "mutation"}[i]
		on := func(cores int) func(int) {
			return func(int) {
				defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
				work()
			}
		}
		entries = append(entries, &entry{name: name + ", two cores", batch: 1, run: on(2)},
			&entry{name: name + ", one core", against: name + ", two cores", batch: 1, run: on(1)})
	}
	return entries
}

func wholeProcess(scratch string) []*entry {
	program := filepath.Join(scratch, "clinch")
	build := exec.Command("go", "build", "-o", program, "./cmd/clinch")
	build.Dir, build.Stderr = "../..", os.Stderr
	built := sync.OnceFunc(func() { check(build.Run()) })
	return []*entry{{name: "process: load gurps and resolve an action", against: unit, batch: 10, run: repeated(func() {
		built()
		check(exec.Command(program, "run", "gurps/duel", "--do", "ada grapple bob").Run())
	})}}
}

// check stops at any error, since a benchmark that fails has measured nothing.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](result T, err error) T {
	check(err)
	return result
}
