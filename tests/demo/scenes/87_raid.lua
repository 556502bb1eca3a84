local scene = { title = "A raid" }

local SQUARE = { map = 0, instance = 0, x = 1100, y = 440 }

local function raid(stage)
    local realm, wren = stage.realm, stage.human
    local function fight(raiders)
        realm:enter_combat(wren)
        stage:wait(20)
        for _, raider in ipairs(raiders) do
            realm:kill(wren, raider)
        end
        realm:leave_combat(wren)
    end
    local townsfolk = realm:add_spawns(5001, 5010)
    local function count_missing()
        local count = 0
        for _, one in ipairs(townsfolk) do
            count = count + ((one.phase or 1) == 1 and 0 or 1)
        end
        return count
    end

    stage:hearsay("story start raid Tallowmere")
    stage:expect_line(".hs peace")
    stage:expect_line("2 minutes")
    realm:run_until("the first wave", function()
        return #realm:summons() == 3
    end)
    stage:narrate("Wren holds the gate against the first wave, and runs from the second.")
    fight(realm:summons())
    stage:expect_line("Nan Dimity")
    stage:wait(5)
    assert(count_missing() > 0, "nobody is gone")
    assert(stage:hearsay("city diff tallowmere"):find("away"), "the damage does not show")

    stage:narrate("Wren walks out to the camp.")
    realm:move(wren, realm:summons()[1], 5)
    fight(realm:summons())
    stage:expect_mail("Tallowmere")
    stage:wait(5)
    assert(count_missing() == 0 and not realm:summons()[1], "the raid has left something behind")
end

function scene.play(stage)
    stage:narrate("Wren goes to Tallowmere to spend the bounty.")
    stage.realm:move(stage.human, SQUARE)
    stage:restart_sidecar({ ["raid.warning"] = "1m", ["raid.length"] = "2m", ["pool.enabled"] = "off" })
    stage:wait(10)
    stage:unhurried(function()
        raid(stage)
    end)
    stage:hearsay("story list")
end

return scene
