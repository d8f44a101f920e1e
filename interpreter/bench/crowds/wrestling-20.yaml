# A crowd on two sides, with random stats and the default tactic.
rules: wrestling
combatants:
  c1: {side: red, wrestling: 6, accuracy: 6, defense: 2, health: 18}
  c2: {side: blue, wrestling: 6, accuracy: 6, defense: 1, health: 19}
  c3: {side: red, wrestling: 5, accuracy: 2, defense: 1, health: 20}
  c4: {side: blue, wrestling: 4, accuracy: 1, defense: 1, health: 16}
  c5: {side: red, wrestling: 3, accuracy: 4, defense: 5, health: 21}
  c6: {side: blue, wrestling: 4, accuracy: 2, defense: 2, health: 19}
  c7: {side: red, wrestling: 6, accuracy: 6, defense: 3, health: 19}
  c8: {side: blue, wrestling: 4, accuracy: 1, defense: 6, health: 22}
  c9: {side: red, wrestling: 7, accuracy: 4, defense: 4, health: 15}
  c10: {side: blue, wrestling: 2, accuracy: 5, defense: 2, health: 14}
  c11: {side: red, wrestling: 2, accuracy: 1, defense: 1, health: 17}
  c12: {side: blue, wrestling: 3, accuracy: 6, defense: 3, health: 18}
  c13: {side: red, wrestling: 6, accuracy: 3, defense: 2, health: 23}
  c14: {side: blue, wrestling: 1, accuracy: 1, defense: 3, health: 25}
  c15: {side: red, wrestling: 2, accuracy: 2, defense: 5, health: 17}
  c16: {side: blue, wrestling: 1, accuracy: 1, defense: 6, health: 23}
  c17: {side: red, wrestling: 3, accuracy: 3, defense: 2, health: 25}
  c18: {side: blue, wrestling: 6, accuracy: 3, defense: 5, health: 25}
  c19: {side: red, wrestling: 4, accuracy: 2, defense: 6, health: 18}
  c20: {side: blue, wrestling: 5, accuracy: 4, defense: 2, health: 16}
