-- The command `charter`: bots found a guild. Lua has no call for that, so it goes by the console's commands,
-- which have every right. Nothing but a name of letters, digits and spaces gets into one.
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")

local charter = {}

local MOST_MEMBERS = 40

local function is_a_name(name, also)
    return name:find("^[%w\128-\255" .. also .. "]+$") ~= nil
end

local function may_join(player)
    return player and humans.is_bot(player) and player:GetGuildId() == 0 and is_a_name(player:GetName(), "")
end

---@param line Line
---@return string|nil refusal
function charter.found(line)
    local guild, founder = line.parts[1], line.speaker
    if not engine.offers(RunCommand and GetGuildByName, "RunCommand", "no band founds a guild") then
        return "the engine cannot found a guild"
    elseif not is_a_name(guild, " ") or GetGuildByName(guild) then
        return "the name is taken, or is not one for a guild"
    elseif not may_join(founder) then
        return "the speaker is in a guild"
    end
    RunCommand("guild create " .. founder:GetName() .. ' "' .. guild .. '"')
    local members = 1
    for guid in (line.subject or ""):gmatch("%d%d?%d?%d?%d?%d?%d?%d?%d?") do
        local member = tonumber(guid) ~= founder:GetGUIDLow() and humans.find_player(tonumber(guid))
        if members < MOST_MEMBERS and may_join(member) then
            members = members + 1
            RunCommand("guild invite " .. member:GetName() .. ' "' .. guild .. '"')
        end
    end
end

return charter
