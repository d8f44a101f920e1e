# Two of the town watch try to wrestle a drunken ogre to the ground.
rules: gurps
combatants:
  ada:
    name: Ada
    side: watch
    ST: 12
    DX: 12
    HT: 11
    wrestling: 14
    DR: {torso: 2}
    tactic: wrestler
  bob:
    name: Bob
    side: watch
    ST: 13
    DX: 11
    HT: 11
    wrestling: 13
    DR: {torso: 2}
    tactic: wrestler
  ogre:
    name: Ogre
    ST: 18
    DX: 11
    HT: 12
    SM: 1
    weight: 450
    DR: 1
