-- The realm's time, in milliseconds. It is virtual unless `real` is set; then advancing it sleeps.
local host = require("host")

local Clock = {}
Clock.__index = Clock

-- options: real; start, the time to begin at.
function Clock.new(options)
    local now = options.start or math.floor(host.now())
    return setmetatable({
        now = now, -- UTC, and the database's time
        real = options.real,
        shift = options.start and now - math.floor(host.now()) or 0,
        booted_at = now,
        wall_error = 0, -- how wrong the game machine's own clock is
        zone_offset = 0, -- seconds by which its local time is ahead of UTC
    }, Clock)
end

function Clock:read()
    if self.real then
        self.now = math.floor(host.now()) + self.shift
    end
    return self.now
end

function Clock:advance(milliseconds)
    if self.real then
        host.sleep(milliseconds)
        self:read()
    else
        self.now = self.now + milliseconds
    end
end

function Clock:uptime()
    return (self:read() - self.booted_at) % 4294967296
end

function Clock:wall_seconds()
    return math.floor((self:read() + self.wall_error) / 1000)
end

return Clock
