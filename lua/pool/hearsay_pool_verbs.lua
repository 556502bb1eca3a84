-- What each order makes a held bot do. Workers are anybody's programs, so every number is checked.
local ai = require("hearsay_pool_ai")
local clock = require("hearsay_clock")
local describe = require("hearsay_describe")
local engine = require("hearsay_engine")
local fighting = require("hearsay_pool_fighting")
local party = require("hearsay_pool_party")
local taking = require("hearsay_pool_taking")
local tether = require("hearsay_pool_tether")

local verbs = {}

local MAP_EDGE = 17066
local HIGHEST_MAP = 65535
local FARTHEST_MOVE, ARRIVED_YARDS, ARRIVED_HEIGHT = 500, 2, 10
local FARTHEST_ATTACK, REACH_YARDS = 40, 5
local MOVE_MS, COLLECT_MS, LOOTING_MS, LONGEST_WAIT_MS = 60000, 15000, 2000, 3600000
local RENEW_MS = 1000
local LEAST_HEADWAY = 1
local DRIFT_YARDS = 2.5 -- more than a move has left to go when it counts as arrived
local POINT_ID = 0
local SELECTION_FIELD = 18

---@class Activity an order that is still being carried out
---@field verb string
---@field ends_at number
---@field renew_at number
---@field goal {x: number, y: number, z: number}|nil
---@field yards_left number|nil at the last look
---@field range number|nil
---@field creature integer|nil
---@field is_closing boolean|nil whether a ranged attacker is still on its way into range
---@field is_looting boolean|nil

---@class Scene what a verb works with, for one call of the timer
---@field bot PoolBot
---@field player Player
---@field watch Watch
---@field holds Holds
---@field fellow fun(guid: number): Player|nil a bot that is held in the same match

---`begin` returns nothing, or why it could not. `continue` returns whether the activity goes on.
---@type table<string, {suits_the_dead: boolean?, begin: fun(scene: Scene, order: Order): string?,
---                     continue: (fun(scene: Scene, activity: Activity, now: number): boolean)?}>
local VERBS = { move = {}, target = {}, attack = {}, collect = {}, wait = { suits_the_dead = true },
    party = { suits_the_dead = true }, level = {}, teleport = { suits_the_dead = true } }

local function is_between(value, least, most)
    return value >= least and value <= most
end

local function is_on_a_map(point)
    return math.max(math.abs(point.x), math.abs(point.y), math.abs(point.z)) <= MAP_EDGE
end

local function yards_to(player, point)
    return math.sqrt((player:GetX() - point.x) ^ 2 + (player:GetY() - point.y) ^ 2)
end

-- Clearing a passenger's motion would drop it from the sky.
local function halt(player)
    if describe.is_in_flight(player) then
        return
    end
    if not fighting.is_defending(player) then
        player:AttackStop()
    end
    player:MoveClear()
    player:MoveStop()
end

local function start(scene, verb, lasts_ms, activity)
    local now = clock.steady()
    halt(scene.player)
    activity.verb, activity.ends_at, activity.renew_at = verb, now + lasts_ms, now
    scene.bot.activity = activity
end

local function is_time_to_renew(activity, now)
    local is_time = now >= activity.renew_at
    activity.renew_at = is_time and now + RENEW_MS or activity.renew_at
    return is_time
end

-- A bot can stall only out of combat, where the AI has no business moving the bot.
local function has_stalled(scene, activity, goal)
    local before = activity.yards_left
    activity.yards_left = yards_to(scene.player, goal)
    local is_stalled = before and activity.yards_left > before - LEAST_HEADWAY
        and not scene.player:IsInCombat()
    if is_stalled and not activity.is_looting then
        taking.note_drift(scene.holds:kept(scene.bot.guid))
    end
    return is_stalled
end

local function watch_for_drift(scene)
    local bot, player = scene.bot, scene.player
    if bot.activity and bot.activity.verb ~= "wait" or player:IsInCombat() or not player:IsAlive() then
        bot.rests_at = nil
    elseif not bot.rests_at or yards_to(player, bot.rests_at) > DRIFT_YARDS then
        if bot.rests_at then
            taking.note_drift(scene.holds:kept(bot.guid))
        end
        bot.rests_at = { x = player:GetX(), y = player:GetY() }
    end
end

-- The AI replaces our motion with its own as it likes, and the engine cannot tell whose is running.
-- So our motion is given again whenever the bot has got no nearer.
local function walk(scene, activity, goal, now)
    if is_time_to_renew(activity, now) then
        local is_first = not activity.yards_left
        if has_stalled(scene, activity, goal) or is_first then
            scene.player:MoveTo(POINT_ID, goal.x, goal.y, goal.z)
        end
    end
end

local function listed(scene, id)
    for _, sighting in ipairs(scene.watch:list(scene.player, scene.bot.lease) or {}) do
        if sighting.id == id then
            return sighting
        end
    end
end

local function select_creature(scene, sighting)
    scene.bot.target = sighting.id
    scene.player:SetUInt64Value(SELECTION_FIELD, sighting.creature:GetGUID())
end

function VERBS.move.begin(scene, order)
    local player = scene.player
    if not is_on_a_map(order)
        or yards_to(player, order) ^ 2 + (player:GetZ() - order.z) ^ 2 > FARTHEST_MOVE ^ 2 then
        return "bad_order"
    end
    start(scene, "move", MOVE_MS, { goal = { x = order.x, y = order.y, z = order.z } })
end

function VERBS.move.continue(scene, activity, now)
    local player, goal = scene.player, activity.goal
    walk(scene, activity, goal, now)
    return yards_to(player, goal) > ARRIVED_YARDS or math.abs(player:GetZ() - goal.z) > ARRIVED_HEIGHT
