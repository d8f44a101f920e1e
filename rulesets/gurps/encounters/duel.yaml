# A quick judoka against a stronger wrestler. Both use everything: holds, throws, pins, chokes and blows.
rules: gurps
combatants:
  ada:
    name: Ada
    ST: 12
    DX: 13
    HT: 12
    judo: 16
    tactic: all_round
  bob:
    name: Bob
    ST: 13
    DX: 12
    HT: 11
    wrestling: 14
    tactic: all_round
