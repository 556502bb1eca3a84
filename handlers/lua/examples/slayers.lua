-- A ranking of boss kills: as `hearsay slayers`, on the dashboard, as `.hs slayers`, and from any bot who is asked.
hearsay.on("kill", function(e)
    local slayer = e.credit or e.killer
    if e.victim.boss and not slayer.bot then hearsay.count("bosses", slayer.guid, 1) end
end)

hearsay.lookup("slayers", {
    help = "who has killed the most bosses",
    columns = { "name", "bosses" },
    verb = "slayers",
    question = "most bosses",
}, function()
    local rows = hearsay.top("bosses", 50)
    for _, row in ipairs(rows) do row.bosses = row.number end
    return rows
end)
