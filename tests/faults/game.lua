-- The game's side of the fault test: the real script in the simulated realm, on a virtual clock.
-- Usage: game.lua NAME SEED START_MS. It reads one order a line, and answers each with one line.
local Deeds = require("faults.deeds")
local Raids = require("faults.raids")
local Realm = require("realm")
local Sidecar = require("realm.sidecar")
local host = require("host")
local reconnecting = require("faults.reconnecting")
local shell = require("realm.shell")

local name, seed, start = ...

local refused_mail = {} -- the game's own INSERTs into `mail` that the database refused
reconnecting.install(function(statement)
    if statement:find("^INSERT INTO mail") then
        table.insert(refused_mail, statement)
    end
end)

Realm.create_databases(name)
shell.run(Sidecar.new(name).program_of_admin .. "migrate")
local realm = Realm.new({ name = name, seed = tonumber(seed), start = tonumber(start), queue_lag = 700 })

-- A full disk may refuse this. The sidecar's clock then only falls behind.
local function tell_the_time()
    realm.db:try(string.format("INSERT INTO hearsay_control (name, value) VALUES ('clock_shift_ms', %.0f)"
        .. " ON DUPLICATE KEY UPDATE value = VALUES(value)", realm.clock.now - host.now()))
end

tell_the_time()
realm:start()
local deeds, raids = Deeds.new(realm), Raids.new(realm)

---@type table<string, fun(milliseconds: number?, count: number?): string?>
local orders = {}
local is_stopped = false

function orders.tick(milliseconds, count)
    if is_stopped then
        return
    end
    for _ = 1, count do
        deeds:do_one()
    end
    raids:play()
    realm.tick_ms = milliseconds
    realm:tick()
    realm.clients.lines = {}
    tell_the_time()
end

function orders.chat()
    deeds:chat()
end

-- No more raids are asked for.
function orders.leftovers()
    raids.is_over = true
    return tostring(raids:leftovers())
end

-- Whether a raider has ever been there twice.
function orders.doubled()
    return raids.has_doubled and "yes" or "no"
end

function orders.reload()
    realm:reload()
end

function orders.stop()
    realm:stop()
    is_stopped = true
end

function orders.start()
    is_stopped = false
    realm:start()
    for _, character in ipairs(realm.world.characters) do
        realm:login(character)
    end
end

function orders.crash()
    realm:crash()
    orders.start()
end

-- The ids of the commands whose mail was refused.
function orders.refused_mail()
    local ids = {}
    for index, statement in ipairs(refused_mail) do
        local text = statement:gsub("x'(%x*)'", function(digits)
            return (digits:gsub("..", function(byte)
                return string.char(tonumber(byte, 16))
            end))
        end)
        ids[index] = text:match("%[ref (%d+)%-")
    end
    return table.concat(ids, " ")
end

print(Sidecar.LOGIN)
for line in io.lines() do
    local verb, first, second = line:match("^(%S+) ?(%d*) ?(%d*)$")
    print(orders[verb](tonumber(first), tonumber(second)) or "")
end
return 0
