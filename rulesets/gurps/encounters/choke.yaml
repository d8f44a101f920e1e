# A strangler against an escaper. Ada is down to 0 HP and may pass out in any turn,
# so Bob wins if he can keep breathing for long enough.
rules: gurps
combatants:
  ada:
    name: Ada
    ST: 12
    DX: 12
    HT: 14
    wrestling: 15
    injury: 12
    tactic: strangler
  bob:
    name: Bob
    ST: 12
    DX: 11
    HT: 11
    tactic: escaper
