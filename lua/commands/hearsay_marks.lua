-- A mark is the UPDATE that gives a finished command its state and outcome.
--
-- A mark waits in the game's write queue, where a read can overtake it and an error can lose it unseen.
-- So each is remembered, and sent again now and then, until a read shows that it has landed.
local clock = require("hearsay_clock")
local counters = require("hearsay_counters")
local sql = require("hearsay_sql")

---@class Marks
---@field private by_id table<string, {state: string, outcome: string, sent_at: number?, sends: integer}>
local Marks = {}
Marks.__index = Marks

-- The wait grows with each try, so that a queue that is only stalled does not fill up with repeats.
local RESEND_AFTER_MS = 5000
local COUNTER_OF_STATE = { dropped = "dropped", doubt = "doubted" }

---@return Marks
function Marks.new()
    return setmetatable({ by_id = {} }, Marks)
end

---@param id string
---@param state "done"|"dropped"|"doubt"
---@param outcome string
function Marks:finish(id, state, outcome)
    self.by_id[id] = { state = state, outcome = outcome, sends = 0 }
    local counter = COUNTER_OF_STATE[state]
    if counter then
        counters[counter] = counters[counter] + 1
    end
end

---@return string[] ids that a poll must pass over
function Marks:ids()
    local ids = {}
    for id in pairs(self.by_id) do
        ids[#ids + 1] = id
    end
    return ids
end

function Marks:forget_landed()
    local unfinished = next(self.by_id) and sql.unfinished_among(self:ids())
    if unfinished then
        local kept = {}
        for _, id in ipairs(unfinished) do
            kept[id] = self.by_id[id]
        end
        self.by_id = kept
    end
end

---Queues the marks that are new or overdue, one statement for each outcome.
---@param all boolean|nil also those that are not overdue yet
function Marks:send(all)
    local now, batches = clock.steady(), {}
    for id, mark in pairs(self.by_id) do
        if all or not mark.sent_at or now - mark.sent_at >= RESEND_AFTER_MS * mark.sends then
            mark.sent_at, mark.sends = now, mark.sends + 1
            local key = mark.state .. " " .. mark.outcome
            batches[key] = batches[key] or { mark = mark }
            table.insert(batches[key], id)
        end
    end
    for _, ids in pairs(batches) do
        sql.finish(ids, ids.mark.state, ids.mark.outcome)
    end
end

return Marks
