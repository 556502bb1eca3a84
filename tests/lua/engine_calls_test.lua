-- The script calls only what the simulated realm offers, and that offers only what the real engine has.
local calls = require("realm.calls")
local fixture = require("lua.fixture")
local json = require("lua.json")
local sandbox = require("realm.sandbox")
local suite = require("lua.suite")

local function engine_description()
    local world_data = os.getenv("WORLD_DATA") or ""
    if world_data == "" then
        suite.skip("WORLD_DATA is not set, so there is no engine-api.json to compare with")
    end
    local file = assert(io.open(world_data .. "/../reference/engine-api.json"))
    local description = json.decode(file:read("*a"))
    file:close()
    return description
end

suite.test_once("the script uses only calls that are in calls.txt", function()
    local offered, seen = {}, 0
    for _, call in ipairs(calls) do
        offered[call.method] = true
    end
    for _, script in ipairs(sandbox.read_folder("lua")) do
        local code = script.source:gsub("%-%-[^\n]*", ""):gsub("'[^'\n]*'", ""):gsub('"[^"\n]*"', "")
        -- Only the engine's names start with a capital and are either called or looked up in an object.
        for before, name, after in code:gmatch("([^%w_])(%u%l%w*)(.?)") do
            if before == "." or before == ":" or after == "(" then
                assert(offered[name], script.path .. " uses " .. name)
                seen = seen + 1
            end
        end
    end
    assert(seen > 50, "the search for calls has stopped finding them")
end)

suite.test_once("each call in calls.txt is in engine-api.json, with those arguments", function()
    local engine = engine_description()
    local function compare(call)
        local real = (call.class and engine.classes[call.class].methods or engine.globals)[call.method]
        assert(real, "the engine has no " .. call.name)
        for index = 1, math.max(#real.args, #call.parameters) do
            local ours, theirs = call.parameters[index], real.args[index]
            local context = call.name .. ", argument " .. index
            assert(theirs and (theirs.optional or ours and not ours.optional), context)
            assert(not ours or ("|" .. theirs.type .. "|"):find("|" .. ours.type .. "|", 1, true), context)
        end
    end
    for _, call in ipairs(calls) do
        if not call.is_of_bot_ai then
            compare(call)
        end
    end
end)

suite.test_once("each hook that the script registers is one that the engine fires", function()
    local events, handlers = engine_description().events, fixture.realm().engine.handlers
    for family, registrar in pairs({ player = "RegisterPlayerEvent", server = "RegisterServerEvent",
        guild = "RegisterGuildEvent" }) do
        assert(next(handlers[family]))
        for id in pairs(handlers[family]) do
            local event = events[registrar][tostring(id)]
            assert(event and not event.never_fires, registrar .. " " .. id)
        end
    end
end)
