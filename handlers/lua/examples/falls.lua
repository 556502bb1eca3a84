-- Counts each player's deaths, and marks every tenth. `.hs falls` tells them their count.
local every = hearsay.setting("every", 10, "Every so many deaths are announced")

hearsay.on("death", function(e)
    if e.victim.bot then return end
    local falls = hearsay.count("falls", e.victim.guid, 1)
    if falls % every == 0 then
        hearsay.announce(e.victim.name .. " has now died " .. falls .. " times. The spirit healer says hello.")
    end
end)

hearsay.verb("falls", "how often you have died", function(who)
    return "Your deaths so far: " .. hearsay.total("falls", who.guid) .. "."
end)
