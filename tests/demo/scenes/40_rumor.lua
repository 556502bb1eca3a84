local scene = { title = "A rumor" }

local HEARERS = { "Pell", "Quill", "Rusk", "Sorrel", "Tansy", "Umber", "Vetch" }

function scene.play(stage)
    local realm, teller = stage.realm, "Borin"
    stage:narrate("Borin was there, and is not one to keep it in.")
    stage:hearsay("whois Borin")

    stage:narrate("Bots gossip by themselves, every five minutes. To save time, the admin sends the story"
        .. " down a row of seven who are known to exaggerate, with `hearsay rumor tell`.")
    for _, hearer in ipairs(HEARERS) do
        realm:add_bot(hearer)
        stage.sidecar:command("identity set " .. hearer .. " temperament boastful")
        stage.sidecar:command("rumor tell " .. teller .. " " .. hearer)
        teller = hearer
    end

    local fact = realm.db:value("SELECT id FROM hearsay_facts WHERE doer = 'Abbot Undertow'")
    local trace = stage:hearsay("rumor trace " .. fact)
    assert(trace:find("Umber, 4.7%", 1, true) and not trace:find("Vetch"), "the rumor did not end with Umber")
    stage:narrate("Umber is too unsure to repeat it, so Vetch never hears. The fact itself has not changed.")
end

return scene
