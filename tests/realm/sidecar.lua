-- The real sidecar, $BUILD/hearsay, beside a simulated realm.
--
-- The sidecar's "now" is the database's real clock plus the control row `clock_shift_ms`. On a virtual clock
-- the realm sets that row at every step, and waits for the sidecar before it moves on.
local Database = require("realm.database")
local host = require("host")
local shell = require("realm.shell")

local Sidecar = {}
Sidecar.__index = Sidecar

-- How far the virtual clock may run ahead of the sidecar: a line must not expire on the way.
local STEP_MS, HURRIED_STEP_MS = 250, 10000

local PATIENCE_MS = 30000
local STALEST_HEARTBEAT_SECONDS = 7 -- it beats every 5

local USER, PASSWORD = "hearsay", "hunter2"
Sidecar.LOGIN = USER .. ";" .. PASSWORD

-- With an empty settings file, so that a real realm's hearsay.conf on this machine is never read.
local function program_for(name, login, settings)
    local words = { "exec env" }
    local function set(variable, value)
        table.insert(words, variable .. "=" .. shell.quoted(value))
    end
    set("AC_CHARACTER_DATABASE_INFO", ".;" .. Database.socket() .. ";" .. login .. ";" .. name .. "_chars")
    set("AC_WORLD_DATABASE_INFO", ".;" .. Database.socket() .. ";" .. login .. ";" .. name .. "_world")
    -- No port is opened unless `settings` asks for one: of two values, env keeps the later.
    set("HEARSAY_WEB_LISTEN", "")
    for key, value in pairs(settings or {}) do
        set("HEARSAY_" .. key:upper():gsub("%.", "_"), value)
    end
    table.insert(words, shell.quoted((os.getenv("BUILD") or "build") .. "/hearsay") .. " --config /dev/null ")
    return table.concat(words, " ")
end

local granted = {}

-- The sidecar connects as a user that has only what `hearsay init --print-grants` prints.
local function grant_least_privilege(name)
    if granted[name] then
        return
    end
    local as_root = program_for(name, "root;")
    local printed = shell.run(as_root .. "init --worldserver-conf /dev/null --print-grants")
    local server = Database.open()
    for line in printed:gsub("CHOOSE_A_PASSWORD", PASSWORD):gmatch("[^\n]+") do
        server:run(line)
    end
    server:close()
    granted[name] = true
end

-- For the databases NAME_chars and NAME_world. `settings` maps "section.key" to a value.
function Sidecar.new(name, settings)
    local log_path = os.getenv("SCRATCH_DB") .. "/" .. name .. "-sidecar.log"
    local sidecar = setmetatable({ name = name, log_path = log_path }, Sidecar)
    grant_least_privilege(name)
    sidecar:configure(settings)
    return sidecar
end

-- For later commands, and the next start.
function Sidecar:configure(settings)
    self.program = program_for(self.name, Sidecar.LOGIN, settings)
    self.program_of_admin = program_for(self.name, "root;", settings)
end

-- Another program than the built one, with settings of its own. Arguments are added to `program`.
function Sidecar.installed(program, log_path)
    return setmetatable({ program = program, log_path = log_path }, Sidecar)
end

-- Runs `hearsay ARGUMENTS` and returns what it printed. Raises if it fails.
function Sidecar:command(arguments)
    return shell.run(self.program .. arguments)
end

function Sidecar:log()
    local file = assert(io.open(self.log_path))
    local text = file:read("*a")
    file:close()
    return text
end

local function wait_for(self, what, query)
    local deadline = host.now() + PATIENCE_MS
    while self.realm.db:value(query) ~= "1" do
        if host.now() > deadline then
            error("the sidecar did not " .. what .. ". Its log:\n" .. self:log(), 0)
        end
        host.sleep(2)
    end
end

local function set_shift(realm)
    realm.db:run("REPLACE INTO hearsay_control (name, value) VALUES ('clock_shift_ms', ?)",
        realm.clock.now - math.floor(host.now()))
end

-- Tells the sidecar the time, and waits until it has handled every event and request. Unless `only_events`,
-- also waits for its heartbeat, which shows that its periodic jobs keep up; that can take a real second.
function Sidecar:catch_up(only_events)
    set_shift(self.realm)
    wait_for(self, "handle its events", "SELECT COUNT(*) = 0 FROM hearsay_events WHERE state = 'pending'")
    wait_for(self, "word its lines", "SELECT COUNT(*) = 0 FROM hearsay_requests WHERE state = 'pending'")
    if not only_events then
        wait_for(self, "beat", "SELECT updated_at > UTC_TIMESTAMP(3) - INTERVAL "
            .. STALEST_HEARTBEAT_SECONDS .. " SECOND FROM hearsay_control WHERE name = 'sidecar'")
    end
    self.caught_up_at = self.realm.clock.now
end

-- Starts `hearsay run`. Set `is_hurried` to let time pass quickly, at the price of late periodic jobs.
function Sidecar:start(realm)
    if not realm.clock.real and not self.realm then
        table.insert(realm.each_tick, function()
            local step = self.is_hurried and HURRIED_STEP_MS or STEP_MS
            if self.process and realm.clock.now - self.caught_up_at >= step then
                self:catch_up(self.is_hurried)
            end
        end)
    end
    self.realm, self.caught_up_at = realm, realm.clock:read()
    if not realm.clock.real then
        set_shift(realm)
    end
    realm.db:run("DELETE FROM hearsay_control WHERE name = 'sidecar'")
    self.process = host.spawn(self.program .. "run </dev/null >" .. shell.quoted(self.log_path) .. " 2>&1")
    wait_for(self, "start", "SELECT COUNT(*) FROM hearsay_control WHERE name = 'sidecar'")
end

-- Raises unless it ends in good order.
function Sidecar:stop()
    local status = self.process and host.stop(self.process) or 0
    self.process = nil
    if status ~= 0 then
        error("the sidecar ended with status " .. status .. ". Its log:\n" .. self:log(), 0)
    end
end

return Sidecar
