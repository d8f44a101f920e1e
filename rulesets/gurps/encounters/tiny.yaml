# A fight small enough for "clinch verify" to search in full: a clumsy strangler, and a frail foe who can only kick.
# Armor keeps wounds to the neck, since each amount of injury multiplies the situations.
rules: gurps
combatants:
  ada:
    DX: 0
    arms: 1
    DR: 10
    tactic:
      - strangle bob
      - grapple bob all_out=determined telegraphic=true location=neck
  bob: {DX: 0, HP: 1, FP: 0, arms: 0, DR: {torso: 10}}
