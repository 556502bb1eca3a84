-- The fencing rule: whether an order may move a bot. This file calls nothing, so `hearsay pool simulate`
-- runs it too.
local fence = {}

---@class Fence one bot's, in one load of the script
---@field match number
---@field epoch number never falls
---@field version number raised by each order that is let through
---@field sequence number of the last such order in this epoch
---@field is_open boolean

---@return Fence
function fence.new()
    return { match = 0, epoch = 0, version = 0, sequence = 0, is_open = false }
end

---Takes note of the bot's lease. One that names an earlier load of the script opens nothing: that load may
---have carried out orders which this one knows nothing of.
---@param state Fence
---@param lease {match: number, epoch: number, version: number, server: string, held: boolean}
---@param server string this load's id
function fence.follow(state, lease, server)
    local is_ours = lease.held and lease.server == server
    if lease.epoch > state.epoch then
        state.match, state.epoch, state.sequence = lease.match, lease.epoch, 0
        state.version = math.max(state.version, lease.version)
    end
    state.is_open = is_ours and lease.epoch == state.epoch
end

---Lets an order through at most once.
---@param state Fence
---@param order {match: number, epoch: number, version: number, sequence: number}
---@param checks_version boolean
---@return "accepted"|"no_lease"|"stale_epoch"|"duplicate"|"stale_version"
function fence.admit(state, order, checks_version)
    if not state.is_open then
        return "no_lease"
    elseif order.epoch ~= state.epoch or order.match ~= state.match then
        return "stale_epoch"
    elseif order.sequence <= state.sequence then
        return "duplicate"
    elseif checks_version and order.version ~= state.version then
        return "stale_version"
    end
    state.version, state.sequence = state.version + 1, order.sequence
    return "accepted"
end

return fence
