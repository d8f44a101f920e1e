# Two brawlers trade punches until one drops. Ada is quicker, and Bob hits harder.
rules: gurps
combatants:
  ada:
    name: Ada
    ST: 11
    DX: 12
    HT: 11
    tactic: brawler
  bob:
    name: Bob
    ST: 13
    DX: 11
    HT: 10
    tactic: brawler
