local scene = { title = "A town is razed and rebuilt" }

function scene.play(stage)
    local function checksums()
        return stage:query("CHECKSUM TABLE creature, creature_addon, game_event_creature", "world")
    end

    stage:narrate("The admin is planning a siege of Tallowmere, and takes a snapshot first.")
    stage:hearsay("city snapshot tallowmere")
    local before = checksums()

    stage:narrate("The siege is a great success.")
    stage:sql("DELETE c, a, e FROM creature c LEFT JOIN creature_addon a USING (guid)"
        .. " LEFT JOIN game_event_creature e USING (guid) WHERE c.guid BETWEEN 5001 AND 5040", "world")
    assert(checksums() ~= before, "the siege did no damage")
    stage:hearsay("city restore tallowmere")
    assert(checksums() == before, "the town came back changed")
    stage:narrate("CHECKSUM TABLE agrees: Tallowmere is back to the bit, holiday jugglers and all.")

    stage:narrate("Some of the besiegers come back for their ladders. Five townsfolk are not seen again.")
    stage:query("DELETE FROM creature WHERE guid IN (5003, 5006, 5008, 5013, 5022)", "world")
    assert(stage:hearsay("city diff tallowmere"):find("missing"), "nobody was missed")
end

return scene
