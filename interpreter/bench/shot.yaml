rules: ../../testdata/examples/pools.rules
combatants:
  ada: {skill: 40}
  bob: {reflexes: 40}
