package game_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/analysis"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/encounter"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "250", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func stage(t require.TestingT, rules, fight string) *core.Encounter {
	ruleset, err := core.Recipe{Files: link.Memory(map[string]string{"x.rules": rules})}.Stack("./x.rules").Load()
	require.NoError(t, err, rules)
	described, problems := encounter.Read(&dsl.Source{Name: "fight.yaml", Text: fight})
	require.NoError(t, problems.Err())
	staged, err := ruleset.NewEncounter(described)
	require.NoError(t, err)
	return staged
}

func generated(t *rapid.T) *game.Fight { return generatedWith(t, 0) }

// generatedWith makes up some rules, and a fight of two or three and so many more.
func generatedWith(t *rapid.T, more int) *game.Fight {
	w := &writer{T: t}
	rules, fight := w.ruleset(), w.encounter(more)
	t.Log(rules, fight)
	m := stage(t, rules, fight).Fight
	m.Automatic = true
	return m
}

// situation spells everything about a fight that rules can see, or that decides what comes next.
func situation(m *game.Fight) string {
	text := fmt.Sprint(m.Over(), m.Over() || m.BetweenRounds())
	for _, plane := range m.Rules().Planes {
		if plane.Field == nil && plane.Relation == nil {
			continue
		}
		for _, p := range []*state.Plane{plane, plane.Timer} {
			if p != nil {
				m.State.Visit(p, func(c state.Cell, v int64) { text += fmt.Sprint(" ", c.Name(), c.Who, v) })
			}
		}
	}
	return text
}

func TestEveryModePlaysTheSameFight(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		more := rapid.SampledFrom([]int{0, 0, 0, analysis.MostUnrolled - 1}).Draw(t, "more")
		start, seed := generatedWith(t, more), rapid.Uint64().Draw(t, "seed")
		play := func(code *compile.Code, stop func() bool) string {
			m := start.Clone(code)
			m.Seed(seed)
			rounds := 0
			if err := m.Try(func() { rounds = m.PlayOut(6, stop) }); err != nil {
				return err.Error()
			}
			return fmt.Sprint(rounds, situation(m), m.Generator.Uint64())
		}
		rules := start.Rules()
		want := play(rules.Code(compile.Mode{Answers: true, Explain: true}), nil)
		require.Equal(t, want, play(rules.Code(compile.Mode{Answers: true}), nil), "without explanations")
		require.Equal(t, want, play(rules.Sized(compile.Mode{Answers: true}, len(start.Entrants)), nil), "with loops unrolled")
		require.Equal(t, want, play(rules.Code(compile.Mode{Use: compile.Sampling}), nil), "sampled, for any fight")
		folded := start.Specialize(compile.Mode{Use: compile.Sampling, TacticsOnly: true})
		require.Equal(t, want, play(folded, nil), "with stats folded in, a round at a time")
		require.Equal(t, want, play(folded, func() bool { return false }), "with stats folded in, a turn at a time")
	})
}

func TestAWholeTurnIsTheSameAsItsSteps(t *testing.T) {
	fused := 0
	rapid.Check(t, func(t *rapid.T) {
		start := generated(t)
		if rapid.Bool().Draw(t, "hosted") {
			start.Host()
		}
		size := rapid.SampledFrom([]int{0, start.State.N}).Draw(t, "size")
		code := start.Rules().Sized(compile.Mode{Answers: true, Explain: size == 0}, size)
		whole, stepped := start.Clone(code), start.Clone(code)
		outcome := func(m *game.Fight, play func() game.Verdict) string {
			var verdict game.Verdict
			if err := m.Try(func() { verdict = play() }); err != nil {
				m.State.Rewind(0)
				return err.Error()
			}
			m.State.Commit()
			events, _ := json.Marshal(m.Log.Take())
			return fmt.Sprint(verdict.Reached, verdict.Taken, verdict.Refusal, m.State.Cells, m.Generator, string(events))
		}
		for range 12 {
			who := rapid.IntRange(0, start.State.N-1).Draw(t, "who")
			request := whole.Menu().Pass(who)
			_ = whole.Try(func() { // if the rules fail as an option is tried, he passes
				choose := func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "choice") }
				moves := whole.Menu().Moves(who)
				request = cmp.Or(moves[choose(len(moves))].Pick(choose), request)
			})
			whole.State.Rewind(0)
			whole.Log.Take()
			request = whole.Prepare(request.Action)
			for range schedule.FuseAfter {
				whole.WholeTurn(request)
			}
			if whole.WholeTurn(request) != nil {
				fused++
			}
			want := outcome(stepped, func() game.Verdict { return stepped.Player().Play([]*schedule.Request{request}, nil)[0] })
			require.Equal(t, want, outcome(whole, func() game.Verdict { return whole.Take(request) }))
		}
	})
	require.Greater(t, fused, 500)
}

