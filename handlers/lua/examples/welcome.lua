-- Mails each new player some pocket money, once.
local gift = hearsay.setting("gift", "50s", "What a new character is sent", "money")

hearsay.on("login", function(e)
    if e.who.bot or e.who.level > 5 or hearsay.get("welcomed", e.who.guid) then return end
    hearsay.set("welcomed", e.who.guid, true)
    hearsay.mail(e.who.guid, "For the road", "Buy a bag first, " .. e.who.name .. ". You will see why.", gift)
end)
