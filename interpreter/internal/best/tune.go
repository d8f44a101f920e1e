package best

// tune holds the settings of the learner.
var tune = struct {
	replayed, replays, familySize, playLeaders, playOthers, roundLeaders, roundOthers, leaders, mutateOneIn, breadth, roundBreadth,
	fictitious int
	averaging, policyRate float32
	wild, opening, openingSteps, tolerance, near, whole, stretch,
	stray, jump, temperature, lambda, work, generations, haste, rate, lastRate, replyRate, warmUp,
	restart float64
}{
	replayed: 10, replays: 2, familySize: 40, playLeaders: 6, playOthers: 4, roundLeaders: 3, roundOthers: 1, leaders: 3, mutateOneIn: 10,
	breadth: 400, roundBreadth: 48, fictitious: 8,
	averaging: 0.3, policyRate: 0.003,
	wild: 0.06, opening: 0.5, openingSteps: 4, tolerance: 0.03, near: 0.02,
	whole: 0.15, stretch: 1, stray: 0.2, jump: 0.02, temperature: 0.005, lambda: 0.7, work: 4e8, generations: 400, haste: 0.1,
	rate: 0.002, lastRate: 0.0003,
	replyRate: 0.001, warmUp: 0.03, restart: 0.3,
}