// An odometer deals every sequence of totals in turn.
type odometer struct {
	digits, sizes []int
	used          int
	p             float64
}

func (o *odometer) Roll(q runtime.Question) (value.Rolled, bool) {
	if q.Each {
		var faces []int64
		for range q.Dice.Count() {
			faces = append(faces, o.next(q.Dice.Parts().Faces()))
		}
		rolled, problem := q.Accept(value.Rolled{Faces: faces})
		return rolled, problem == nil
	}
	totals, _ := q.Dice.Totals()
	return value.Rolled{Total: o.next(totals)}, true
}

func (o *odometer) next(totals []value.Total) int64 {
	if o.used == len(o.digits) {
		o.digits, o.sizes = append(o.digits, 0), append(o.sizes, len(totals))
	}
	total := totals[o.digits[o.used]]
	o.used, o.p = o.used+1, o.p*total.P
	return total.Value
}

func (*odometer) Asks(int) bool { return false }

func (*odometer) Choose(q runtime.Question) int64 { return q.Default }

func (o *odometer) advance() bool {
	for last := len(o.digits) - 1; last >= 0; last-- {
		if o.digits[last]++; o.digits[last] < o.sizes[last] {
			o.digits, o.sizes = o.digits[:last+1], o.sizes[:last+1]
			return true
		}
	}
	return false
}

var errManyPaths = errors.New("too many paths to replay")

// replayed finds the odds after two rounds the slow way: by playing once for every sequence of totals.
func replayed(start *game.Fight) (map[string]float64, error) {
	odds, dice := map[string]float64{}, &odometer{}
	for range 1000 {
		m := start.Clone(start.Code())
		m.SetDealer(dice)
		dice.used, dice.p = 0, 1
		if err := m.Try(func() { m.PlayOut(2, nil) }); err != nil {
			return nil, err
		}
		odds[situation(m)] += dice.p
		if !dice.advance() {
			return odds, nil
		}
	}
	return nil, errManyPaths
}

func enumerated(space *enumerate.Space) (map[string]float64, error) {
	odds, m := map[string]float64{}, space.Fight
	var follow func(state int32, p float64, rounds int)
	follow = func(state int32, p float64, rounds int) {
		space.Load(state)
		if m.BetweenRounds() {
			rounds--
		}
		if m.Over() || rounds < 0 {
			odds[situation(m)] += p
			return
		}
		for _, edge := range slices.Clone(space.Next(state)) {
			follow(edge.To, p*edge.P, rounds)
		}
	}
	return odds, m.Try(func() {
		settled := space.Spread(0)
		settled.Each((*game.Fight).Settle)
		for _, state := range settled.States {
			follow(state.To, state.P, 2)
		}
	})
}

func TestEnumeratingAgreesWithReplayingEveryRoll(t *testing.T) { compareWithReplaying(t, generated) }

func compareWithReplaying(t *testing.T, generate func(*rapid.T) *game.Fight) {
	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		start := generate(t)
		want, wantErr := replayed(start)
		if errors.Is(wantErr, errManyPaths) {
			return
		}
		compared++
		budget := enumerate.Budget{Work: 1 << 40, Bytes: 1 << 30}
		for _, space := range []*enumerate.Space{
			enumerate.NewSpace(context.Background(), start, compile.Mode{}, budget),
			enumerate.NewSpaceOn(context.Background(), start.Clone(start.Rules().Code(compile.Mode{Use: compile.Enumerating})), budget),
		} {
			got, err := enumerated(space)
			require.Equal(t, wantErr != nil, err != nil, "%v, %v", wantErr, err)
			if err == nil {
				require.InDeltaMapValues(t, want, got, 1e-12)
			}
		}
	})
	require.Greater(t, compared, 50)
}
