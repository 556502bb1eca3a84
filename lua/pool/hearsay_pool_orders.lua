-- The place reached in hearsay_pool_orders, and the acks on their way to the table.
--
-- Each statement repeats every ack that has not been seen to land. So none lands without all those before
-- it, and the highest in the table is where any later load may safely begin.
local clock = require("hearsay_clock")
local sql = require("hearsay_pool_sql")

---@class Orders
---@field private cursor string the last order that was answered
---@field private acks {id: string, outcome: string, version: number}[]
---@field private send_at number
---@field private sends integer since an ack last landed
local Orders = {}
Orders.__index = Orders

local RESEND_AFTER_MS = 1000

-- With this many not landed the queue has stalled, and nobody would hear of further orders' fate.
local MOST_ACKS = 200

---@return Orders|nil
function Orders.load()
    local cursor = sql.last_ack()
    return cursor and setmetatable({ cursor = cursor, acks = {}, send_at = 0, sends = 0 }, Orders)
end

function Orders:forget_landed()
    local landed = self.acks[1] and sql.last_ack()
    while landed and self.acks[1] and tonumber(self.acks[1].id) <= tonumber(landed) do
        table.remove(self.acks, 1)
        self.sends = 0
    end
end

---The same ones come again until they are answered.
---@param limit integer
---@return Order[]
function Orders:next(limit)
    return #self.acks < MOST_ACKS and sql.orders(self.cursor, limit) or {}
end

---@param order Order
---@param outcome string
---@param version number
function Orders:answer(order, outcome, version)
    self.cursor, self.send_at = order.id, 0
    self.acks[#self.acks + 1] = { id = order.id, outcome = outcome, version = version }
end

---@param at_once boolean|nil even if nothing is new or overdue
function Orders:send_acks(at_once)
    local now = clock.steady()
    if self.acks[1] and (at_once or now >= self.send_at) then
        self.sends = self.sends + 1
        self.send_at = now + RESEND_AFTER_MS * self.sends
        sql.write_acks(self.acks)
    end
end

return Orders
