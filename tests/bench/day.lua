-- A day on the virtual clock, and what the sidecar and the script hold as it goes. day.py starts this.
local Crowd = require("realm.crowd")
local Realm = require("realm")
local Sidecar = require("realm.sidecar")
local host = require("host")
local pastimes = require("realm.pastimes")

local BOTS, HOURS, HOURS_BETWEEN_LOOKS = 650, 24, 3
local MINUTE = 60000
local REMARKS = { "I like the rain, friend", "any news?", "any bounties?", "who are you?" }

local function resident_megabytes(process)
    local status = assert(io.open("/proc/" .. process .. "/status"))
    local kibibytes = status:read("*a"):match("VmRSS:%s*(%d+)")
    status:close()
    return kibibytes * 1024 / 1e6
end

-- Counts the table entries that the script can reach. The simulator shares its Lua state, so bytes cannot be.
local function entries_held(value, seen)
    local count, is_ours = 0, type(value) == "function" and debug.getinfo(value, "S").source:find("^@lua/")
    if not (is_ours or type(value) == "table") or seen[value] then
        return 0
    end
    seen[value] = true
    if is_ours then
        for index = 1, debug.getinfo(value, "u").nups do
            count = count + entries_held(select(2, debug.getupvalue(value, index)), seen)
        end
        return count
    end
    for key, item in next, value do
        count = count + 1 + entries_held(key, seen) + entries_held(item, seen)
    end
    return count
end

local function look(hour, realm, sidecar)
    local function count(query)
        return realm.db:value("SELECT COUNT(*) FROM " .. query)
    end
    local proc = "/proc/" .. sidecar.process
    print(string.format("  %4d %7s %6d %8.1f %11d %7d %14d", hour,
        count("hearsay_events WHERE state = 'done'"), #realm.clients.lines,
        resident_megabytes(sidecar.process), #host.glob(proc .. "/fd/*"),
        #host.glob(proc .. "/task/*"), entries_held(realm.engine.globals, {})))
    io.stdout:flush()
end

-- The human talks every few minutes, and is away for the last ten of each hour.
local function play_an_hour(realm, human)
    for _ = 1, 10 do
        realm:run(4 * MINUTE)
        realm:whisper(human, human.group.members[2], realm.random:pick(REMARKS))
        realm:run(MINUTE)
        realm:say(human, ".hs bounties")
    end
    realm:logout(human)
    realm:run(10 * MINUTE)
    realm:login(human)
end

Realm.create_databases("day")
local sidecar = Sidecar.new("day", { ["model.url"] = os.getenv("MODEL_URL"), ["feed.poll_interval"] = "10ms",
    ["web.listen"] = os.getenv("WEB_LISTEN") })
sidecar:command("migrate")
local realm = Realm.new({ name = "day", tick_ms = 500 })
sidecar.is_hurried = true
sidecar:start(realm)
realm:start()
Crowd.new(realm, BOTS)
local human = realm:add_human("Ada")
pastimes.questing.begin(realm, human)

print("A day with " .. BOTS .. " bots and one human questing")
print("  hour  events  lines       MB descriptors threads script entries")
for hour = 1, HOURS do
    play_an_hour(realm, human)
    if hour == 1 or hour % HOURS_BETWEEN_LOOKS == 0 then
        look(hour, realm, sidecar)
    end
end
sidecar:stop()
realm:close()
