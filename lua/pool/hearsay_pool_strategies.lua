-- Tends the strategies of held bots: takes them, and gives them back. Unless the engine hands over the AI,
-- both are whispers, which report nothing. Where playerbots' table of saved strategies can be read, that
-- shows the result; elsewhere only time and repetition stand for it.
local clock = require("hearsay_clock")
local engine = require("hearsay_engine")
local giving = require("hearsay_pool_giving")
local humans = require("hearsay_humans")
local log = require("hearsay_log")
local sql = require("hearsay_pool_sql")
local store = require("hearsay_pool_store")
local taking = require("hearsay_pool_taking")

local strategies = {}

local function needs_a_look(hold, now)
    return (hold.phase == "owed" and giving or taking).needs_a_look(hold, now)
end

---Takes each hold a step further. One whose bot is away, or is being played by a human, starts again later.
---@param holds Holds
function strategies.tend(holds)
    local now, present, to_look_up = clock.steady(), {}, {}
    for bot, hold in pairs(holds.by_bot) do
        local player = hold.phase ~= "settled" and humans.find_player(bot)
        if player and humans.is_bot(player)
            and engine.offers(player.Whisper, "Whisper", "no bot gets its strategies back") then
            if hold.phase == "kept" or not giving.waits_for_human(holds, hold, player) then
                present[hold] = player
                to_look_up[#to_look_up + 1] = needs_a_look(hold, now) and bot or nil
            end
        else
            hold.taming, hold.restoring, hold.doubt = nil, nil, nil
        end
    end
    local rows = to_look_up[1] and sql.saved_strategies(to_look_up)
    for hold, player in pairs(present) do
        local is_due = needs_a_look(hold, now)
        local seen = rows and rows[hold.bot]
        if hold.phase == "kept" then
            seen = (is_due or nil) and seen
            log.attempt("taking a bot", taking.step, hold, player, now,
                seen and store.believed(hold, seen, now))
        elseif is_due then
            log.attempt("giving a bot back", giving.step, holds, hold, player, now, seen)
        end
    end
end

return strategies