end

function VERBS.target.begin(scene, order)
    local sighting = listed(scene, order.target)
    if not sighting then
        return "no_target"
    end
    select_creature(scene, sighting)
end

function VERBS.attack.begin(scene, order)
    local sighting = listed(scene, order.target)
    if not is_between(order.amount, 0, FARTHEST_ATTACK) then
        return "bad_order"
    elseif not sighting or not sighting.is_alive then
        return "no_target"
    end
    select_creature(scene, sighting)
    start(scene, "attack", math.huge, { creature = sighting.id, range = order.amount })
end

-- Not a chase: that makes for the creature's front, and runs through it to get there.
local function close_in(player, activity, sighting, is_renewed)
    if player:GetDistance(sighting.creature) <= activity.range then
        activity.is_closing = false
        player:MoveClear()
        player:MoveStop()
    elseif is_renewed then
        player:MoveTo(POINT_ID, sighting.x, sighting.y, sighting.z)
    end
end

function VERBS.attack.continue(scene, activity, now)
    local player, sighting = scene.player, scene.watch:find(scene.player, scene.bot.lease, activity.creature)
    if not sighting or not sighting.is_alive then
        halt(player)
        return false
    end
    local creature, is_renewed = sighting.creature, is_time_to_renew(activity, now)
    if fighting.is_defending(player) and not fighting.is_at(player, creature) then
        return true
    elseif is_renewed then
        has_stalled(scene, activity, sighting)
        activity.is_closing = fighting.engage(player, creature, activity.range)
    end
    if activity.is_closing then
        close_in(player, activity, sighting, is_renewed)
    end
    if (is_renewed or not creature:IsInCombat())
        and player:GetDistance(creature) <= activity.range + REACH_YARDS then
        fighting.draw_notice(creature, player)
    end
    return true
end

function VERBS.collect.begin(scene, order)
    local sighting = listed(scene, order.target)
    if not sighting or sighting.is_alive then
        return "no_target"
    end
    start(scene, "collect", COLLECT_MS, { creature = sighting.id })
end

function VERBS.collect.continue(scene, activity, now)
    local player, corpse = scene.player, scene.watch:find(scene.player, scene.bot.lease, activity.creature)
    if not corpse or corpse.is_alive then
        halt(player)
        return false
    elseif activity.is_looting then
        return true
    elseif yards_to(player, corpse) <= REACH_YARDS then
        activity.is_looting, activity.ends_at = true, now + LOOTING_MS
        ai.tell(player, "add all loot")
    end
    walk(scene, activity, corpse, now)
    return true
end

function VERBS.wait.begin(scene, order)
    if not is_between(order.amount, 0, LONGEST_WAIT_MS) then
        return "bad_order"
    end
    start(scene, "wait", order.amount, {})
end

function VERBS.wait.continue()
    return true
end

function VERBS.party.begin(scene, order)
    local leader = scene.fellow(order.target)
    if not leader then
        return "no_target"
    end
    local refusal = party.join(scene.holds, scene.player, leader)
    if not refusal then
        scene.bot.leader = leader:GetGUIDLow()
        taking.note_upheaval(scene.holds:kept(scene.bot.guid))
        taking.note_upheaval(scene.holds:kept(scene.bot.leader))
    end
    return refusal
end

function VERBS.level.begin(scene, order)
    if order.amount % 1 ~= 0 or not is_between(order.amount, 1, engine.highest_level()) then
        return "bad_order"
    end
    taking.set_level(scene.holds:kept(scene.bot.guid), order.amount)
end

function VERBS.teleport.begin(scene, order)
    if order.amount % 1 ~= 0 or not is_between(order.amount, 0, HIGHEST_MAP) or not is_on_a_map(order) then
        return "bad_order"
    end
    verbs.stop(scene.bot, scene.player)
    if not scene.player:Teleport(order.amount, order.x, order.y, order.z, 0) then
        return "not_allowed"
    end
    tether.tie(scene.holds:kept(scene.bot.guid), order.amount, order, 1)
end

---@param bot PoolBot
---@param player Player|nil nil to leave the character alone
function verbs.stop(bot, player)
    bot.activity, bot.target, bot.rests_at = nil, nil, nil
    if player then
        halt(player)
    end
end

---@param scene Scene
---@param order Order one that the fence has let through
---@return string|nil refusal
function verbs.begin(scene, order)
    local verb = VERBS[order.verb]
    if not verb then
        return "bad_order"
    elseif not verb.suits_the_dead and not scene.player:IsAlive() then
        return "dead"
    end
    return verb.begin(scene, order)
end

---Call at each poll, after its orders.
---@param scene Scene
function verbs.continue(scene)
    local bot, activity, now = scene.bot, scene.bot.activity, clock.steady()
    if bot.target and not scene.watch:find(scene.player, bot.lease, bot.target) then
        bot.target = nil
    end
    watch_for_drift(scene)
    if now >= (bot.defends_at or 0) and scene.player:IsAlive()
        and not (activity and activity.verb == "attack") then
        bot.defends_at = now + RENEW_MS
        -- A bot that is on its way leaves the others to it.
        local is_free = not activity or activity.verb == "wait"
        fighting.defend(scene.player, is_free and scene.watch:team(bot.lease.match) or {})
    end
    local verb = activity and VERBS[activity.verb]
    if not verb then
        return
    elseif now >= activity.ends_at then
        bot.activity = nil
        if activity.verb == "collect" then
            bot.looted[activity.creature] = true
        elseif activity.verb == "move" then
            halt(scene.player)
        end
    elseif not (verb.suits_the_dead or scene.player:IsAlive()) or not verb.continue(scene, activity, now) then
        bot.activity = nil
    end
end

return verbs
