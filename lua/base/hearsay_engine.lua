-- What differs between engines and servers: which calls exist, and the game's own configuration.
local log = require("hearsay_log")

local engine = {}

local USUAL_SAY_YARDS, USUAL_YELL_YARDS = 40, 300
local USUAL_HIGHEST_LEVEL = 80
local ANY_FACTION, DEAD_OR_ALIVE = 0, 0
local SWITCHED_ON = { ["1"] = true, y = true, on = true, yes = true, ["true"] = true }

---Whether a call exists. If not, the log says once what is lost.
---@param call function|nil
---@param name string
---@param loss string
---@return boolean
function engine.offers(call, name, loss)
    if not call then
        log.lacking(name, loss)
    end
    return call ~= nil
end

---@param object table|userdata an object, or its class
---@param names string of its methods, between spaces
---@param loss string
---@return boolean
function engine.offers_all(object, names, loss)
    local has_all = true
    for name in names:gmatch("%S+") do
        has_all = engine.offers(object[name], name, loss) and has_all
    end
    return has_all
end

-- The engine turns a value that looks like a number or a boolean into one.
local function config_text(key)
    if not engine.offers(GetConfigValue, "GetConfigValue", "the game's configuration is unknown") then
        return ""
    end
    local value = GetConfigValue(key)
    if type(value) == "number" then
        return string.format("%.0f", value)
    end
    local text = value == nil and "" or tostring(value)
    return text:match('^"(.*)"$') or text
end

local function listen_range(key, usual)
    local yards = tonumber(config_text(key))
    return yards and yards >= 0 and yards < math.huge and yards or usual
end

---@return number yards
function engine.say_range()
    return listen_range("ListenRange.Say", USUAL_SAY_YARDS)
end

---@return number yards
function engine.yell_range()
    return listen_range("ListenRange.Yell", USUAL_YELL_YARDS)
end

---@return number yards
function engine.emote_range()
    return listen_range("ListenRange.TextEmote", USUAL_SAY_YARDS)
end

---@return boolean
function engine.has_two_side_chat()
    return SWITCHED_ON[config_text("AllowTwoSide.Interaction.Chat"):lower()] or false
end

-- Playerbots renamed its keys in October 2026, and each version reads only its own. A file that has the new
-- name of its main switch is for a new version.
local function playerbots_setting(name)
    local value = config_text("Playerbots." .. name)
    return (value ~= "" or config_text("Playerbots.Enabled") ~= "") and value
        or config_text("AiPlayerbot." .. name)
end

---What an order to a playerbot must start with. If it is empty, any line may be one.
---@return string
function engine.command_prefix()
    return playerbots_setting("CommandPrefix")
end

---What stands between two orders in one line.
---@return string
function engine.command_separator()
    return playerbots_setting("CommandSeparator")
end

---The other players whose bodies are within `yards` of the unit's. This searches the grid.
---@param unit Unit
---@param yards number
---@param life integer|nil 1 for the living only
---@return Player[]|nil players nil if the engine cannot tell
function engine.players_in_range(unit, yards, life)
    return engine.offers(unit.GetPlayersInRange, "GetPlayersInRange", "no bot sees a death or hears a say")
        and unit:GetPlayersInRange(yards, ANY_FACTION, life or DEAD_OR_ALIVE) or nil
end

---The name of playerbots' own database, if it is on the same server as the characters database.
---@return string|nil
function engine.playerbots_database()
    local form = "^([^;]*;[^;]*);[^;]*;[^;]*;([^;]+)" -- `;ssl` may follow
    local server, name = config_text("PlayerbotsDatabaseInfo"):match(form)
    return server == config_text("CharacterDatabaseInfo"):match(form) and name or nil
end

---@return integer
function engine.highest_level()
    return math.min(tonumber(config_text("MaxPlayerLevel")) or USUAL_HIGHEST_LEVEL, 255)
end

return engine
