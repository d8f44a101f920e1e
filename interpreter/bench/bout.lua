-- The bout, wholly in Lua: Go is called only for dice. It returns the winner's position from 0, or -1.
local roll, floor = roll, math.floor
local function max(x, y) if x > y then return x end return y end

local function spare_hands(who) return max(0, who.hands - 2) end
local function succeeds(total, goal) return total <= 4 or (total <= goal and total < 17) end

local function contest(first, second)
  local margin = first - roll()
  return margin - (second - roll())
end

local function agility(who, foe)
  local score = max(who.DX, who.skill)
  if foe.holding and who.ST <= 2 * foe.ST then return score - 4 end
  return score
end

local function defense(who)
  return max(who.dodge, who.parry) - (who.prone and 3 or 0) - (who.stunned and 4 or 0)
end

local function leverage(who, foe) return who.ST + 3 * max(0, who.SM - foe.SM) end

local function grip(who)
  return who.ST + (who.hands >= 2 and 5 or 0) + 2 * spare_hands(who) - (who.stunned and 4 or 0)
end

-- act returns true if the actor has won.
local function act(actor, foe)
  if foe.holding and (actor.prone or 3 * (actor.HP - actor.injury) <= actor.HP) then
    if contest(actor.ST, grip(foe)) > 0 then foe.holding = false end
  elseif actor.prone then
    actor.prone = false
  elseif not actor.holding then
    local attack = roll()
    actor.holding = succeeds(attack, agility(actor, foe) - 3 + 2 * spare_hands(actor))
      and (attack <= 4 or not succeeds(roll(), defense(foe)))
  elseif foe.prone then
    return contest(leverage(actor, foe), leverage(foe, actor)) > 0
  elseif foe.HP - foe.injury > actor.strangle_above then
    local squeeze = actor.ST + 2 * spare_hands(actor) - (actor.hands == 1 and 5 or 0)
    local damage = contest(squeeze, max(foe.ST, foe.HT)) - foe.DR
    if damage > 0 then foe.injury = foe.injury + floor(damage * 1.5) end
    return foe.injury >= foe.HP
  else
    local result = contest(max(actor.ST, agility(actor, foe)), max(foe.ST, agility(foe, actor)))
    if result > 0 then
      foe.prone = true
    elseif result < 0 then
      actor.prone, actor.holding = true, false
    end
  end
  return false
end

local ada = {ST = 12, DX = 12, HT = 11, HP = 12, skill = 14, SM = 0, DR = 0, dodge = 8, parry = 10, hands = 2, strangle_above = 8}
local bob = {ST = 13, DX = 11, HT = 12, HP = 13, skill = 13, SM = 0, DR = 1, dodge = 8, parry = 9, hands = 2, strangle_above = 3}

local function rest(who) who.injury, who.prone, who.stunned, who.holding = 0, false, false, false end

function bout(rounds)
  rest(ada)
  rest(bob)
  for _ = 1, rounds do
    if act(ada, bob) then return 0 end
    if act(bob, ada) then return 1 end
  end
  return -1
end
