local scene = { title = "A band" }

local OUTINGS = {
    { story = "Wren gets the four from the Belfry together again. Nobody mentions the rope.",
        quarry = "Duchess Pinch" },
    { story = "They part for good, and meet again after supper.", quarry = "Lesser Gerald" },
    { story = "Once more, and people have started to call them something.", quarry = "Mother Midge" },
}

-- Until hearsay's look at the parties has found the human in one, or in none.
local function await_snapshot(stage, is_in_party)
    local realm = stage.realm
    realm:run_until("a snapshot of the parties", function()
        stage:wait(5)
        stage.sidecar:catch_up()
        return is_in_party == (realm.db:number("SELECT COUNT(*) FROM hearsay_memberships"
            .. " JOIN hearsay_characters USING (persona) WHERE guid = ? AND lineup_id", stage.human.guid) > 0)
    end, 600000)
end

function scene.play(stage)
    local realm, wren, cast = stage.realm, stage.human, stage.cast
    stage:restart_sidecar({ ["band.snapshot_every"] = "10s" })
    for index, outing in ipairs(OUTINGS) do
        if wren.group then
            realm.world:disband(wren.group)
        end
        await_snapshot(stage, false)
        stage:narrate(outing.story)
        realm.world:form_group({ wren, cast.Borin, cast.Maribel, cast.Fizzwick, cast.Oakhart })
        stage:travel("Gallowglass Heights")
        realm.world:save_characters()
        await_snapshot(stage, true)
        realm:slay(wren.group.members[index], outing.quarry)
        stage:wait(10)
    end
    assert(stage:hearsay("band list"):find("Wren"), "no band was formed")
end

return scene
