# Three against three, with strikes, weapons, holds and strangles. melee_go.go plays the same fight by hand.
rules: gurps
combatants:
  ada:
    {side: town, ST: 12, DX: 13, HT: 11, judo: 15, tactic: &everything [
      "break_free foe when is_pinned(actor) or hold(foe, actor).choking",
      strangle foe,
      attack foe using=weapon,
      stand,
      attack foe using=kick telegraphic=true when is_pinned(foe),
      pin foe,
      takedown foe,
      grapple foe location=neck when foe.posture is not standing,
      grapple foe when best_skill(actor) > actor.DX,
      attack foe using=punch,
      break_free foe,
      attack foe using=kick]}
  bob: {side: town, ST: 13, DX: 11, HT: 12, DR: 1, load: 40, weapon: ready, weapon_skill: 13, weapon_damage: 1d6, tactic: *everything}
  cy: {side: town, ST: 11, DX: 12, HT: 11, tactic: *everything}
  dax: {side: raiders, ST: 16, DX: 11, HT: 12, SM: 1, wrestling: 13, tactic: *everything}
  eve: {side: raiders, ST: 11, DX: 13, HT: 10, weapon: ready, weapon_skill: 14, weapon_damage: 1d6-1, tactic: *everything}
  fox: {side: raiders, ST: 12, DX: 12, HT: 12, wrestling: 14, DR: 1, tactic: *everything}
