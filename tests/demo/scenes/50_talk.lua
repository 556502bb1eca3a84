local scene = { title = "Small talk, and straight answers" }

local function ask(stage, line)
    stage:narrate(stage.human.name .. ' whispers to Maribel: "' .. line .. '"')
    stage.realm:whisper(stage.human, stage.cast.Maribel, line)
    return stage:expect_speech("whisper").text
end

function scene.play(stage)
    local realm = stage.realm
    stage:narrate(os.getenv("HEARSAY_MODEL_URL")
        and "The model at HEARSAY_MODEL_URL words these lines, if it can."
        or "No model is running, so these lines are templates. Set HEARSAY_MODEL_URL to hear one word them.")
    stage:travel("Thistledown Vale", 0)
    stage:wait(50)

    ask(stage, "where should we qeust")
    assert(ask(stage, "how far is that"):find("yards"), "Maribel lost the thread")
    ask(stage, "seen old gristlejaw anywhere?")
    assert(ask(stage, "can we take him"):find("Old Gristlejaw"), "Maribel lost the thread")
    ask(stage, "out of blunt arrows")
    assert(ask(stage, "and seed cake?"):find("|Hitem:"), "Maribel gave no link")
    ask(stage, "ding!")
    realm.world:save_characters()
    stage:hearsay('ask Wren "wheres the fp" --explain')
    assert(ask(stage, "where is zorblax the unlikely"):find("know"), "Maribel made something up")

    stage:wait(360) -- scenes keep their distance from fights and from other lines
    stage:narrate("It starts to rain, and nobody is fighting.")
    realm:set_weather("Thistledown Vale", "rain")
    stage:restart_sidecar({ ["director.enabled"] = "on" })
    for _ = 1, 3 do
        stage:expect_speech("say")
    end
end

return scene
