local scene = { title = "A wipe" }

function scene.play(stage)
    local realm, wren, cast = stage.realm, stage.human, stage.cast
    stage:wait(180)
    realm.world:form_group({ wren, cast.Borin, cast.Maribel, cast.Fizzwick, cast.Oakhart })
    stage:travel("The Drowned Belfry")
    stage:narrate("Wren takes four bots into the Drowned Belfry. The first rooms go well.")
    for _, member in ipairs({ cast.Borin, wren, cast.Fizzwick }) do
        stage:wait(25)
        realm:slay(member, "Belfry Sexton")
    end

    stage:wait(20)
    stage:narrate("Fizzwick wonders what the rope does. Abbot Undertow comes down to explain.")
    for _, member in ipairs({ cast.Fizzwick, cast.Maribel, cast.Borin, cast.Oakhart }) do
        stage:wait(3)
        realm:maul("Abbot Undertow", member)
    end
    stage:wait(5)
    stage:narrate("Wren, the last one standing, makes for the stairs and finds the window.")
    realm:kill(wren, wren)
    stage:expect_mail("Abbot Undertow")
    stage:wait(5)
end

return scene
