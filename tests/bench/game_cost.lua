-- What the script costs the game's threads: for one hook, and in one second.
-- Time inside the simulator's engine calls is taken out, as the real ones are C++. They are counted.
local Crowd = require("realm.crowd")
local Engine = require("realm.engine")
local Realm = require("realm")
local Sidecar = require("realm.sidecar")
local host = require("host")
local pastimes = require("realm.pastimes")

local MINUTES = 10
local PLAYER_HOOKS = { [6] = "a PvP death or a fall", [7] = "a kill", [8] = "a death to a creature",
    [33] = "entering combat", [34] = "leaving combat", [36] = "a resurrection", [58] = "a pet's kill" }
local TIMER = "the timer"

local costs, hook = {}, nil -- by the name of the hook: {count, ms, calls}
local engine_ms, engine_calls, reads, read_ms = 0, 0, 0, 0

local function leave_out(implementations)
    for name, implementation in pairs(implementations) do
        local function finish(started, ...)
            local spent = host.now() - started
            engine_ms, engine_calls = engine_ms + spent, engine_calls + 1
            if name == "CharDBQuery" then
                reads, read_ms = reads + 1, read_ms + spent
            end
            return ...
        end
        implementations[name] = function(...)
            local started = host.now()
            return finish(started, implementation(...))
        end
    end
end

local function timed(name, handler)
    return function(...)
        debug.sethook() -- the simulator's watch for endless loops slows every instruction
        local ms_before, calls_before, started = engine_ms, engine_calls, host.now()
        local result = handler(...)
        local spent = host.now() - started - (engine_ms - ms_before)
        local cost = costs[name] or { count = 0, ms = 0, calls = 0 }
        cost.count, cost.ms = cost.count + 1, cost.ms + spent
        cost.calls = cost.calls + engine_calls - calls_before
        costs[name] = cost
        return result
    end
end

local function watch_the_engine()
    leave_out(require("realm.global_calls"))
    leave_out(require("realm.method_calls"))
    local enter, fire = Engine.enter, Engine.fire
    function Engine:fire(family, id, ...)
        hook = family == "player" and PLAYER_HOOKS[id] or "any other hook"
        return fire(self, family, id, ...)
    end
    function Engine:enter(handler, ...)
        local name = self.in_timer and TIMER or hook
        return enter(self, name and self.depth == 0 and timed(name, handler) or handler, ...)
    end
end

-- The crowd's deeds take no time, so the hooks round a fight are fired apart, as often as a bot acts.
local function pick_fights(realm, bots)
    local owed = 0
    table.insert(realm.each_tick, function()
        owed = owed + #bots * realm.tick_ms / 1000 / Crowd.SECONDS_BETWEEN_DEEDS
        while owed >= 1 do
            local bot = realm.random:pick(bots)
            realm:enter_combat(bot)
            realm:leave_combat(bot)
            owed = owed - 1
        end
    end)
end

local function report(title)
    local seconds, names, ms, calls = MINUTES * 60, {}, 0, 0
    for name, cost in pairs(costs) do
        table.insert(names, name)
        ms, calls = ms + cost.ms, calls + cost.calls
    end
    table.sort(names)
    print(string.format("%s. In a second: %.2f ms of Lua, %.0f engine calls, %.1f reads that wait %.2f ms",
        title, ms / seconds, calls / seconds, reads / seconds, read_ms / seconds))
    for _, name in ipairs(names) do
        local cost = costs[name]
        print(string.format("  %-24s %7.2f a second, each %6.1f µs and %5.1f calls", name,
            cost.count / seconds, 1000 * cost.ms / cost.count, cost.calls / cost.count))
    end
end

local function measure(bots, has_human)
    Realm.create_databases("cost")
    local sidecar = Sidecar.new("cost")
    sidecar:command("migrate")
    local realm = Realm.new({ name = "cost" })
    sidecar.is_hurried = true
    sidecar:start(realm)
    realm:start()
    pick_fights(realm, Crowd.new(realm, bots).bots)
    if has_human then
        pastimes.questing.begin(realm, realm:add_human("Ada"))
    end
    realm:run(10000)
    costs, reads, read_ms = {}, 0, 0
    realm:run(MINUTES * 60000)
    report(bots .. " bots, " .. (has_human and "one human questing" or "nobody online"))
    sidecar:stop()
    realm:close()
end

watch_the_engine()
for _, bots in ipairs({ 650, 6500 }) do
    measure(bots, false)
    measure(bots, true)
end
