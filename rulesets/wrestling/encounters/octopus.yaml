# A giant octopus, with four arms to spare, against two divers with knives.
rules: wrestling
combatants:
  octopus:
    wrestling: 5
    accuracy: 5
    defense: 2
    vitality: 3
    health: 50
    attacks: 4
    predator: true
    tactic: strangler
  ada:
    side: divers
    wrestling: 4
    accuracy: 4
    defense: 4
    weapon: knife
    tactic: knife_fighter
  bob:
    side: divers
    wrestling: 5
    accuracy: 3
    defense: 3
    spare_knife: true
    tactic: knife_fighter
