-- `make evening`: seven seeded two-hour evenings in the simulated realm. SEED and EVENINGS change it.
local Crowd = require("realm.crowd")
local Player = require("evening.player")
local Realm = require("realm")
local Sidecar = require("realm.sidecar")
local Transcript = require("evening.transcript")
local atlas = require("realm.atlas")
local start_sidecar = require("evening.stepped")

local NAME, BOTS = "evening", 200
local MINUTE, DAY = 60000, 86400000
local FIRST_EVENING = 21921 * DAY + 1170 * MINUTE -- a Monday, at half past seven
local DAY_OFF_AFTER = 3 -- so that a friend has an absence to write about
local INN = { map = 0, instance = 0, x = 1050, y = 428 }
local REGULARS = {
    { "Borin", race = 3, class = 1 }, { "Maribel", race = 1, class = 5, gender = 1 },
    { "Fizzwick", race = 7, class = 8 }, { "Oakhart", race = 4, class = 11 },
    { "Tessaly", race = 1, class = 4, gender = 1 }, { "Ishaan", race = 11, class = 2 },
}

local function whole_number(variable, default, most)
    local number = tonumber((os.getenv(variable) or tostring(default)):match("^%d+$") or 0)
    assert(number >= 1 and number <= most, variable .. " must be a whole number from 1 to " .. most)
    return number
end

local evenings, seed = whole_number("EVENINGS", 7, 7), whole_number("SEED", 1, 1000000)
Realm.create_databases(NAME)
Sidecar.new(NAME):command("migrate")
local realm = Realm.new({ name = NAME, seed = seed, start = FIRST_EVENING - 30 * MINUTE, tick_ms = 1000 })
local stop_sidecar = start_sidecar(realm, NAME)
realm:start()

local human = realm.world:add_character({ name = "Wren", race = 3, class = 3, level = 28, is_bot = false,
    gender = 1, at = INN })
local regulars, loiterers, guild = {}, {}, { human }
for index, fields in ipairs(REGULARS) do
    regulars[index] = realm:add_bot(fields[1],
        { race = fields.race, class = fields.class, gender = fields.gender })
end
local ganker = realm:add_bot("Skarn", { race = 2, class = 4, at = atlas.spot("The Cinder Steppe") })
local crowd = Crowd.new(realm, BOTS).bots
for index = 1, BOTS do
    local bot = crowd[index * 37 % BOTS + 1] -- neighbours have like names
    if not realm.world.is_horde(bot) and #guild < 9 then
        table.insert(guild, bot)
    elseif not realm.world.is_horde(bot) and #loiterers < 7 then
        table.insert(loiterers, bot)
        realm:move(bot, INN, 2 * #loiterers)
    end
end
realm:found_guild("Last Orders", guild)
realm:add_townsfolk("Odile Wickmaker", INN, 3)
realm:add_townsfolk("Tallowmere Watchman", { map = 0, instance = 0, x = INN.x, y = INN.y + 25 }, 3)

local transcript = Transcript.new(realm, human)
local player = Player.new(realm, human, function(deed)
    transcript:note(deed)
end)
table.insert(realm.each_tick, function()
    player:follow_up(transcript.last_read)
    if realm.clock.now % (15 * MINUTE) == 0 then
        realm.world:save_characters()
    end
end)

local function gather_party()
    local first = realm.random:between(1, #regulars)
    for index = 1, 4 do
        local bot = regulars[(first + index) % #regulars + 1]
        transcript:note("invites " .. bot.name)
        realm:move(bot, human, 3)
        realm:join_party(bot, human)
        player:wait(8, 30)
    end
end

local function spend(name, deed, ...)
    local arguments = { ... }
    transcript:during(name, function()
        deed(player, (table.unpack or _G.unpack)(arguments))
    end)
end

for evening = 1, evenings do
    local begins_at = FIRST_EVENING + (evening - (evening > DAY_OFF_AFTER and 0 or 1)) * DAY
    -- Of the day between, only the last half hour is played.
    realm.clock.now = begins_at - 30 * MINUTE
    realm:run(30 * MINUTE)
    print(os.date("!\n== %A ==\n", math.floor(begins_at / 1000)))
    transcript:note("logs in")
    realm:login(human)
    player:wait(60)
    gather_party()
    spend("questing", Player.quest, 35)
    if evening % 3 ~= 0 then
        spend("questing", Player.be_ganked, ganker)
    end
    if evening % 2 == 1 then
        spend("dungeon", Player.delve, evening % 4 == 1)
    end
    spend("questing", Player.quest, (begins_at + 100 * MINUTE - realm.clock.now) / MINUTE)
    spend("town", Player.visit_town, 18, INN, loiterers)
    transcript:note("disbands the party")
    realm:disband_party(human)
    player:wait(20)
    transcript:note("logs out")
    realm:logout(human)
    for _, bot in ipairs(regulars) do
        bot.level = human.level
        realm:move(bot, atlas.spot("Thistledown Vale", -400))
    end
    player:wait(10)
end

transcript:sum_up()
local failure = realm.db:value("SELECT error FROM hearsay_events WHERE state = 'failed'")
    or realm.db:value("SELECT error FROM hearsay_faults")
realm:stop()
stop_sidecar()
realm:close()
assert(not failure and not realm.log[1], failure or realm.log[1])
