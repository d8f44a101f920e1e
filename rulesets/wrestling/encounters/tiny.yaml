# A fight small enough for "clinch verify" to search in full: two frail wrestlers, with no weapons.
rules: wrestling
combatants:
  ada: {health: 1}
  bob: {health: 1}
