# Two guards try to take a prizefighter alive: one goes for a lock while the other wears him down.
rules: wrestling
combatants:
  prizefighter:
    wrestling: 8
    accuracy: 5
    defense: 5
    vitality: 4
    health: 26
  sergeant:
    side: guards
    wrestling: 5
    accuracy: 5
    defense: 3
    armor: 4
    helmet: true
    stiffness: 1
    tactic: subduer
  recruit:
    side: guards
    wrestling: 3
    accuracy: 4
    defense: 3
    armor: 4
    stiffness: 1
    tactic: mauler
