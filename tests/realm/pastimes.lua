-- Ways for one human to spend their time, for tests and benchmarks of how much the script writes.
-- Each has a `description` of its kill mix, and `begin(realm, human)`, after which it plays by itself.
local atlas = require("realm.atlas")

local pastimes = {}

-- Does `deed` at random moments, every `seconds` on average.
local function about_every(realm, seconds, deed)
    table.insert(realm.each_tick, function()
        if realm.random:chance(realm.tick_ms / 1000 / seconds) then
            deed()
        end
    end)
end

local function gather(realm, prefix, count, spot)
    local bots = {}
    for index = 1, count do
        bots[index] = realm:add_bot(prefix .. string.char(97 + math.floor(index / 26), 97 + index % 26),
            { at = spot, north = realm.random:between(-60, 60) })
    end
    return bots
end

local function party_with(realm, human, prefix, bot_count)
    local members = gather(realm, prefix, bot_count, human)
    table.insert(members, 1, human)
    realm.world:form_group(members)
    return members
end

local function die_and_return(realm, killer_name, victim)
    realm:maul(killer_name, victim)
    realm:resurrect(victim)
end

pastimes.questing = {
    description = "a party of five and 20 other bots in range; between them a common kill every second,"
        .. " an elite every minute and a death every 40 s",
}

function pastimes.questing.begin(realm, human)
    local locals = gather(realm, "Rambl", 20, human)
    for _, member in ipairs(party_with(realm, human, "Quest", 4)) do
        table.insert(locals, member)
    end
    about_every(realm, 1, function()
        realm:slay(realm.random:pick(locals), "Burdock Boar")
    end)
    about_every(realm, 60, function()
        realm:slay(realm.random:pick(locals), "Moss-Grown Ogre")
    end)
    about_every(realm, 40, function()
        die_and_return(realm, "Thicket Wolf", realm.random:pick(locals))
    end)
end

pastimes.dungeon = {
    description = "a party of five; a trash elite every 2 s, a common add every 4 s, a boss every 3 minutes"
        .. " and a death every minute",
}

function pastimes.dungeon.begin(realm, human)
    realm:move(human, atlas.spot("The Drowned Belfry"))
    local party = party_with(realm, human, "Delv", 4)
    for _, prey in ipairs({ { 2, "Belfry Sexton" }, { 4, "Belfry Bat" }, { 180, "Abbot Undertow" } }) do
        about_every(realm, prey[1], function()
            realm:slay(realm.random:pick(party), prey[2])
        end)
    end
    about_every(realm, 60, function()
        die_and_return(realm, "Belfry Sexton", realm.random:pick(party))
    end)
end

pastimes.battleground = {
    description = "40 against 40, all in range; a PvP kill every 0.75 s, a guard killed every 10 s"
        .. " and a death to a guard every 20 s",
}

function pastimes.battleground.begin(realm, human)
    realm:move(human, atlas.spot("Two Banners Field"))
    local sides = { party_with(realm, human, "Blu", 39), gather(realm, "Red", 40, human) }
    realm.world:form_group(sides[2])
    local function fighters()
        local side = realm.random:between(1, 2)
        return realm.random:pick(sides[side]), realm.random:pick(sides[3 - side])
    end
    about_every(realm, 0.75, function()
        local killer, victim = fighters()
        realm:kill(killer, victim)
        realm:resurrect(victim)
    end)
    about_every(realm, 10, function()
        realm:slay((fighters()), "Clockwork Standard-Bearer")
    end)
    about_every(realm, 20, function()
        die_and_return(realm, "Clockwork Standard-Bearer", (fighters()))
    end)
end

return pastimes
