-- Once an hour, a town crier says how many parties have wiped since the last time.
hearsay.on("fact:wipe", function(wipe)
    hearsay.count("wipes")
    hearsay.set("latest", 0, wipe.place)
end)

hearsay.every("1h", function()
    local wipes, place = hearsay.total("wipes"), hearsay.get("latest")
    if wipes == 0 then return end
    hearsay.announce("Hear ye! Parties lost this hour: " .. wipes .. "." .. (place and " Mind " .. place .. "." or ""))
    hearsay.count("wipes", 0, -wipes)
end)
