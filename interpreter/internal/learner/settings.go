package learner

// The settings of the learner were chosen by trials on the shipped fights, and checked against the solver on the examples.
// A value is a chance of winning, so in an even fight a regret of 0.01 is one point.

// How training runs.
const (
	usualGenerations, fewestGenerations = 600, 20

	overrun     = 1.5  // how many times its share of the work a course may take
	warmUp      = 0.01 // the share of the generations in which everybody follows his usual tactic
	usualLength = 30   // the steps of a fight for which these settings are made
	lambda      = 0.7  // of TD(λ)
	replayed    = 20   // for how many generations a sample is trained on
	replays     = 3    // how many earlier samples are trained on with each new one
	averaging   = 0.3  // the weight of each generation in the value network that is played by

	// Haste is how far the discount pulls a value toward a draw, over a fight of the mean length. It is strong at first, so that
	// a side that always loses still learns to hold out, and falls until it only keeps a winner from dithering.
	firstHaste, lastHaste = 1.0, 0.02

	// The value network's rate falls geometrically from the first, or in a course that goes on from another the second, to the last.
	firstRate, laterRate, lastRate = 0.002, 0.0012, 0.0001
	policyRate                     = 0.003
	temperature                    = 0.005 // of the softmax that the policy is trained toward
)

// How the result is judged.
const (
	tolerableGap = 0.03 // the most that a reply may gain without self-play being taken further
	mendReserve  = 0.15 // the share of the reported progress that is kept for that

	// A reply is taken to miss this much. With less than ample effort it shares the blind spots of self-play, and misses more in
	// proportion, up to the measured error of the values that guide it.
	missedByReply, ampleEffort = 0.015, 1.0 / 3
)

// How much is weighed at a decision.
const (
	// So many of the policy's highest proposals are weighed, and the highest of so many other families.
	playLeaders, playOthers         = 6, 4
	roundLeaders, roundOthers       = 3, 1
	trainingLeaders, trainingOthers = 2, 1

	familySize = 50   // how many proposals are kept for one maneuver on particular targets
	near       = 0.02 // the regret within which a proposal becomes known

	// So many paths are followed at once, or fewer in rounds of more than two actions, whose results multiply.
	// That can shift the value by a point or two, which the margin allows for.
	usualBreadth, busyRoundBreadth = 400, 48

	roundSweep       = 100 // the most declarations that are weighed at once for one combatant
	fictitiousRounds = 8
	quietSteps       = 4 // the steps for each combatant for which a line of play without luck is followed
)

// How training explores.
const (
	// The shares of the fights that are played whole, that start where one has been before, and that open with the usual tactics.
	// The rest start at the start. All but the first are cut short, on average after half of stretch times the mean length.
	wholeFights, revisits, usualOpenings = 0.2, 0.4, 0.1
	stretch                              = 1.5

	// The chances that a step jumps to any outcome, that a decision does so for any candidate, and that it at least looks for
	// a move that is nearly as good as the best.
	jumpChance, wildChance, strayChance = 0.04, 0.15, 0.3
	tolerance                           = 0.06  // the regret at which such a move is e times less likely
	softness                            = 0.03  // the same for the pick at every other decision
	sweepChance                         = 0.002 // that a decision weighs every legal action

	// The chances of a wild and of a near move at a decision that has weighed every legal action, which is too rare to pass up.
	sweptWildChance, sweptStrayChance = 0.5, 1.5

	// A trick's second step is seen only in the rare state that its first leads to. So in a state that has hardly been seen,
	// its novelty times these is the chance of weighing every legal action, and in turns the best of every family.
	novelSweep, novelWidening = 0.05, 2

	calmest = 0.1 // each fight scales those chances by a factor from this to 1

	// The first steps decide which lines are ever played, so they are explored more.
	openingSteps, openingStray, openingSweep = 4, 0.3, 0.01
)
