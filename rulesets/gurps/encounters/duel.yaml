# A judoka against a bigger wrestler with a knife at his belt. Both use everything they have.
rules: gurps
combatants:
  ada:
    name: Ada
    ST: 12
    DX: 13
    HT: 12
    judo: 15
    tactic: all_round
  bob:
    name: Bob
    ST: 13
    DX: 12
    HT: 11
    wrestling: 14
    weapon: stowed
    weapon_skill: 11
    weapon_damage: 1d6-1
    tactic: all_round
