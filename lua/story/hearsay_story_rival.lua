-- The direction `rival BOT HUMAN STANCE MAP X Y Z`: a bot that the pool holds walks up to a human, and goes
-- to that spot when the story ends. The engine's own Attack would strike a human who cannot hit back, so only
-- the bot's AI ever attacks, and it is asked to only while the human is flagged for PvP.
local ai = require("hearsay_pool_ai")
local fighting = require("hearsay_pool_fighting")
local humans = require("hearsay_humans")
local listeners = require("hearsay_listeners")
local pool = require("hearsay_pool")

local WAITS, FIGHTS = 0, 2 -- and 1 approaches
local MEETING_YARDS, STANDING_YARDS, STRIKING_YARDS = 12, 6, 18 -- the AI of a weaker bot sees no further
local NOTICING_YARDS = 40 -- and that of a stronger one
local STEER_MS = 1000
local POINT_ID = 0

---@type StoryVerb
local rival = { least_numbers = 7, most = 10,
    needs = { Player = "IsPvPFlagged SetPvP ResurrectPlayer", Group = "IsMember" } }

local function is_bystander(other, human)
    local group = human and human:GetGroup()
    local is_of_party = group and group:IsMember(other:GetGUID())
    return not (is_of_party or human and other:GetGUIDLow() == human:GetGUIDLow())
end

local function spare_the_innocent(bot, human)
    local victim = bot:GetVictim()
    victim = victim and victim:ToPlayer()
    if victim and not humans.is_bot(victim) and (not victim:IsPvPFlagged()
        or is_bystander(victim, human) and not fighting.is_at(victim, bot)) then
        bot:AttackStop()
        ai.hurry(bot)
    end
end

-- The AI picks its own victim among the flagged.
local function could_hit_a_bystander(bot, human)
    for _, other in ipairs(humans.in_world()) do
        if other:IsPvPFlagged() and other:IsAlive() and is_bystander(other, human)
            and not listeners.are_allies(bot, other) and listeners.distance(bot, other) <= NOTICING_YARDS then
            return true
        end
    end
    return false
end

local function walk_up(bot, human, yards)
    if yards <= STANDING_YARDS then
        return bot:SetFacingToObject(human)
    end
    local share = (STANDING_YARDS - 2) / yards
    bot:MoveTo(POINT_ID, human:GetX() + (bot:GetX() - human:GetX()) * share,
        human:GetY() + (bot:GetY() - human:GetY()) * share, human:GetZ())
end

-- It is flagged only for the fight. Before that, every bot of the other side who passed would set on it.
local function steer(part, bot, human, yards)
    local is_on = part.numbers[3] == FIGHTS and human:IsAlive() and human:IsPvPFlagged()
    if bot:IsPvPFlagged() ~= is_on then
        bot:SetPvP(is_on)
    end
    if is_on and yards <= STRIKING_YARDS and not could_hit_a_bystander(bot, human) then
        ai.tell(bot, "do attack enemy player")
    elseif part.numbers[3] ~= WAITS and yards < math.huge then
        walk_up(bot, human, yards)
    end
end

function rival.tend(part, now)
    local bot, human = pool.borrow(part.numbers[1]), humans.find_player(part.numbers[2])
    if not bot or not bot:IsAlive() then
        return nil
    end
    part.taken = part.taken or { was_flagged = bot:IsPvPFlagged() }
    spare_the_innocent(bot, human)
    local yards = human and listeners.distance(bot, human)
    if human and fighting.is_at(bot, human) then
        return "fighting"
    elseif human and now >= (part.steer_at or 0) and not bot:GetVictim() then
        part.steer_at = now + STEER_MS
        steer(part, bot, human, yards)
    end
    return human and part.numbers[3] ~= WAITS and yards <= MEETING_YARDS and "met" or nil
end

function rival.undo(part, goes_on)
    local numbers, bot = part.numbers, part.taken and humans.find_player(part.numbers[1])
    if bot and humans.is_bot(bot) then
        bot:SetPvP(part.taken.was_flagged)
    end
    if bot and not goes_on then
        pool.send(numbers[1], numbers[4], { x = numbers[5], y = numbers[6], z = numbers[7] })
    end
end

return rival
