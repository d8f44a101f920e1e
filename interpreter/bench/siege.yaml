rules: ../../testdata/examples/siege.rules
combatants:
  ada: {attacking: true, strength: 50}
  bob: {strength: 50}
