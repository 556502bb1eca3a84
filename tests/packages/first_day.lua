-- A new admin's first day, with an installed hearsay: init, a bounty from kill to reward, and doctor.
--
--   first_day.lua NAME PROGRAM FOLDER    FOLDER is empty, and becomes the game server's
local Database = require("realm.database")
local Realm = require("realm")
local Sidecar = require("realm.sidecar")
local host = require("host")
local json = require("lua.json")
local sandbox = require("realm.sandbox")
local shell = require("realm.shell")
local suite = require("lua.suite")

local name, program, folder = ...
local RARE = "Gor'mak the Unwashed"

local function write(path, text)
    local file = assert(io.open(path, "w"))
    file:write(text)
    file:close()
end

local function connection(suffix)
    return '".;' .. Database.socket() .. ";root;;" .. name .. suffix .. '"'
end

Realm.create_databases(name)
shell.run("cd " .. shell.quoted(folder) .. " && mkdir -p etc/modules bin/lua_scripts bin/dbc root")
write(folder .. "/etc/worldserver.conf", "[worldserver]\nCharacterDatabaseInfo = " .. connection("_chars")
    .. "\nWorldDatabaseInfo = " .. connection("_world") .. "\n")
write(folder .. "/etc/modules/mod_ale.conf", 'ALE.Enabled = true\nALE.ScriptPath = "lua_scripts"\n')
-- The game's data files, with no records.
for file, fields in pairs({ AreaTable = 36, Map = 66, WorldMapArea = 11, FactionTemplate = 14 }) do
    local header = string.char(0, 0, 0, 0, fields, 0, 0, 0, 4 * fields % 256, math.floor(fields / 64), 0, 0)
    write(folder .. "/bin/dbc/" .. file .. ".dbc", "WDBC" .. header .. string.rep("\0", 4))
end

-- Outside the checkout, and told only to open no port: all else that it knows, init has found out.
local command = "cd " .. shell.quoted(folder) .. " && exec env -i PATH=/usr/bin:/bin HEARSAY_WEB_LISTEN="
    .. " HEARSAY_ROOT=" .. shell.quoted(folder .. "/root") .. " " .. shell.quoted(program)
    .. " --config hearsay.conf "
local sidecar = Sidecar.installed(command, folder .. "/log")
sidecar:command("init --yes --worldserver-conf etc/worldserver.conf")

local scripts = sandbox.read_folder(folder .. "/bin/lua_scripts/hearsay")
local realm = Realm.new({ name = name, real = true, scripts = scripts })

local function play()
    realm:start()
    sidecar:start(realm)
    local human, bot = realm:add_human("Ada"), realm:add_bot("Brom")
    realm:run_until("the script's heartbeat", function()
        return realm.db:value("SELECT COUNT(*) FROM hearsay_heartbeat") == "1"
    end)

    realm:slay(bot, RARE)
    realm:run_until("the announcement", function()
        return realm.db:value("SELECT COUNT(*) FROM hearsay_commands"
            .. " WHERE kind = 'announce' AND state = 'done'") == "1"
    end)
    local heard = {}
    for index, line in ipairs(realm.clients.lines) do
        heard[index] = line.text
    end
    suite.contains(table.concat(heard, "\n"), RARE)

    realm:slay(human, RARE)
    local letter = realm:run_until("the reward", function()
        return realm.clients:mailbox(human)[1]
    end)
    local bounty = json.decode(sidecar:command("bounty list --all --json"))[1]
    suite.equal({ bounty.state, bounty.collected_by, bounty.copper }, { "collected", "Ada", letter.copper })
    assert(letter.copper > 0)

    -- The game has to go on meanwhile, since doctor sends it a command.
    local report, status = shell.quoted(folder .. "/report"), folder .. "/status"
    local doctor = host.spawn("(" .. command .. "doctor) >" .. report .. " 2>&1; echo $? >"
        .. shell.quoted(status))
    local outcome = realm:run_until("doctor", function()
        local file = io.open(status)
        local line = file and file:read("*l")
        return file and file:close() and line
    end)
    host.stop(doctor)
    assert(outcome == "0", shell.run("cat " .. report))
    assert(not realm.traps.sprung, realm.traps.sprung)
    print(name .. ": init, a bounty announced and paid, and doctor: "
        .. shell.run("tail -n 1 " .. report):match("[^\n]*"))
end

local succeeded, problem = xpcall(play, debug.traceback)
sidecar:stop()
realm:close()
assert(succeeded, problem)
return 0
