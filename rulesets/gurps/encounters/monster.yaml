# A giant octopus with eight arms against two sailors with knives.
rules: gurps
combatants:
  octopus:
    name: Octopus
    ST: 18
    DX: 11
    HT: 11
    HP: 24
    SM: 1
    arms: 8
    weight: 400
    DR: 1
    tactic: crusher
  ada:
    name: Ada
    side: sailors
    ST: 11
    DX: 12
    HT: 11
    weapon: ready
    weapon_skill: 14
    weapon_damage: 1d6-1
    weapon_wounding: 2
  bob:
    name: Bob
    side: sailors
    ST: 13
    DX: 11
    HT: 12
    weapon: ready
    weapon_skill: 13
    weapon_damage: 1d6
    weapon_wounding: 1.5
