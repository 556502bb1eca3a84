-- Connections that behave as the game's do when the database goes away: block, reconnect, send again.
local host = require("host")

local reconnecting = {}

local LOST = { [1053] = true, [1317] = true, [1927] = true, [2002] = true, [2006] = true, [2013] = true }
local PATIENCE_MS = 180000

local connect = host.connect

local Connection = {}
Connection.__index = Connection

local function reconnect(self, deadline)
    self.raw:close()
    while true do
        local is_up, raw = pcall(connect, self.socket)
        if is_up then
            self.raw = raw
            for _, statement in pairs(self.session) do
                is_up = is_up and raw:query(statement)
            end
        end
        if is_up then
            return
        end
        assert(host.now() < deadline, "the database did not come back")
        host.sleep(50)
    end
end

---@param statement string
---@return table|nil rows, string|nil message, integer|nil code
function Connection:query(statement)
    local deadline = host.now() + PATIENCE_MS
    local rows, message, code = self.raw:query(statement)
    while LOST[code] do
        reconnect(self, deadline)
        rows, message, code = self.raw:query(statement)
    end
    local setting = statement:match("^USE") or statement:match("^SET [%l_]+")
    if setting then
        self.session[setting] = statement
    end
    if not rows then
        self.on_refusal(statement)
    end
    return rows, message, code
end

function Connection:close()
    self.raw:close()
end

---Every connection that is opened from now on is of this kind.
---@param on_refusal fun(statement: string)
function reconnecting.install(on_refusal)
    function host.connect(socket)
        local connection = { socket = socket, raw = connect(socket), session = {}, on_refusal = on_refusal }
        return setmetatable(connection, Connection)
    end
end

return reconnecting
