local scene = { title = "What a player can type" }

local function enter(stage, line, answer)
    stage:narrate(stage.human.name .. " types: " .. line)
    stage.realm:say(stage.human, line)
    stage:expect_line(answer)
    stage:wait(5)
end

function scene.play(stage)
    local realm, wren = stage.realm, stage.human
    enter(stage, ".hs quiet", "Quiet is on")
    enter(stage, ".hs who skarn", "Archnemesis")
    enter(stage, ".hs wipe", "umber 1")
    enter(stage, ".hs rumors", "- ")

    stage:restart_sidecar({ ["director.enabled"] = "off", ["greeting.absence"] = "2m" })
    enter(stage, ".hs quiet off", "Quiet is off")
    stage:narrate("Wren logs out to see about a kettle. Skarn, at a loose end, finds Fizzwick.")
    realm:logout(wren)
    stage:wait(60)
    realm:resurrect(stage.cast.Skarn)
    realm:move(stage.cast.Skarn, stage.cast.Fizzwick, 2)
    realm:kill(stage.cast.Skarn, stage.cast.Fizzwick)
    stage:wait(90)
    stage:narrate("Wren logs in again.")
    realm:login(wren)
    stage:expect_line("Fizzwick")
end

return scene
