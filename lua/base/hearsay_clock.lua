-- Two clocks in milliseconds: a steady one for intervals, and UTC for stamping events.
local clock = {}

local WRAP = 4294967296 -- GetCurrTime() starts again from 0 every 49.7 days

local last_reading
local elapsed = 0
local utc_offset = 0

---Milliseconds since the first call. Never goes back.
---@return number
function clock.steady()
    local reading = GetCurrTime()
    elapsed = elapsed + (reading - (last_reading or reading)) % WRAP
    last_reading = reading
    return elapsed
end

---Milliseconds since 1970. os.time() has only seconds, so this is the steady clock plus an offset,
---moved whenever the sum leaves the current second. Frequent calls find where a second begins.
---@return number
function clock.utc()
    local steady = clock.steady()
    local second = os.time() * 1000
    local into_second = steady + utc_offset - second
    if into_second < 0 or into_second >= 2000 then
        into_second = 0
    elseif into_second >= 1000 then
        into_second = 999
    end
    utc_offset = second + into_second - steady
    return second + into_second
end

return clock
