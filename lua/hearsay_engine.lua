-- What differs between engines and servers: which calls exist, and the game's own configuration.
local log = require("hearsay_log")

local engine = {}

local USUAL_SAY_YARDS = 40
local USUAL_HIGHEST_LEVEL = 80

local reported = {}

---Whether a call exists. If not, the log says once what is lost.
---@param call function|nil
---@param name string
---@param loss string
---@return boolean
function engine.offers(call, name, loss)
    if not call and not reported[name] then
        reported[name] = true
        log.warn("this engine lacks " .. name .. ", so " .. loss)
    end
    return call ~= nil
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

---@return number yards
function engine.say_range()
    local yards = tonumber(config_text("ListenRange.Say"))
    return yards and yards >= 0 and yards < math.huge and yards or USUAL_SAY_YARDS
end

---What an order to a playerbot must start with. If it is empty, any line may be one.
---@return string
function engine.command_prefix()
    return config_text("AiPlayerbot.CommandPrefix")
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
