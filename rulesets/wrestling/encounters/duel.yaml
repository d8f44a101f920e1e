# Two wrestlers, already in a bout, wound each other until one is out cold.
rules: wrestling
combatants:
  ada:
    wrestling: 5
    accuracy: 4
    defense: 4
    health: 20
    tactic: mauler
  bob:
    wrestling: 4
    accuracy: 4
    defense: 4
    vitality: 2
    armor: 8
    health: 20
    tactic: mauler
relations:
  - bout: [ada, bob]
