-- How many rows the script writes, with default settings, on the virtual clock.
local Crowd = require("realm.crowd")
local Realm = require("realm")
local Sidecar = require("realm.sidecar")
local pastimes = require("realm.pastimes")

local BOTS = 650

local function measure(title, minutes, pastime)
    Realm.create_databases("written")
    Sidecar.new("written"):command("migrate")
    local realm = Realm.new({ name = "written" })
    realm:start()
    Crowd.new(realm, BOTS)
    if pastime then
        local human = realm:add_human("Ada")
        pastime.begin(realm, human)
        -- Always in combat, so that no presence write is skipped as unchanged.
        table.insert(realm.each_tick, function()
            realm:enter_combat(human)
        end)
    end
    realm:run(minutes * 60000)
    local counters = realm.engine.globals.require("hearsay_counters")
    realm.engine:close()
    realm.game_database:drain()

    local rows = realm.db:run("SELECT COUNT(*), SUM(kind = 'kill'), SUM(kind = 'death')"
        .. " FROM hearsay_events")[1]
    print(string.format("  %-32s %5s %6s %7s %9d %5d %9d", title .. ", " .. minutes .. " min", rows[1],
        rows[2], rows[3], counters.filtered, counters.shed_common + counters.shed_minor + counters.shed_rest,
        counters.presence_writes))
    realm:close()
end

local NAMES = { "questing", "dungeon", "battleground" }

print(string.format("  %-32s %5s %6s %7s %9s %5s %9s", "Written with " .. BOTS .. " bots", "rows", "kills",
    "deaths", "filtered", "shed", "presence"))
measure("nobody online", 5)
for _, name in ipairs(NAMES) do
    measure("one human, " .. name, 10, pastimes[name])
end

print("  `rows` are events. `presence` counts upserts of the human's one row, which add no rows.")

local shares = {}
for index, share in ipairs(Crowd.MIX) do
    shares[index] = string.format("%g%% %s", share.percent, share.deed)
end
print(string.format("\n  Each bot acts every %d s on average: %s. Pets land %g%% of the blows.",
    Crowd.SECONDS_BETWEEN_DEEDS, table.concat(shares, ", "), Crowd.PET_SHARE * 100))
for _, name in ipairs(NAMES) do
    print("  " .. name .. " adds: " .. pastimes[name].description .. ".")
end
