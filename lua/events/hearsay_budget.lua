-- The limit on rows written in any window of time. The less an event matters, the sooner it is shed.
local clock = require("hearsay_clock")
local counters = require("hearsay_counters")
local humans = require("hearsay_humans")
local settings = require("hearsay_settings")

local budget = {}

---@alias Tier {counter: string?, percent_setting: string?}
budget.COMMON = { counter = "shed_common", percent_setting = "common_percent" }
budget.MINOR = { counter = "shed_minor", percent_setting = "minor_percent" }
budget.PLAY = { counter = "shed_minor" } -- stops halfway between those above and the rest
budget.REST = { counter = "shed_rest" }
budget.ESSENTIAL = {} -- counted like the others, but never shed

-- When each row in the window was admitted, as a queue.
local admitted_at, oldest, newest = {}, 1, 0

---@return integer
function budget.size()
    return settings.budget_rows * math.max(1, humans.count())
end

---@return integer
function budget.used()
    local window_start = clock.steady() - settings.budget_window
    while oldest <= newest and admitted_at[oldest] < window_start do
        admitted_at[oldest] = nil
        oldest = oldest + 1
    end
    return newest - oldest + 1
end

---Takes one row from the budget, or counts the event as shed.
---@param tier Tier
---@return boolean
function budget.admit(tier)
    local percent = tier.percent_setting and settings[tier.percent_setting] or 100
    if tier == budget.PLAY then
        percent = (math.max(settings.common_percent, settings.minor_percent) + 100) / 2
    end
    if (budget.used() + 1) * 100 > budget.size() * percent and tier ~= budget.ESSENTIAL then
        counters[tier.counter] = counters[tier.counter] + 1
        return false
    end
    newest = newest + 1
    admitted_at[newest] = clock.steady()
    return true
end

return budget
