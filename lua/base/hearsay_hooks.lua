-- Connects handlers to the engine's hooks. The engine gets no error, which would force a full garbage
-- collection, and no stray result, which could swallow a player's line.
local engine = require("hearsay_engine")
local log = require("hearsay_log")

local hooks = {}

---By the hook's id, or the opcode of a packet that is sent to a client or `received` from one.
---@alias Hooks table<"player"|"server"|"guild"|"packet"|"received", table<integer, function>>

local PACKET_RECEIVED, PACKET_SENT = 5, 7
local WITHOUT_PACKETS = "quest text goes unnoticed, a zone's weather is unknown until it changes,"
    .. " and channels go by their English names"

local function packet_registrar(event)
    return function(opcode, handler)
        if engine.offers(RegisterPacketEvent, "RegisterPacketEvent", WITHOUT_PACKETS) then
            RegisterPacketEvent(opcode, event, handler)
        end
    end
end

-- No `shots` argument: a handler that the engine retires crashes the server.
local REGISTER = {
    player = RegisterPlayerEvent,
    server = RegisterServerEvent,
    guild = function(id, handler)
        if engine.offers(RegisterGuildEvent, "RegisterGuildEvent", "a guild's news goes unnoticed") then
            RegisterGuildEvent(id, handler)
        end
    end,
    packet = packet_registrar(PACKET_SENT),
    received = packet_registrar(PACKET_RECEIVED),
}

local handlers_by_hook = {}

-- The engine calls into Lua once for a hook, however many handlers share it.
local function handlers_of(family, id)
    local hook, handlers = family .. " hook " .. id, {}
    if not handlers_by_hook[hook] then
        handlers_by_hook[hook] = handlers
        log.attempt("registering " .. hook, REGISTER[family], id, function(_, ...)
            local is_taken = false
            for index = 1, #handlers do
                local handler = handlers[index]
                local result = log.attempt(handler.topic, handler.run, ...)
                if result and handler.on_result then
                    is_taken = log.attempt(handler.topic, handler.on_result, result) or is_taken
                end
            end
            if is_taken then
                return false
            end
        end)
    end
    return handlers_by_hook[hook]
end

---The handlers of one hook run in the order of registering, and do not get the hook's id.
---@param topic string names the handlers in the log
---@param by_family Hooks
---@param on_result function|nil gets what a handler returns, if anything; true keeps a line from the game
function hooks.register(topic, by_family, on_result)
    for family, by_id in pairs(by_family) do
        for id, run in pairs(by_id) do
            table.insert(handlers_of(family, id), { topic = topic, run = run, on_result = on_result })
        end
    end
end

return hooks
