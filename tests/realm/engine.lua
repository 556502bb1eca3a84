-- One Lua state of the game's scripting engine: its globals, hooks and timers. A reload makes a new one.
local Objects = require("realm.objects")
local calls = require("realm.calls")
local global_calls = require("realm.global_calls")
local method_calls = require("realm.method_calls")
local sandbox = require("realm.sandbox")

local Engine = {}
Engine.__index = Engine

local unpack = table.unpack or _G.unpack
local MOST_INSTRUCTIONS = 20000000
local DEEPEST_NESTING = 10
local MAY_SWALLOW = { [18] = "say", [19] = "whisper", [20] = "group chat", [42] = "typed command" }

Engine.PACKET_EVENTS = { received = 5, packet = 7 }

-- A call without arguments allocates nothing here, so that a test can measure the script's own garbage.
local function bind(engine, call, implementation)
    local objects, realm, parameters = engine.objects, engine.realm, call.parameters
    local receiver = call.class and { type = call.class }
    local function invoke(subject, ...)
        realm.call_counts[call.method] = (realm.call_counts[call.method] or 0) + 1
        if call.method:find("^CharDB") and select("#", ...) > #parameters then
            realm.traps:spring("sql_parameters", (...))
        end
        if #parameters == 0 then
            return objects:to_script(implementation(engine, subject))
        end
        local arguments = {}
        for index, parameter in ipairs(parameters) do
            arguments[index] = objects:from_script(select(index, ...), parameter)
        end
        if subject then
            return objects:to_script(implementation(engine, subject, unpack(arguments, 1, #parameters)))
        end
        return objects:to_script(implementation(engine, unpack(arguments, 1, #parameters)))
    end
    if receiver then
        return function(object, ...)
            return invoke(objects:from_script(object, receiver), ...)
        end
    end
    return function(...)
        return invoke(nil, ...)
    end
end

function Engine.new(realm)
    local engine = setmetatable({
        realm = realm,
        objects = Objects.new(realm.traps),
        globals = sandbox.new(realm.clock),
        handlers = { player = {}, server = {}, guild = {}, packet = {}, received = {} },
        timers = {},
        queries_in_flight = 0,
        depth = 0,
        in_timer = false,
    }, Engine)
    engine.on_runaway = function()
        realm.traps:spring("endless", "a handler did not return")
    end
    for _, call in ipairs(calls) do
        local implementation = assert((call.class and method_calls or global_calls)[call.name], call.name)
        local is_lacking = realm.lacks[call.method] or call.is_of_bot_ai and not realm.options.bot_ai
        local bound = not is_lacking and bind(engine, call, implementation) or nil
        if call.class then
            engine.objects:add_method(call.class, call.method, bound)
        else
            engine.globals[call.name] = bound
        end
    end
    for class, methods in pairs(engine.objects.classes) do
        engine.globals[class] = methods
    end
    return engine
end

-- Every entry into a script goes through here.
function Engine:enter(handler, ...)
    local realm = self.realm
    if self.depth >= DEEPEST_NESTING then
        realm.traps:spring("chat_loop", "hooks are nested " .. self.depth .. " deep")
    elseif self.depth == 0 then
        debug.sethook(self.on_runaway, "", MOST_INSTRUCTIONS)
    end
    self.depth = self.depth + 1
    local memory_before = collectgarbage("count")
    local succeeded, result = pcall(handler, ...)
    realm.bytes_allocated = realm.bytes_allocated + (collectgarbage("count") - memory_before) * 1024
    self.depth = self.depth - 1
    if self.depth == 0 then
        debug.sethook()
    end
    realm.traps:check()
    if not succeeded then
        realm.traps:spring("lua_error", result)
    elseif result == false and self.may_swallow then
        return true
    elseif result ~= nil then
        realm.traps:spring("hook_result", result)
    end
end

local function leave(engine)
    if engine.depth == 0 then
        engine.objects:expire_all()
        engine.objects.map_thread, engine.in_timer = nil, false
    end
end

function Engine:load(scripts)
    self:enter(sandbox.run, scripts, self.globals)
    leave(self)
end

-- Fires a hook of the family "player", "server" or "guild", or by opcode "packet" or "received", newest
-- handler first.
-- `map` is the map on whose thread it runs; nil is the world thread, or the thread already running.
-- Returns whether a handler swallowed the line, which only those of chat and commands may do.
function Engine:fire(family, id, map, ...)
    local handlers, count = self.handlers[family][id] or {}, select("#", ...)
    local event, arguments = Engine.PACKET_EVENTS[family] or id, { ... }
    for index = 1, count do
        arguments[index] = self.objects:to_script(arguments[index])
    end
    self.objects.map_thread = map or self.objects.map_thread
    local outer, is_swallowed = self.may_swallow, false
    self.may_swallow = family == "player" and MAY_SWALLOW[id]
    for index = #handlers, 1, -1 do
        is_swallowed = self:enter(handlers[index], event, unpack(arguments, 1, count)) or is_swallowed
    end
    self.may_swallow = outer
    leave(self)
    return is_swallowed
end

function Engine:call_back(callback, ...)
    self.in_timer = true
    self:enter(callback, ...)
    leave(self)
end

-- A timer fires at most once a tick, and never catches up.
function Engine:run_timers()
    local now = self.realm.clock.now
    for id = 1, #self.timers do
        local timer = self.timers[id]
        if timer.due <= now then
            local repeats = timer.repeats
            timer.due = repeats == 1 and math.huge or now + timer.delay
            timer.repeats = math.max(0, repeats - 1)
            self:call_back(timer.handler, id, timer.delay, repeats)
        end
    end
end

function Engine:close()
    self:fire("server", 16)
    if self.queries_in_flight > 0 then
        self.realm.traps:spring("async_reload", self.queries_in_flight .. " in flight")
    end
end

return Engine
