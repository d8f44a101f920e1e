package service

import "github.com/clinch-rules/clinch/interpreter"

// Methods lists what a Service answers. After a change here or to a message, run "go generate ./cmd/internal/apigen".
func Methods() []Method {
	return []Method{
		method("methods", (*call).listMethods, "List these methods."),
		method("catalog", listShipped, "List the shipped rulesets, house rules and encounters."),
		method("source", source, "Give the text of a shipped file."),
		method("describe", (*call).describe, "List what a ruleset declares."),
		method("schema", schemaOf, "Give a JSON Schema for a ruleset's encounters."),
		method("check", (*call).check, "Report every mistake in rules and their tests, or in an encounter."),
		method("sheet", (*call).sheet, "Read a GCS or a YAML character sheet."),
		method("scene", scene, "Give an encounter's combatants and relations as its fight would begin."),

		method("start", (*call).start, "Begin a fight, or go on with a saved one."),
		method("status", fightCall.status, "Tell how a fight stands."),
		method("moves", (*call).moves, "List a combatant's legal moves, with their odds, and the others with the reason."),
		method("pick", (*call).pick, "Pick the move with the best expected value of an expression, looking one action ahead."),
		method("act", fightCall.act, "Take actions: in turns each is its actor's turn, and in rounds they make one round."),
		method("auto", fightCall.auto, "Take any actions, and let tactics play the next turn or the rest of the round."),
		method("finish", fightCall.finish,
			"Let tactics play on. It stops early at 500 steps or a very long account, so see whether the fight is over."),
		method("advance", asStep((*interpreter.Fight).Advance), "Go on until somebody is about to act."),
		method("beginRound", asStep((*interpreter.Fight).BeginRound), "End any open turn and the round that is under way, and begin the next."),
		method("beginTurn", fightCall.beginTurn, "Begin a combatant's turn, for a host that runs initiative itself."),
		method("endTurn", asStep((*interpreter.Fight).EndTurn), "End the open turn."),
		method("end", asStep((*interpreter.Fight).End), "End a hosted fight."),
		method("answer", fightCall.giveAnswer, "Give a paused step its dice or its choice."),
		method("cancel", fightCall.cancel, "Drop a paused step."),
		method("undo", fightCall.undo, "Take back a kept fight's last step, dice and all, or a table's last step, roll or choice."),
		method("redo", fightCall.redo, "Bring back the last step that was undone."),
		method("reload", fightCall.reload, "Move a fight onto other rules, and tell what was dropped."),
		method("arrange", fightCall.arrange, "Change a table's declarations, or who is asked for dice."),
		method("set", fightCall.set, "Change a combatant's stat, state, name, side or tactic, shared state, or a stat of a pair."),
		method("relate", fightCall.relate, "Start a relation, or change its fields."),
		method("unrelate", fightCall.unrelate, "End a relation."),
		method("add", fightCall.add, "Bring a combatant into a fight."),
		method("remove", fightCall.remove, "Take a combatant out of a fight."),
		method("apply", fightCall.apply, "Make several changes as one step."),
		method("eval", fightCall.eval, "Read an expression."),
		method("why", fightCall.why, "Read an expression, and explain its scores."),
		method("save", fightCall.save, "Give a fight as data."),
		method("close", (*call).close, "Forget a kept fight."),

		method("odds", (*call).odds, "Give the odds of a fight, or of some actions."),

		method("lookup", lookup, "Tell all that is known of one name in a ruleset."),
		method("format", formatRules, "Lay out the text of a rules file in the standard style."),
		method("test", (*call).test, "Run a ruleset's tests."),
		method("base", baseOf, "Tell which rules an encounter is played under."),
		method("tune", tune, "Give a threshold or a modifier a value, in the text of a rules file."),
		method("handout", (*call).handout, "Write rules out for players."),
		method("verify", (*call).verify, "Search an encounter for a broken invariant, an error or a fight that cannot end."),
		method("compare", (*call).compare, "Give the same odds without some house rules and with each."),
		method("balance", (*call).balance, "Judge a fight by best play: who wins, what each move is worth, and how to play."),
		method("part", (*call).part, "Work out one part of a fight's odds, for a host that shares them among several engines."),
		method("pool", pool, "Give the odds that some parts add up to."),
		method("unused", (*call).unused, "Tell what a house rule adds or changes that had no part in some odds."),
		method("vary", (*call).vary, "Give odds over the values of one or two thresholds or stats."),
		method("best", (*call).best, "Rank a combatant's moves by the chance of winning, if everybody then follows a tactic."),
		method("advise", (*call).advise, "Rank a combatant's moves as best play sees them."),
		method("train", (*call).train, "Find best play for a fight now, so that no step has to wait for it."),
		method("marks", mark, "Give the mistakes and warnings to mark in a rules file that is being edited."),
		method("complete", complete, "List what may be typed at a place in a rules file."),
		method("hover", hover, "Tell what the name at a place in a rules file means."),
		method("definition", definition, "Tell where the name at a place in a rules file is declared."),
		method("references", references, "Tell where the name at a place in a rules file is used."),
	}
}

// methodList says what each method does, by its name.
type methodList struct {
	Methods map[string]string `json:"methods"`
}

func (c *call) listMethods(nothing) (methodList, error) {
	list := methodList{map[string]string{}}
	for _, m := range c.methods {
		list.Methods[m.Name] = m.Doc
	}
	return list, nil
}
