local atlas = require("realm.atlas")

local scene = { title = "An ambush" }

local ORC, WARRIOR = 2, 1

local function ambush(stage, grusk)
    local realm, wren = stage.realm, stage.human
    stage:hearsay("story start ambush Wren")
    stage:expect_line(".hs peace")
    stage:narrate("Wren walks on. The pool takes Grusk from its own AI, and sets it down on the road"
        .. " behind her.")
    stage:travel("The Sallow Fens", -240)
    stage:expect_line("/pvp")
    stage:wait(20)
    assert(not grusk.victim, "it attacked someone who was not flagged")
    stage:narrate("Grusk waits, since Wren is not flagged. She types /pvp.")
    wren.is_flagged = true
    realm:run_until("the first blow", function()
        return (wren.health or 100) < 80
    end)
    stage:narrate("It is close, but this time she was ready.")
    realm:kill(wren, grusk)
    wren.is_flagged, wren.health = false, 100
    stage:expect_mail("Grusk")
end

function scene.play(stage)
    local realm, wren = stage.realm, stage.human
    local home = atlas.spot("The Cinder Steppe")
    stage:travel("The Sallow Fens", -300)
    local grusk = realm:add_playerbot("Grusk",
        { race = ORC, class = WARRIOR, level = wren.level + 1, damage = 4,
        map = home.map, x = home.x, y = home.y, z = 0 })
    stage:offstage(function()
        for _ = 1, 4 do
            realm:move(grusk, wren, 2)
            realm:kill(grusk, wren)
            stage:wait(20)
            realm:resurrect(wren)
        end
        realm:move(grusk, home)
    end)

    stage:narrate("The admin sets story.pace = stormy. Wren has met the orc Grusk four times, and died"
        .. " each time.")
    stage:restart_sidecar({ ["story.pace"] = "stormy", ["ambush.warning"] = "20s",
        ["pool.socket"] = os.getenv("SCRATCH_DB") .. "/pool.sock", ["raid.folder"] = "tests/demo/raids" })
    stage:wait(10)
    stage:slowly(function()
        ambush(stage, grusk)
    end)
end

return scene
