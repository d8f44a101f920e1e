# A fight small enough for "clinch verify" to search in full: two commoners.
rules: 5e
combatants:
  ada: {hit_points: 4}
  bob: {hit_points: 4}
