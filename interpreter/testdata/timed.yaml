rules: ./timed.rules
combatants:
  ada: {speed: 6, armor: {leg: 2}, side: pair}
  bob: {speed: 7, vigor: 30, blow: 1d6+1, tactic: [kick ada, kick foe]}
  cy: {name: Cyrène, side: pair, reach: 2.5, tactic: brawler}
