# Requests, in order, that must get the same replies from Go, from JSON-RPC and from WebAssembly.
# A reply must hold all that is under "result" or "error"; a list must hold those entries in that order.
# "$state" is the last state that a reply gave, and "$examples" the example files.
- {method: methods, result: {methods: {close: Forget a kept fight.}}}
- {method: catalog, result: {shipped: [{name: gurps, kind: ruleset}, {name: gurps/duel, kind: encounter}]}}
- {method: source, params: {name: gurps/duel}, result: {}}
- {method: describe, params: {rules: gurps}, result: {rounds: false, stats: [{name: ST}], maneuvers: [{name: grapple}]}}
- {method: describe, params: {rules: [wrestling]}, result: {rounds: true}}
- {method: describe, params: {rules: bout.rules, set: size_bonus=2, files: $examples}, result: {thresholds: [{name: size_bonus, value: 2}]}}
- {method: lookup, params: {rules: bout.rules, name: size_bonus, files: $examples}, result: {definitions: [{value: "3"}]}}
- {method: schema, params: {rules: bout.rules, files: $examples}, result: {title: An encounter under Bout}}
- {method: check, params: {rules: bout-house.rules, files: $examples}, result: {ok: true}}
- {method: check, params: {encounter: bout.yaml, files: $examples}, result: {ok: true}}
- method: check
  params: {rules: ours.rules, files: {ours.rules: "play in turns\nstat über = 1\nstate x = ubre\n"}}
  result: {ok: false, diagnostics: [{file: ours.rules, line: 3, column: 11, endLine: 3, endColumn: 15}]}
- {method: format, params: {text: "stat   x=1"}, result: {text: "stat x = 1\n"}}
- {method: test, params: {rules: bout.rules, cover: true, files: $examples}, result: {passed: 3, failed: 0}}
- {method: handout, params: {rules: bout-house.rules, html: true, files: $examples}, result: {}}
- {method: sheet, params: {sheet: a.yaml, files: {a.yaml: "name: Åsa\nST: 12"}}, result: {name: Åsa, values: [{name: ST, value: "12"}]}}
- {method: scene, params: {encounter: bout.yaml, edits: [{who: bob, field: ST, value: 20}], files: $examples}, result: {combatants: [{id: bob, stats: [{name: HP, value: 20}]}]}}

# A kept fight in turns.
- {method: start, params: {encounter: bout.yaml, seed: 7, files: $examples}, result: {fight: fight-1, seed: 7, status: {round: 0}}}
- {method: moves, params: {fight: fight-1, who: ada, odds: true}, result: {moves: [{action: ada grapple bob, odds: {method: exact}}, {refusal: {by: holding}}]}}
- {method: best, params: {fight: fight-1, who: ada}, result: {}}
- {method: act, params: {fight: fight-1, actions: ada pin bob}, error: {kind: refused, refusal: {by: holding, reason: ada is not holding bob}}}
- method: act
  params: {fight: fight-1, actions: "ada grapple bob rolling 9, 12", why: true}
  result: {changes: [{who: ada, with: bob, field: hold, old: false, new: true}], status: {relations: [{text: ada holds bob}]}}
- {method: eval, params: {fight: fight-1, expression: "agility(bob) / 2"}, result: {value: 4.5, text: "4.5", type: fraction}}
- {method: why, params: {fight: fight-1, expression: agility(bob)}, result: {value: 9, events: [{kind: score, parts: [{name: held_back, value: -4}]}]}}
- {method: undo, params: {fight: fight-1}, result: {moved: true, status: {round: 0}}}
- {method: undo, params: {fight: fight-1}, result: {moved: false}}
- {method: redo, params: {fight: fight-1}, result: {moved: true, status: {round: 1}}}
- {method: status, params: {fight: fight-1}, result: {status: {order: [ada, bob]}}}
- {method: advance, params: {fight: fight-1}, result: {status: {turn: bob}}}
- {method: act, params: {fight: fight-1, actions: bob break_free ada, ask: [dice]}, result: {question: {who: bob, dice: 3d6, min: 3, max: 18}}}
- {method: set, params: {fight: fight-1, who: ada, field: injury, value: 1}, error: {kind: paused}}
- {method: answer, params: {fight: fight-1, answer: 19}, error: {kind: badAnswer}}
- {method: answer, params: {fight: fight-1, answer: 18}, result: {question: {who: ada}}}
- {method: save, params: {fight: fight-1}, result: {state: {clinchSave: 2, paused: {answers: ["18"]}}}}
- {method: cancel, params: {fight: fight-1}, result: {moved: true}}
- {method: answer, params: {fight: fight-1}, error: {kind: notPaused}}
- {method: endTurn, params: {fight: fight-1}, result: {status: {round: 1}}}
- {method: add, params: {fight: fight-1, who: token 3, sheet: {name: "Gøblin 👺", ST: 7}}, result: {status: {combatants: [{id: token 3, name: "Gøblin 👺"}]}}}
- {method: relate, params: {fight: fight-1, relation: hold, who: token 3, with: bob, fields: {pinned: false}}, result: {changes: [{who: token 3, new: true}]}}
- {method: set, params: {fight: fight-1, who: ada, field: injury, value: 12}, result: {changes: [{who: ada, field: hold, new: false}]}}
- {method: unrelate, params: {fight: fight-1, relation: hold, who: token 3, with: bob}, result: {changes: [{who: token 3, new: false}]}}
- {method: beginTurn, params: {fight: fight-1, who: bob}, result: {status: {turn: bob}}}
- {method: odds, params: {fight: fight-1, do: ['bob grapple "token 3"']}, result: {method: exact, stopped: 1}}
- {method: remove, params: {fight: fight-1, who: token 3}, result: {status: {over: true, winner: bob}}}
- {method: auto, params: {fight: fight-1}, error: {kind: over}}
- {method: close, params: {fight: fight-1}, result: {}}
- {method: status, params: {fight: fight-1}, error: {kind: noFight}}

