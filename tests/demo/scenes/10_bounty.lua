local scene = { title = "A bounty" }

function scene.play(stage)
    local realm, wren, borin = stage.realm, stage.human, stage.cast.Borin
    realm:login(wren)
    stage:narrate("Wren, a level 34 hunter, logs in at Thistledown Vale and sets about the local boars.")
    for _ = 1, 4 do
        stage:wait(20)
        realm:slay(wren, "Burdock Boar")
    end

    stage:narrate("One of them is much larger than the others. Wren kills the rare Old Gristlejaw.")
    realm:slay(wren, "Old Gristlejaw")
    stage:expect_line("Old Gristlejaw")

    stage:wait(240)
    stage:narrate("Old Gristlejaw is back. Wren has teamed up with the bot Borin, who lands the last blow.")
    realm.world:form_group({ wren, borin })
    stage:travel("Thistledown Vale")
    realm:slay(borin, "Old Gristlejaw")
    assert(stage:expect_mail("Old Gristlejaw").copper > 0, "the reward holds no money")
    stage:wait(5)
    realm.world:disband(wren.group)
end

return scene
