-- What would kill, hang or corrupt a real server. A trap is remembered as well as raised,
-- because pcall cannot save the real server either.
local Traps = {}
Traps.__index = Traps

local MEANING = {
    fatal_sql = "the server aborts on a missing table, an unknown column or a syntax error",
    not_mysql = "MySQL 8 would refuse this statement, and the server would abort",
    sql_parameters = "a statement with parameters is used after it is freed",
    async_reload = "an async query's callback would run on a closed state",
    async_coroutine = "an async query started from a coroutine uses the wrong stack",
    channel_chat = "chat type 17 trips an assertion",
    endless = "the world thread would never get control back",
    packet_overrun = "reading past the end of a packet throws through Lua",
    chat_loop = "a chat handler that speaks calls itself",
    pipe_in_text = "a | that is no part of a link in chat can crash the client",
    field_overrun = "reading past an object's last field trips an assertion",
    one_shot = "a handler with one shot crashes the server when it fires",
    bad_text = "chat must be one line of valid UTF-8, at most 255 bytes",
    other_map = "a map's thread touched an object on another map",
    blocking_sql = "this statement can make the world or its save queue wait",
    lua_error = "an error reached the engine, which forces a full garbage collection",
    hook_result = "a hook's result can swallow or replace a player's line",
}

function Traps.new()
    return setmetatable({}, Traps)
end

function Traps:spring(name, detail)
    self.sprung = self.sprung
        or string.format("[%s] %s: %s", name, MEANING[name], tostring(detail):sub(1, 400))
    self:check()
end

function Traps:check()
    if self.sprung then
        error(self.sprung, 0)
    end
end

return Traps
