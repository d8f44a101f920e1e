# A wrestler who holds her man down and pounds him, against a nimble brawler.
rules: 5e
combatants:
  ada:
    strength: 16
    dexterity: 10
    athletics: 5
    armor_class: 12
    hit_points: 32
    tactic: grappler
  bob:
    strength: 14
    dexterity: 16
    acrobatics: 5
    hit_points: 24
    tactic: brawler
