-- The demo's realm carrying on by itself on the real clock, until it is killed. Called by demo.sh.
local Stage = require("demo.stage")
local night_watch = require("demo.night_watch")
local pastimes = require("realm.pastimes")

local stage = Stage.resume({ ["web.listen"] = os.getenv("HEARSAY_WEB_LISTEN") })
local realm, human = stage.realm, stage.human
night_watch.begin(stage)
pastimes.questing.begin(realm, human)
stage:narrate(human.name .. " (guid " .. human.guid .. ") logs in and goes questing.")

local RARES = { "Old Gristlejaw", "Duchess Pinch", "Lesser Gerald", "Mother Midge", "Baron Mudlark" }

while true do
    stage:wait(realm.random:between(15, 45))
    if realm.random:chance(0.3) then
        local ganker = realm.random:pick(realm.world.characters)
        if ganker.is_bot and not ganker.group then
            stage:narrate(ganker.name .. " kills " .. human.name .. ".")
            realm:move(ganker, human, 2)
            realm:kill(ganker, human)
            realm:resurrect(human)
        end
    else
        local rare = realm.random:pick(RARES)
        stage:narrate(human.name .. " kills " .. rare .. ".")
        realm:slay(human, rare)
    end
    realm.clients.lines = {}
end
