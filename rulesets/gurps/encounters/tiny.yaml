# A fight small enough for "clinch verify" to search in full.
rules: gurps
combatants:
  ada: {HP: 1, FP: 1, arms: 1}
  bob: {HP: 1, FP: 1, arms: 1}
