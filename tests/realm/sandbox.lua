-- The globals of a fresh Lua state as the engine opens it, and its way of running a folder of scripts.
local host = require("host")

local sandbox = {}

local BASIC = "assert collectgarbage error getmetatable ipairs next pairs pcall print rawequal rawget rawlen"
    .. " rawset select setmetatable tonumber tostring type xpcall _VERSION"
local LIBRARIES = "coroutine io math os string table utf8 bit bit32 jit"

local function copy(library)
    local result = {}
    for name, value in pairs(library) do
        result[name] = value
    end
    return result
end

function sandbox.new(clock)
    local globals = {}
    for name in BASIC:gmatch("%S+") do
        globals[name] = _G[name]
    end
    for name in LIBRARIES:gmatch("%S+") do
        globals[name] = _G[name] and copy(_G[name])
    end
    if _VERSION == "Lua 5.1" then
        globals.unpack = _G.unpack
    else
        -- Debian builds Lua with the old names switched on; the engine does not.
        globals.table.maxn, globals.math.log10 = nil, nil
    end
    globals._G = globals
    globals.os.time = function(date)
        return date and os.time(date) or clock:wall_seconds()
    end
    globals.os.date = function(format, time)
        format, time = format or "%c", time or clock:wall_seconds()
        return format:find("^!") and os.date(format, time) or os.date("!" .. format, time + clock.zone_offset)
    end
    return globals
end

-- Every script of a folder and its subfolders as {name, path, source, is_extension}, in the order of their
-- paths once they are installed in one folder.
function sandbox.read_folder(folder)
    local scripts = {}
    for index, path in ipairs(host.glob(folder .. "/{,*/}*.{lua,ext}")) do
        local file = assert(io.open(path))
        scripts[index] = { name = path:match("([^/]+)%.%l+$"), path = path, source = file:read("*a"),
            is_extension = path:find("%.ext$") ~= nil }
        file:close()
    end
    table.sort(scripts, function(a, b)
        return a.name < b.name
    end)
    return scripts
end

local function compile(script, globals)
    local label = "@" .. (script.path or script.name)
    if _VERSION == "Lua 5.1" then
        return _G.setfenv(assert(_G.loadstring(script.source, label)), globals)
    end
    return assert(load(script.source, label, "t", globals))
end

-- Each script runs once, whether it is required or found first. One that is found gets no arguments.
-- The extensions run before the others.
function sandbox.run(scripts, globals)
    local loaded, by_name = {}, {}
    local function run_once(script, ...)
        if loaded[script.name] == nil then
            loaded[script.name] = compile(script, globals)(...) or true
        end
        return loaded[script.name]
    end
    globals.package = { loaded = loaded }
    globals.require = function(name)
        return run_once(assert(by_name[name], "module '" .. name .. "' not found"), name)
    end
    for _, script in ipairs(scripts) do
        assert(not by_name[script.name], "the engine refuses a second file named " .. script.name)
        by_name[script.name] = script
    end
    for _, script in ipairs(scripts) do
        if script.is_extension then
            run_once(script)
        end
    end
    for _, script in ipairs(scripts) do
        run_once(script)
    end
end

return sandbox
