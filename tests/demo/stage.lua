-- The demo's realm, cast and sidecar, and everything that a scene can do with them.
local Crowd = require("realm.crowd")
local Database = require("realm.database")
local Realm = require("realm")
local Sidecar = require("realm.sidecar")
local atlas = require("realm.atlas")
local host = require("host")
local land = require("demo.land")
local screen = require("demo.screen")
local shell = require("realm.shell")

local Stage = { NAME = "demo", BOTS = 650, TALLOWMERE = "map 0, x 1000..1200, y 400..600" }
Stage.__index = Stage

local HUMAN = { name = "Wren", race = 3, class = 3, level = 34, gender = 1, is_bot = false }
local CAST = {
    { name = "Borin", race = 3, class = 1, level = 35 },
    { name = "Maribel", race = 1, class = 5, level = 33, gender = 1 },
    { name = "Fizzwick", race = 7, class = 8, level = 34 },
    { name = "Oakhart", race = 4, class = 11, level = 34 },
    { name = "Skarn", race = 2, class = 4, level = 39 },
}

local SAVE_INTERVAL_MS = 15 * 60000
local REAL_MS_A_TICK = 5

-- The crowd leaves these to the scenes.
local RESERVED_CREATURES = { ["Old Gristlejaw"] = true }

-- Starts the realm and the sidecar on the existing databases. `options` are the realm's.
-- stage.human is not logged in yet; stage.cast holds the named bots.
function Stage.new(options, settings)
    options.name = Stage.NAME
    local realm = Realm.new(options)
    local sidecar = Sidecar.new(Stage.NAME, settings)
    local stage = setmetatable({ realm = realm, sidecar = sidecar, cast = {} }, Stage)
    stage.settings = settings or {}
    sidecar:start(realm)
    sidecar.is_hurried = true
    realm:start()

    stage.human = realm.world:add_character(HUMAN)
    for _, fields in ipairs(CAST) do
        fields.at = atlas.spot("Thistledown Vale", -400)
        stage.cast[fields.name] = realm:login(realm.world:add_character(fields))
    end
    Crowd.new(realm, Stage.BOTS - #CAST, RESERVED_CREATURES)
    local next_save = 0
    table.insert(realm.each_tick, function()
        if realm.clock.now >= next_save then
            next_save = realm.clock.now + SAVE_INTERVAL_MS
            realm.world:save_characters()
        end
    end)

    realm.clients.on_line = screen.line
    function realm.clients.on_letter(letter)
        if letter.receiver == stage.human.guid then
            screen.letter(realm.clock.now, letter)
        end
    end
    return stage
end

-- The same realm after its evening, on the real clock, with the pool on and the human logged in.
function Stage.resume(settings)
    local database = Database.open(Stage.NAME .. "_chars")
    database:run("DELETE FROM hearsay_control WHERE name = 'clock_shift_ms'")
    database:close()
    database = Database.open(Stage.NAME .. "_world")
    land.stock(database)
    database:close()

    settings["realm.data_dir"] = land.write_files()
    settings["cities.Tallowmere"] = Stage.TALLOWMERE
    settings["pool.enabled"], settings["pool.socket"] = "on", os.getenv("SCRATCH_DB") .. "/pool.sock"
    local stage = Stage.new({ real = true }, settings)
    local realm = stage.realm
    -- Those whom the scenes added keep their guids, or hearsay would take them for deleted.
    local added = realm.db:run("SELECT name, race, class FROM characters WHERE guid > ? ORDER BY guid",
        #realm.world.characters)
    for _, row in ipairs(added) do
        realm:add_bot(row[1], { race = tonumber(row[2]), class = tonumber(row[3]),
            at = atlas.spot("Thistledown Vale", -400) })
    end
    realm:login(stage.human)
    return stage
end

function Stage:narrate(text)
    screen.narration(self.realm.clock.now, text)
end

function Stage:wait(seconds)
    self.realm:run(seconds * 1000)
end

-- The human goes to a zone of realm/atlas.lua, with their party if they have one.
function Stage:travel(zone, north)
    for index, member in ipairs(self.human.group and self.human.group.members or { self.human }) do
        self.realm:resurrect(member)
        self.realm:move(member, atlas.spot(zone, north), 3 * (index - 1))
    end
end

-- The realm's clock waits meanwhile for the sidecar's periodic jobs. Hurried, it can pass a minute while the
-- sidecar is busy for a second, and a story takes that for a sidecar that is gone.
function Stage:unhurried(play)
    local was_hurried = self.sidecar.is_hurried
    self.sidecar.is_hurried = false
    local result = play()
    self.sidecar.is_hurried = was_hurried
    return result
end

local function expect(stage, what, arrivals, field, words)
    local seen = #arrivals
    return stage:unhurried(function()
        return stage.realm:run_until(what .. ' with "' .. words .. '"', function()
            while seen < #arrivals do
                seen = seen + 1
                if arrivals[seen][field]:find(words, 1, true) then
                    return arrivals[seen]
                end
            end
        end)
    end)
end

-- Time passes until the human sees a new line that holds `words`. The demo fails if they never do.
function Stage:expect_line(words)
    return expect(self, "a line", self.realm.clients.lines, "text", words)
end

-- For what the sidecar's threads do by the real clock: the realm's is held back meanwhile.
function Stage:slowly(play)
    table.insert(self.realm.each_tick, function()
        host.sleep(REAL_MS_A_TICK)
    end)
    local result = self:unhurried(play)
    table.remove(self.realm.each_tick)
    return result
end

-- As expect_line, for a bot's next line in that channel.
function Stage:expect_speech(channel)
    return self:slowly(function()
        return expect(self, "speech", self.realm.clients.lines, "channel", channel)
    end)
end

-- What the human reads meanwhile is not shown.
function Stage:offstage(play)
    self.realm.clients.on_line = nil
    play()
    self.sidecar:catch_up()
    self:wait(2)
    self.realm.clients.on_line = screen.line
end

function Stage:restart_sidecar(changes)
    for key, value in pairs(changes) do
        self.settings[key] = value
    end
    self.sidecar:stop()
    self.sidecar:configure(self.settings)
    self.sidecar:start(self.realm)
end

function Stage:expect_mail(words)
    return expect(self, "a mail", self.realm.clients.letters, "body", words)
end

-- Shows a command of the sidecar's, and returns its output.
function Stage:hearsay(arguments)
    self.sidecar:catch_up()
    local output = self.sidecar:command(arguments)
    screen.terminal("$ hearsay " .. arguments, output)
    return output
end

-- Runs a statement on the characters database, or on the world's if `database` is "world".
-- Returns what the client printed.
function Stage:query(statement, database)
    self.sidecar:catch_up()
    local name = Stage.NAME .. "_" .. (database or "chars")
    local client = 'tools/scratch-db.sh sql "$SCRATCH_DB" --table ' .. name
    return shell.run(client .. " -e " .. shell.quoted(statement))
end

-- The same, on the screen.
function Stage:sql(statement, database)
    screen.terminal("mysql> " .. statement .. ";", self:query(statement, database))
end

function Stage:close()
    self.realm:stop()
    self.sidecar:catch_up()
    self.sidecar:stop()
    self.realm:close()
    assert(not self.realm.log[1], "the script complained: " .. tostring(self.realm.log[1]))
end

return Stage
