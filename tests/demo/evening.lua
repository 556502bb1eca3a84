-- Plays every scene in tests/demo/scenes, in the order of their names. Called by demo.sh.
local Realm = require("realm")
local Sidecar = require("realm.sidecar")
local Stage = require("demo.stage")
local host = require("host")
local screen = require("demo.screen")

local HOUR, DAY = 3600000, 86400000

-- Seven o'clock on the latest evening that is over, so that a realm kept running can go on in the present.
local function evening_start()
    return math.floor((host.now() - 23 * HOUR) / DAY) * DAY + 19 * HOUR
end

Realm.create_databases(Stage.NAME)
Sidecar.new(Stage.NAME):command("migrate")
local stage = Stage.new({ start = evening_start() }, {
    ["feed.poll_interval"] = "10ms",
    -- So that the evening goes as narrated. The scene on talk turns the director on.
    ["director.enabled"] = "off",
    ["chat.reword_wipes"] = "off",
    ["cities.Tallowmere"] = Stage.TALLOWMERE,
})

print()
screen.text("This realm is SIMULATED: " .. Stage.BOTS .. " bots and one human in an invented world, with the"
    .. " clock running fast. The Lua script, the sidecar and the database are the real ones. Lines marked >"
    .. " and the mail are what hearsay shows the player; the rest is narration.")

-- She gains the last few on the way.
local final_level = stage.human.level
stage.human.level = final_level - 3

for _, path in ipairs(host.glob("tests/demo/scenes/*.lua")) do
    local scene = dofile(path)
    screen.heading(scene.title)
    scene.play(stage)
    if stage.human.level < final_level then
        stage:narrate("Wren reaches level " .. stage.human.level + 1 .. ".")
        stage.realm:level_up(stage.human)
        stage:wait(10)
    end
end

local failure = stage.realm.db:value("SELECT error FROM hearsay_events WHERE state = 'failed'")
assert(not failure, failure)
stage:close()
