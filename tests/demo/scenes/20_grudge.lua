local scene = { title = "A rival" }

local AMBUSHES = {
    { rank = "Rival", story = "Wren is picking herbs in the Sallow Fens when Skarn, an orc rogue, appears." },
    { rank = "Menace", story = "Wren walks back to the corpse. Skarn has waited." },
    { rank = "Scourge", story = "Wren tries another road. So does Skarn." },
    { rank = "Nemesis", story = "Wren hides behind a tree. It is Skarn's tree." },
    { rank = "Archnemesis", story = "Wren sits down to eat." },
}

function scene.play(stage)
    local realm, wren, skarn = stage.realm, stage.human, stage.cast.Skarn
    for index, ambush in ipairs(AMBUSHES) do
        stage:wait(70)
        stage:travel("The Sallow Fens", 120 * index)
        realm:move(skarn, wren, 2)
        stage:narrate(ambush.story)
        realm:kill(skarn, wren)
        stage:expect_line(ambush.rank)
    end

    stage:wait(90)
    realm:resurrect(wren)
    stage:narrate("Skarn sits down to eat. Wren's wolf has been hoping for this.")
    realm:maul("Thicket Wolf", skarn, { owner = wren })
    stage:expect_line("Skarn")
end

return scene
