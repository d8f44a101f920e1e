package vm

import "github.com/clinch-rules/clinch/dsl/limits"

// The checker bounds each declaration, but one procedure may hold many of them many times over: each line of a tactic
// has its maneuver's requirements, and a duration is looked at for each member of an enum. So compiling has a budget too.

// instructionWork weighs an instruction against a step of the compiler that leaves nothing behind.
const instructionWork = 20

func (b *builder) spend(work int) {
	if b.work += work; b.work > limits.StepCode*instructionWork {
		b.tooLarge("one step", limits.StepCode)
	}
}

// share counts a procedure that the Code will keep.
func (b *builder) share() {
	if b.size.Add(int64(len(b.out.code))) > limits.RulesetCode {
		b.tooLarge("all the steps together", limits.RulesetCode)
	}
}

func (b *builder) tooLarge(what string, limit int) {
	fail(b.span, "use fewer lines in tactics, rules on one event, or values with a duration",
		"these rules are too large to run: the limit for %s is %d instructions", what, limit)
}

// compile fills in the procedure. One that is too large becomes one that says so, whenever it is run.
func (b *builder) compile(body func(*builder)) {
	code, p, params := b.Code, b.out, b.out.registers
	defer func() {
		switch stopped := recover().(type) {
		case nil:
		case fault:
			p.code, p.spans, p.natives, p.callees, p.rolls, p.recalls, p.registers = nil, nil, nil, nil, nil, nil, params
			b := newBuilder(code, p, context{})
			b.abort(func(*Machine, []int64) { Abort(stopped.err) })
			b.finish()
		default:
			panic(stopped)
		}
	}()
	body(b)
	b.finish()
}
