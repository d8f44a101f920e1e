// Package limits names every bound on what Clinch accepts. Each is set well above what real rules need,
// and passing one is an error that names it.
package limits

const (
	// FileBytes is the size of one rules file or encounter.
	FileBytes = 1 << 20
	// Files is how many files one ruleset or one encounter may load, and TotalBytes the size of a ruleset's files together.
	Files, TotalBytes = 1000, 4 << 20
	// SheetBytes is the size of a GCS sheet, which may hold a portrait, and SheetEntries how many values it may have.
	SheetBytes, SheetEntries = 32 << 20, 500_000
	// EncounterValues is how many values an encounter or a YAML sheet may have, with its aliases written out.
	EncounterValues = 200_000
	// Nesting is the depth of brackets, of chains of operators, of calls and of files that load files.
	Nesting = 200
	// Statement is how many words and symbols one statement may have.
	Statement = 10_000
	// Name is how many characters a name in the rules may have, or a combatant's ID, name or side.
	Name = 200
	// Diagnostics is how many errors and warnings one run shows.
	Diagnostics = 100
	// Combatants is the size of one fight.
	Combatants = 200
	// SheetValues is how many stats and states a combatant may have, counting one "by" an enum for each member.
	SheetValues = 4000
	// Cells is how many values one fight may store. A relation stores its fields for every pair.
	Cells = 1 << 24
	// BatchCells is how many values one step may copy. It copies the fight for each combatant who joins, leaves or changes sides.
	BatchCells = 1 << 25
	// Actions is how many actions one combatant may have in a turn or a round.
	Actions = 100
	// TurnManeuvers is how many maneuvers a tactic may make in one turn, which only "cost 0" can come near.
	// Past it a sampled fight is cut off, and a played one is an error. Exact odds have no such limit.
	TurnManeuvers = 10_000

	// Dice is how many dice one roll may have.
	Dice = 1000
	// DiceKinds is how many kinds of dice one roll may add together.
	DiceKinds = 4
	// Sides is how many sides a die may have.
	Sides = 10_000
	// Explosions is how many times one exploding die is rolled again, in play and in odds alike.
	Explosions = 10
	// RoundKey is how far from 0 an int given to a "once per round" define may be.
	RoundKey = 100
	// OpenAnswers is how far from its default the answers to a choice with an open range are looked for.
	OpenAnswers = 1000

	// CheckWork is the size of a whole ruleset, in source operations, with each family, modifier, forbid and rule
	// counted once for every place where it applies.
	CheckWork = 2_000_000
	// CompileWork is the size of one declaration, in source operations, with every call written out.
	CompileWork = 1_000_000
	// StepCode is how many instructions one step may compile to, and RulesetCode all the steps of a ruleset.
	StepCode, RulesetCode = 1_000_000, 4_000_000
	// StepWork is how many source operations the loops of one step may perform.
	StepWork = 100_000_000

	// Events is how many events the account of one step may have, and AccountBytes the size of their text.
	// Past either the step goes on, untold.
	Events, AccountBytes = 200_000, 16 << 20

	// Undo is how many steps can be taken back.
	Undo = 1000
	// SaveBytes is the size of the file of a fight at the table, with its log.
	SaveBytes = 256 << 20
	// SavedUndoBytes is how much of that file may be spent on steps to undo, and as much again on steps to redo.
	SavedUndoBytes = 64 << 10

	// RequestBytes is the size of one request to the JSON service, with all the files that it sends.
	RequestBytes = 48 << 20
	// KeptFights and KeptCells bound the fights that the service keeps: their number, and their values together,
	// counting what can be undone.
	KeptFights, KeptCells = 1000, 1 << 26
	// FolderEntries is how many files and folders the workbench looks through, nearest first.
	FolderEntries = 20_000
	// KeptRulesets is how many compiled rulesets a cache remembers.
	KeptRulesets = 16
	// RequestEffort is how many times the usual budget of work one request may ask for, and RequestSample how many fights.
	RequestEffort, RequestSample = 30, 10_000_000

	// OddsWork is the work, about two seconds' worth, after which exact odds give way to sampling.
	OddsWork = 20_000_000
	// SolveWork is the work after which best play is learned rather than solved. Learning takes several times as long again.
	SolveWork = 3 * OddsWork
	// LearnWork is the work, about ten seconds' worth on two cores, that goes into learning best play for a duel.
	LearnWork = 120_000_000
	// SampleWork is the work, about two seconds' worth, after which a sample makes do with the fights that it has.
	SampleWork = 4_000_000_000
	// FightWork is the work after which one sampled fight is given up, however few its rounds.
	FightWork = 10 * SampleWork
	// VerifyWork is the work, about ten seconds' worth, after which verify's full search gives way to random walks.
	// WalkWork is what those may then do, and WalkSteps the length of one.
	VerifyWork, WalkWork, WalkSteps = 20_000_000, 6_000_000, 300
	// RankedMoves is how many moves, counting each combination of options, are ranked by their chance of winning.
	RankedMoves = 3000
	// WeighedMoves, divided by the number of combatants, is how many of one's legal moves are listed with their odds.
	WeighedMoves = 10_000
	// PickWork is the work, a few seconds' worth, that picking one move by a goal may take, and PickBytes the memory that it may keep.
	PickWork, PickBytes = 20_000_000, 256 << 20
	// OddsBytes is the memory that exact odds may use.
	OddsBytes = 1 << 30
	// OddsTableBytes is the share of that for their tables. The rest is for the garbage that growing a table leaves.
	OddsTableBytes = OddsBytes * 3 / 4
	// KeptPlays is how many results of finding best play are kept for later fights, and KeptPlayBytes the memory of all but the latest.
	KeptPlays, KeptPlayBytes = 16, OddsBytes / 2
	// PoolClasses is how many different results of one pool exact odds may follow, and KeptPools how many of all a ruleset's pools.
	PoolClasses, KeptPools = 200_000, 1_000_000
	// SweepPoints is how many values, or pairs of values, one sweep may try.
	SweepPoints = 2500
	// LearnedPoints is how many of those, counting each set of rules, there may be if best play must be learned at any.
	LearnedPoints = 40
	// Rounds is how long a played or sampled fight may last before it is cut off.
	Rounds = 10_000
	// ToldRounds is how long a fight is told before it is stopped, unless more rounds are asked for.
	ToldRounds = 500
	// ToldBytes is the size of a whole fight's steps as JSON, which is held back until the fight has ended.
	ToldBytes = 64 << 20
)
