-- Runs before an admin's handler. It takes away what the handler must not have, and gives it `hearsay`.
-- The arguments are checked here, so calls.c gets only what it expects. docs/handlers.md describes each call.
local host = ...
local error, ipairs, pairs, rawget, select, setmetatable, tostring, type =
    error, ipairs, pairs, rawget, select, setmetatable, tostring, type
local concat, floor, format, match = table.concat, math.floor, string.format, string.match

local function fail(message, ...)
    error(format(message, ...), 0)
end

local function is_whole(value, least, most)
    return type(value) == "number" and value == floor(value) and value >= least and value <= most
end

local function is_text(value, longest)
    return type(value) == "string" and #value <= longest and match(value, "%S")
end

-- Each gives the value as it is passed on, or nil and what it should have been.
local TYPES = {
    name = function(value)
        return is_text(value, 64) and match(value, "^[^#].*") and match(value, "^(.-)%s*$"),
            "a name of up to 64 bytes that does not start with #"
    end,
    kind = function(value)
        return is_text(value, 64) and (match(value, "^[%w_.*-]+$") or match(value, "^fact:[%w_*]+$")),
            'a kind of event, such as "death", or of fact, such as "fact:wipe"'
    end,
    word = function(value)
        return is_text(value, 32) and match(value, "^%l[%l%d_]*$"), "one word of up to 32 small letters, digits or _"
    end,
    command = function(value)
        return is_text(value, 64) and (match(value, "^%l[%l%d_-]*$") or match(value, "^%l[%l%d_-]* %l[%l%d_-]*$")),
            "one or two words in small letters"
    end,
    text = function(value)
        value = type(value) == "number" and tostring(value) or value
        return is_text(value, 4000) and value, "a text of up to 4000 bytes that is not empty"
    end,
    guid = function(value)
        value = type(value) == "table" and value.guid or value
        return is_whole(value, 0, 2 ^ 32 - 1) and value, "a character or a guid"
    end,
    whole = function(value) return is_whole(value, -2 ^ 53, 2 ^ 53) and value, "a whole number" end,
    amount = function(value)
        return (is_whole(value, 0, 2 ^ 31 - 1) or is_text(value, 64)) and value,
            'a whole number from 0, or a text such as "5g" or "10m"'
    end,
    table = function(value) return type(value) == "table" and value, "a table" end,
    ["function"] = function(value) return type(value) == "function" and value, "a function" end,
}

-- A signature is "label:type ...", with a ? after what may be left out. Gives the arguments by their labels.
-- A guid that is given as nil is more likely a slip than the realm's.
local function check(call, signature, ...)
    local arguments, place = {}, 0
    for label, wanted, optional in signature:gmatch("(%w+):(%w+)(%??)") do
        place = place + 1
        local value = select(place, ...)
        if wanted == "any" then
            arguments[label] = value
        elseif value ~= nil or optional == "" or (wanted == "guid" and place <= select("#", ...)) then
            local taken, description = TYPES[wanted](value)
            if not taken then
                fail("hearsay.%s: %s must be %s, and is %.40s", call, label, description, tostring(value))
            end
            arguments[label] = taken
        end
    end
    return arguments
end

-- Also checks a table of options, whose keys are the labels.
local function check_options(call, signature, options)
    local values, known, count = {}, {}, 0
    for label in signature:gmatch("(%w+):") do
        count = count + 1
        values[count], known[label] = options[label], true
    end
    for key in pairs(options) do
        if not known[key] then fail("hearsay.%s has no option %s", call, tostring(key)) end
    end
    return check(call, signature, table.unpack(values, 1, count))
end

local calls = {}
for call, signature in pairs({
    announce = "text:text",
    notice = "guid:guid text:text",
    mail = "guid:guid subject:text body:text copper:amount?",
    plant = "guid:guid text:text",
    count = "name:name guid:guid? by:whole?",
    total = "name:name guid:guid?",
    top = "name:name limit:whole?",
    get = "name:name guid:guid?",
    set = "name:name guid:guid? value:any",
    character = "guid:guid",
    money = "copper:whole",
}) do
    calls[call] = function(...) return host(call, check(call, signature, ...)) end
end

function calls.say(...)
    local arguments = check("say", "bot:guid to:guid text:text options:table?", ...)
    arguments.options = check_options("say", "channel:word? cooldown:amount? keep:text?", arguments.options or {})
    return host("say", arguments)
end

-- What the handler declares. Its functions stay here, and the host knows them by their numbers.
local declared = { hooks = {}, kinds = {}, timers = {}, lookups = {} }
local functions, hooks, is_loading = {}, {}, true
local MOST_DECLARATIONS = 100

local function declaration(call, signature, list, finish)
    calls[call] = function(...)
        if not is_loading then fail("hearsay.%s belongs outside any function", call) end
        if #list >= MOST_DECLARATIONS then fail("hearsay.%s is used more than %d times", call, MOST_DECLARATIONS) end
        local item = check(call, signature, ...)
        if item.run then
            functions[#functions + 1] = item.run
            item.run = #functions
        end
        list[#list + 1] = item
        return finish and finish(item)
    end
end

declaration("on", "kind:kind run:function", declared.hooks, function(hook) hooks[#hooks + 1] = hook end)
declaration("every", "interval:amount run:function", declared.timers, function(timer)
    timer.interval = host("duration", timer)
end)
declaration("kind", "name:kind options:table", declared.kinds, function(kind)
    kind.options = check_options("kind", "audience:word? deed:text?", kind.options)
end)
declaration("verb", "verb:word help:text run:function", declared.lookups)
declaration("lookup", "name:command options:table run:function", declared.lookups, function(lookup)
    lookup.options = check_options("lookup", "help:text columns:table verb:word? question:text? private:any",
        lookup.options)
    for place = 1, math.max(#lookup.options.columns, 1) do
        check("lookup", "column:name", lookup.options.columns[place])
    end
end)
declaration("setting", "key:word default:any help:text? unit:word?", {}, function(setting)
    return host("setting", setting)
end)

-- Chance comes from the event, so a batch that is tried again comes out the same.
local chance = 1
local function random(least, most)
    chance = chance * 48271 % 2147483647
    local share = (chance - 1) / 2147483646
    if not least then return share end
    if not most then least, most = 1, least end
    if most < least then fail("math.random: the interval is empty") end
    return least + floor(share * (most - least + 1))
end

-- luacheck: ignore 111 121 122 (replacing the standard globals is the point)
hearsay = setmetatable(calls, { __index = function(_, key) fail("there is no hearsay.%s", tostring(key)) end })
math.random, math.randomseed, string.dump = random, function() end, nil
load, loadstring, loadfile, dofile, collectgarbage = nil, nil, nil, nil, nil
_G.print = function(...)
    local words = { ... }
    for place = 1, select("#", ...) do words[place] = tostring(words[place]) end
    host("print", { text = concat(words, " ") })
end
-- A finalizer would run outside every limit.
_G.setmetatable = function(value, metatable)
    if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then fail("a handler has no __gc") end
    return setmetatable(value, metatable)
end

local entries = {}

function entries.start(script)
    script()
    is_loading = false
    return declared
end

function entries.happen(call)
    chance = call.seed
    for _, hook in ipairs(hooks) do
        if hook.kind == call.kind or hook.kind == call.any then functions[hook.run](call.event) end
    end
end

function entries.run(call)
    chance = call.seed
    return functions[call.run](call.first, call.second)
end

function entries.tick(call)
    entries.run(call)
end

return entries
