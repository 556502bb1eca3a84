local scene = { title = "What the admin sees" }

function scene.play(stage)
    local counters = stage.realm.engine.globals.require("hearsay_counters")
    stage:narrate(string.format("The script has written %d events and filtered out %d kills and deaths.",
        counters.written, counters.filtered))
    stage:hearsay("incident list")
    stage:sql("SELECT id, `when`, kind, who, what, `where`, state FROM hearsay_feed"
        .. " ORDER BY id DESC LIMIT 20")
end

return scene
