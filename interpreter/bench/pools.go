package main

import "github.com/clinch-rules/clinch/interpreter/odds"

// poolOdds times the exact odds of one large roll against another, and of a long battle of small ones.
func poolOdds() []*entry {
	shot, asked := open("./shot.yaml"), odds.Query{Exact: true, Do: []string{"ada shoot bob"}, Ask: []string{"ada.jammed", "bob.result"}}
	return []*entry{
		{name: "exact odds, pools of 40 dice against 40", against: unit, batch: 1, run: repeated(func() { solve(shot, asked) })},
		{name: "exact odds, pools of a siege of 50 against 50", against: unit, batch: 1, run: exactly(open("./siege.yaml"), 0)},
	}
}
