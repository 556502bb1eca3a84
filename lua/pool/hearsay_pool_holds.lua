-- The durable record of the bots that the pool has taken from their AI, or still owes their strategies.
-- A write can be lost unseen, so each is read back, and repeated until it shows.
local clock = require("hearsay_clock")
local sql = require("hearsay_pool_sql")

---@class Hold
---@field bot integer
---@field phase "kept"|"owed"|"settled" the pool's; to be given back; given back, but the row is not gone yet
---@field saved Saved|false|nil what it had before: false for its defaults, nil until that has been looked up
---@field party integer the group that the pool put it in, or 0
---@field is_recorded boolean|nil whether its row has been seen since it was last taken
---@field is_touched boolean|nil whether its strategies may have been changed
---@field taming Taming|nil
---@field restoring Restoring|nil
---@field doubt Doubt|nil
---@field tether Tether|nil
---@field token string
---@field writing {at: number, tries: integer}|nil while the table may differ

---@class Holds
---@field by_bot table<integer, Hold>
---@field kept_count integer
---@field private server string
---@field private serial integer
local Holds = {}
Holds.__index = Holds

local RESEND_AFTER_MS = 1000

---To be called after a change to what the row holds.
---@param hold Hold
function Holds:revise(hold)
    self.serial = self.serial + 1
    hold.token, hold.writing = self.server .. "-" .. self.serial, { at = 0, tries = 0 }
end

---The holds of earlier loads count as kept until their leases have been looked at.
---@param server string
---@return Holds|nil
function Holds.load(server)
    local rows = sql.holds()
    if not rows then
        return nil
    end
    local self = setmetatable({ by_bot = {}, kept_count = 0, server = server, serial = 0 }, Holds)
    for _, row in ipairs(rows) do
        local hold = self:keep(row.bot)
        hold.saved = row.saved_co and row.saved_nc and { co = row.saved_co, nc = row.saved_nc } or false
        hold.party, hold.is_touched = row.party, true
    end
    return self
end

---@param bot integer
---@return Hold|nil
function Holds:kept(bot)
    local hold = self.by_bot[bot]
    return hold and hold.phase == "kept" and hold or nil
end

---A bot that is taken again before it was given back keeps the record of what it had at first.
---@param bot integer
---@return Hold
function Holds:keep(bot)
    local hold = self.by_bot[bot] or { bot = bot, party = 0 }
    hold.phase, hold.is_recorded, hold.taming, hold.restoring, hold.doubt = "kept", false, nil, nil, nil
    self.by_bot[bot], self.kept_count = hold, self.kept_count + 1
    self:revise(hold)
    return hold
end

---@param hold Hold one that is kept
function Holds:release(hold)
    hold.phase, hold.writing, hold.doubt, hold.tether = "owed", nil, nil, nil
    self.kept_count = self.kept_count - 1
    if not hold.is_touched then
        Holds.settle(hold)
    end
end

---@param hold Hold one whose bot has its strategies back
function Holds.settle(hold)
    hold.phase, hold.writing = "settled", { at = 0, tries = 0 }
end

function Holds:read_back()
    local bots, tokens = {}, {}
    for bot, hold in pairs(self.by_bot) do
        if hold.writing and hold.writing.tries > 0 then
            bots[#bots + 1] = bot
        end
    end
    local rows = bots[1] and sql.holds(bots)
    if not rows then
        return
    end
    for _, row in ipairs(rows) do
        tokens[row.bot] = row.token
    end
    for _, bot in ipairs(bots) do
        local hold = self.by_bot[bot]
        if hold.phase ~= "settled" then
            if tokens[bot] == hold.token then
                hold.is_recorded, hold.writing = true, nil
            end
        elseif not tokens[bot] then
            self.by_bot[bot] = nil
        elseif tokens[bot] ~= hold.token then
            hold.token, hold.writing.at = tokens[bot], 0
        end
    end
end

---Queues the changes that are new or overdue.
function Holds:send()
    local now, written, deleted = clock.steady(), {}, {}
    for _, hold in pairs(self.by_bot) do
        local writing = hold.writing
        if writing and now >= writing.at and (hold.saved ~= nil or hold.phase == "settled") then
            writing.tries = writing.tries + 1
            writing.at = now + RESEND_AFTER_MS * writing.tries
            table.insert(hold.phase == "settled" and deleted or written, hold)
        end
    end
    if written[1] then
        sql.write_holds(written)
    end
    if deleted[1] then
        sql.delete_holds(deleted)
    end
end

return Holds
