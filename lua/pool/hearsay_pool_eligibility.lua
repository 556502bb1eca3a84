-- Whether the pool may have a character. In doubt, it may not.
local describe = require("hearsay_describe")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")

local eligibility = {}

local NEEDED = {
    Player = "Whisper MoveTo MoveChase MoveStop MoveClear Attack AttackStop Dismount GetVictim GetHealthPct"
        .. " SetUInt64Value SetLevel Teleport GroupCreate RemoveFromGroup GetAccountId InBattlegroundQueue"
        .. " IsInCombat HasUnitState GetCreaturesInRange GetUnfriendlyUnitsInRange",
    Creature = "IsTappedBy HasLootRecipient IsTargetableForAttack GetControllerGUID AttackStart",
    Group = "GetMembers GetLeaderGUID AddMember IsLFGGroup IsRaidGroup",
}

local is_able

---Whether the engine has every call that the pool makes.
---@return boolean
function eligibility.is_engine_able()
    if is_able == nil then
        is_able = true
        for class, names in pairs(NEEDED) do
            is_able = engine.offers_all(_G[class] or {}, names, "the pool can hold no bot") and is_able
        end
    end
    return is_able
end

---Each human's account, by guid. It is remembered since nobody can be asked behind a loading screen.
local accounts = {}

---Call once a poll.
function eligibility.note_accounts()
    for guid in pairs(accounts) do
        accounts[guid] = humans.is_online(guid) and accounts[guid] or nil
    end
    for _, human in ipairs(eligibility.is_engine_able() and humans.in_world() or {}) do
        accounts[human:GetGUIDLow()] = human:GetAccountId()
    end
end

local function is_on_humans_account(player)
    local account = player:GetAccountId()
    for _, humans_account in pairs(accounts) do
        if humans_account == account then
            return true
        end
    end
    return false
end

---The engine shows nothing of a member who is offline, so one passes for a bot only if the pool has held it.
---@param group Group
---@param holds Holds
---@return boolean
function eligibility.may_have_human(group, holds)
    local unknown, is_online = group:GetMembersCount(), {}
    for _, member in ipairs(group:GetMembers()) do
        if not humans.is_bot(member) then
            return true
        end
        unknown, is_online[member:GetGUIDLow()] = unknown - 1, true
    end
    for bot in pairs(unknown > 0 and holds.by_bot or {}) do
        if not is_online[bot] and not humans.is_online(bot) and group:IsMember(GetPlayerGUID(bot)) then
            unknown = unknown - 1
        end
    end
    return unknown > 0
end

---World thread only.
---@param player Player|nil
---@param holds Holds
---@return string|nil bar the standing of one that the pool may not have
function eligibility.bar(player, holds)
    if not player then
        return "offline"
    elseif not humans.is_bot(player) then
        return "human"
    elseif not eligibility.is_engine_able() then
        return "unable"
    elseif is_on_humans_account(player) then
        return "humans_account"
    elseif describe.in_battleground(player) or describe.is_in_flight(player) then
        return "busy"
    end
    local group = player:GetGroup()
    if group and eligibility.may_have_human(group, holds) then
        return "human_party"
    elseif holds:kept(player:GetGUIDLow()) then
        return nil
    elseif player:InBattlegroundQueue() or group and (group:IsLFGGroup() or group:IsRaidGroup()) then
        return "busy"
    end
    return not player:IsAlive() and "dead" or nil
end

return eligibility
