# Two of the town watch try to wrestle a prizefighter to the ground.
rules: gurps
combatants:
  ada:
    name: Ada
    side: watch
    ST: 11
    DX: 11
    wrestling: 12
    tactic: wrestler
  bob:
    name: Bob
    side: watch
    ST: 12
    DX: 10
    wrestling: 12
    tactic: wrestler
  brutus:
    name: Brutus
    ST: 15
    DX: 13
    HT: 12
    wrestling: 15
    tactic: all_round
