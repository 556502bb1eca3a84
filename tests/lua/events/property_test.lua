-- Random names and chat, through the script, the database and the sidecar. SEED=n gives other ones.
local Clients = require("realm.clients")
local Random = require("realm.random")
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local equal = suite.equal

local SEED, ROUNDS = tonumber(os.getenv("SEED")) or 1, 120
local LONGEST_NAME, LONGEST_TEXT = 100, 1024

-- No tab: a line of chat with one is an addon's.
local VALID = { "a", "Z", " ", "0", "'", "''", '"', "`", "\\", "\\'", "\\u0000", "|", "|Hitem:1|h[x]|h", "%",
    "%s", "%1", "?", "_", "{name}", ");", "-- ", "/*", "\n", "\r", "\1", "\26", "\127", "é", "ж", "€",
    "好", "🐗", "\226\128\174", "\239\187\191", "\239\191\191", "\244\143\191\191" }
local INVALID = { "\0", "\128", "\191'", "\192\128", "\192\175", "\224\128", "\237\160\128", "\240\159",
    "\244\144\128\128", "\255" }

local function random_text(random, limit)
    local is_spoilt, pieces = random:chance(0.5), {}
    for index = 1, random:chance(0.15) and random:between(limit / 2, 2 * limit) or random:between(1, 12) do
        pieces[index] = random:pick(VALID)
        if is_spoilt and random:chance(0.3) then
            pieces[index] = random:chance(0.7) and random:pick(INVALID)
                or string.char(random:between(10, 255))
        end
    end
    return table.concat(pieces)
end

local function hex(bytes)
    return (bytes:gsub(".", function(byte)
        return string.format("%02X", byte:byte())
    end))
end

local function characters(valid)
    return select(2, valid:gsub("[^\128-\191]", ""))
end

local function is_valid(bytes)
    return Clients.is_utf8(bytes) and not bytes:find("\0", 1, true)
end

local function ascii_of(bytes)
    return (bytes:gsub("[^\1-\127]", ""))
end

-- As the database's own JSON reader has them.
local function stored(realm, kind, path)
    local texts = {}
    for index, row in ipairs(realm.db:run("SELECT HEX(JSON_UNQUOTE(JSON_EXTRACT(payload, ?)))"
        .. " FROM hearsay_events WHERE kind = ? ORDER BY id", path, kind)) do
        texts[index] = assert(row[1], "a payload is not JSON"):gsub("..", function(digits)
            return string.char(tonumber(digits, 16))
        end)
    end
    return texts
end

-- Valid text is whole up to the limit. Of other text, at least the ASCII is.
local function check(sent, arrived, limit)
    equal(#arrived, #sent, "rows")
    local seen = {}
    for index, text in ipairs(sent) do
        local got, context = arrived[index], "SEED=" .. SEED .. ", sent " .. hex(text)
        assert(is_valid(got) and characters(got) <= limit, context)
        local is_cut = characters(got) == limit
        local kept = is_valid(text) and tostring or ascii_of
        equal(hex(kept(got)), hex(kept(text):sub(1, is_cut and #kept(got) or -1)), context)
        seen[is_cut and "cut" or is_valid(text) and "valid" or "invalid"] = true
    end
    equal(seen, { cut = true, valid = true, invalid = true })
end

suite.test("random names and chat are never fatal, and valid text arrives unchanged", function()
    local realm, human = fixture.inhabited_realm({ name = "property" })
    local random, creatures, bots, lines, commands = Random.new(SEED), {}, {}, {}, {}
    local classify = realm:module("hearsay_classify")
    realm:control("script.typed_lines", 1000)
    for round = 1, ROUNDS do
        creatures[round], bots[round] = random_text(random, LONGEST_NAME), random_text(random, LONGEST_NAME)
        -- What follows a backslash may happen to be an order for playerbots, which makes no row.
        repeat
            lines[round] = "so" .. random_text(random, LONGEST_TEXT)
        until classify.line(lines[round], {}) == "talk"
        commands[round] = ".hs who " .. random_text(random, LONGEST_TEXT)
        local bot = realm:add_bot("Bot" .. round)
        bot.name = bots[round]
        realm:slay(bot, "Sootmane", { name = creatures[round] })
        realm:whisper(human, bot, lines[round])
        realm:say(human, commands[round])
        realm:logout(bot)
        realm:tick()
    end
    realm:settle()
    check(creatures, stored(realm, "kill", "$.victim.name"), LONGEST_NAME)
    check(bots, stored(realm, "kill", "$.killer.name"), LONGEST_NAME)
    check(bots, stored(realm, "chat", "$.to[0].name"), LONGEST_NAME)
    check(lines, stored(realm, "chat", "$.text"), LONGEST_TEXT)
    check(commands, stored(realm, "command", "$.text"), LONGEST_TEXT)

    -- And back: the realm's traps fail the test for a line that would harm a client.
    realm.sidecar:command("run --once")
    equal(realm.db:run("SELECT id, error FROM hearsay_events WHERE state <> 'done'"), {})
    local before = #realm.clients.lines
    realm:finish_commands()
    assert(#realm.clients.lines > before, "nothing was said in return")
end)
