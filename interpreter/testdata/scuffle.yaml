rules: ../../testdata/examples/scuffle.rules
combatants:
  ada: {might: 2, limbs: 2, tactic: [fend foe, hit foe]}
  bob: {grit: 9, tactic: [hit foe]}