# The paused save goes on with the host keeping it, and then under a house rule.
- {method: answer, params: {state: $state, answer: 3, files: $examples}, result: {status: {relations: [{name: hold}]}, state: {}}}
- {method: status, params: {state: $state}, result: {state: {}}} # a state holds its own rules files
- {method: start, params: {state: $state, rules: bout-house.rules, stateless: true, files: $examples}, result: {rulesChanged: true}}
- {method: reload, params: {state: $state, rules: bout.rules, files: $examples}, result: {state: {}}}
- {method: finish, params: {state: $state, files: $examples}, result: {status: {over: true}}}

# A table keeps its seating with the fight.
- {method: start, params: {encounter: gurps/duel, seed: 1, stateless: true, table: {}}, result: {table: {canUndo: false}}}
- {method: arrange, params: {state: $state, automatic: [bob]}, result: {table: {automatic: [bob], canUndo: true}}}

# Rounds, with an encounter that is sent as an object.
- method: start
  params: {fight: mine, seed: 3, files: $examples, encounter: {rules: scuffle.rules, combatants: [{id: cy, limbs: 2}, {id: al, tactic: [hit foe]}]}}
  result: {fight: mine, status: {combatants: [{id: cy, actions: 2}, {id: al}]}}
- {method: moves, params: {fight: mine, who: cy, declared: [cy brace, cy brace]}, result: {moves: [{refusal: {by: actions}}]}}
- {method: auto, params: {fight: mine, actions: [cy brace, cy hit al]}, result: {status: {round: 1}}}
- {method: finish, params: {fight: mine, rounds: 2}, result: {status: {round: 3}}}
- {method: start, params: {encounter: wrestling/octopus, seed: 5, fight: sea}, result: {}}
- {method: finish, params: {fight: sea, rounds: 5}, result: {}}
- {method: start, params: {encounter: gurps/brawl, seed: 5, fight: bar}, result: {}}
- {method: finish, params: {fight: bar, rounds: 5, why: true}, result: {}}

# A host that owns time.
- {method: start, params: {fight: map, hosted: true, seed: 1, encounter: 5e/tiny}, result: {fight: map}}
- {method: beginRound, params: {fight: map}, result: {status: {round: 1}}}
- {method: pick, params: {fight: map, who: ada, goal: bob.damage}, result: {do: [ada strike bob]}}
- method: apply
  params: {fight: map, changes: [{add: {who: cy}}, {remove: {who: bob}}]}
  result: {status: {combatants: [{id: ada}, {id: cy}]}}
- {method: end, params: {fight: map}, result: {status: {over: true}}}

# Odds.
- {method: odds, params: {encounter: bout.yaml, ask: [bob.injury], files: $examples}, result: {method: exact, stopped: 0}}
- {method: odds, params: {encounter: gurps/duel, sample: 300, seed: 2}, result: {method: sampled, sample: {fights: 300}}}
- {method: compare, params: {encounter: bout.yaml, house: bout-house.rules, rounds: 2, files: $examples}, result: {after: [{result: {method: exact}}]}}
- {method: vary, params: {encounter: bout.yaml, vary: ada.ST=10..12, rounds: 1, files: $examples}, result: {axes: [{values: ["10", "11", "12"]}]}}
- {method: odds, params: {encounter: 5e/tiny, best: true}, result: {method: exact, best: {method: solved}}}
- {method: verify, params: {encounter: bout.yaml, effort: 0.002, files: $examples}, result: {invariants: [pinned_lie_down]}}

# Bad requests.
- {method: descibe, error: {kind: unknownMethod, message: 'there is no method "descibe": did you mean "describe"?'}}
- {method: describe, params: {rule: gurps}, error: {kind: badParams, message: there is no key "rule"}}
- {method: describe, params: {rules: 3}, error: {kind: badParams}}
- {method: describe, params: {rules: ../../testdata/examples/bout.rules}, error: {kind: mistake}}
- {method: start, params: {encounter: gurps/duel, seed: -1}, error: {kind: badParams, message: '"seed" takes a whole number from 0, not this number -1'}}
- {method: start, params: {encounter: {rules: gurps, combatants: {ada: {ST: strong}}}}, error: {kind: mistake, diagnostics: [{file: (encounter)}]}}
- {method: status, params: {state: {clinchSave: 99}}, error: {kind: mistake}}
- {method: odds, params: {encounter: gurps/duel, effort: 1000}, error: {kind: limit}}
- {method: check, params: {rules: deep.rules, files: {deep.rules: $deep}}, result: {ok: true}}
