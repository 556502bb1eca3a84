-- A kind of event of your own. A script of yours in the game writes it:
--     hearsay_event("duel", { who = winner, target = loser })
hearsay.kind("duel", { audience = "public", deed = "won a duel" })

hearsay.on("duel", function(e)
    local winner, loser = e.who, e.target
    if not loser.bot then return end
    hearsay.say(loser, winner, "You beat me fairly, " .. winner.name .. ".", { cooldown = "10m", keep = winner.name })
    hearsay.plant(loser, winner.name .. " beat " .. loser.name .. " in a duel.")
end)
