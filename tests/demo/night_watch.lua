-- Work for the pool: three bots walk the rounds of Tallowmere again and again, and meet the same obstacles.
local night_watch = {}

local PROFILE = "tests/demo/rounds.json"
local WATCHMEN = { "Dogberry", "Verges", "Seacoal" }
local LOOK_EVERY_MS = 2000

function night_watch.begin(stage)
    local realm, next_look = stage.realm, 0
    for index, name in ipairs(WATCHMEN) do
        -- Nobody else is level 1, so the profile takes these three.
        realm:add_playerbot(name, { class = index, level = 1, x = 1020, y = 420 + index, z = 0 })
    end
    realm:add_rock({ x = 1030, y = 420, yards = 3 })
    realm:add_rock({ x = 1120, y = 470, yards = 4 })
    table.insert(realm.each_tick, function()
        if realm.clock.now >= next_look then
            next_look = realm.clock.now + LOOK_EVERY_MS
            if realm.db:number("SELECT COUNT(*) FROM hearsay_pool_matches WHERE ended_at IS NULL") == 0 then
                stage.sidecar:command("pool start " .. PROFILE)
            end
        end
    end)
end

return night_watch
