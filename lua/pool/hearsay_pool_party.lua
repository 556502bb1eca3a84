-- Bots' parties, and which of them the pool formed. Leaving can disband a group, so none is kept across that.
local ai = require("hearsay_pool_ai")
local eligibility = require("hearsay_pool_eligibility")

local party = {}

local MOST_MEMBERS = 5

---@param player Player
---@return integer id of its group, or 0
---@return integer leader the guid, or 0
function party.of(player)
    local group = player:GetGroup()
    return group and GetGUIDLow(group:GetGUID()) or 0, group and GetGUIDLow(group:GetLeaderGUID()) or 0
end

---Any other party is the bot's own affair. The id alone does not tell: humans join, and the game reuses ids.
---@param holds Holds
---@param hold Hold
---@param player Player
---@return boolean has_left
function party.leave_pools(holds, hold, player)
    local is_pools = hold.party ~= 0 and party.of(player) == hold.party and eligibility.is_engine_able()
        and not eligibility.may_have_human(player:GetGroup(), holds)
    if is_pools then
        player:RemoveFromGroup()
    end
    -- The AI keeps its leader as its master, and would follow them, unless it has left by its own action.
    local has_left = hold.party ~= 0 and not player:GetGroup()
    if has_left then
        ai.tell(player, "do leave")
    end
    hold.party = 0
    return has_left
end

---@param holds Holds
---@param player Player a held bot in no party with a human
---@param leader Player another such, or the same one: a party needs two, so that only makes it ready to lead
---@return string|nil refusal
function party.join(holds, player, leader)
    local guid, leader_guid = player:GetGUIDLow(), leader:GetGUIDLow()
    if player:GetTeam() ~= leader:GetTeam() then
        return "not_allowed"
    end
    local id, led_by = party.of(leader)
    if id ~= 0 and (id ~= holds:kept(leader_guid).party or led_by ~= leader_guid) then
        leader:RemoveFromGroup()
        id = 0
    end
    if guid == leader_guid or id ~= 0 and party.of(player) == id then
        return nil
    elseif id ~= 0 and leader:GetGroup():GetMembersCount() >= MOST_MEMBERS then
        return "party_full"
    end
    player:RemoveFromGroup()
    if not (id == 0 and leader:GroupCreate(player) or id ~= 0 and leader:GetGroup():AddMember(player)) then
        return "not_allowed"
    end
    for _, member in ipairs({ guid, leader_guid }) do
        local hold = holds:kept(member)
        hold.party = party.of(leader)
        holds:revise(hold)
    end
end

return party
