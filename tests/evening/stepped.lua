-- The sidecar as $BUILD/bench-stepper, which keeps to the realm's clock.
local Sidecar = require("realm.sidecar")
local host = require("host")
local shell = require("realm.shell")

local STEP_MS = 2000

-- Returns a function that ends it. The HEARSAY_* variables of the caller's environment apply.
return function(realm, name)
    local times, answers = os.getenv("SCRATCH_DB") .. "/times", os.getenv("SCRATCH_DB") .. "/answers"
    shell.run("mkfifo " .. shell.quoted(times) .. " " .. shell.quoted(answers))
    local program = Sidecar.new(name).program:gsub("/hearsay' %-%-config /dev/null", "/bench-stepper'")
    local process = host.spawn(program .. "<" .. shell.quoted(times) .. " >" .. shell.quoted(answers))
    local requests, replies, stepped_at = assert(io.open(times, "w")), assert(io.open(answers)), 0
    table.insert(realm.each_tick, function()
        if realm.clock.now - stepped_at >= STEP_MS then
            stepped_at = realm.clock.now
            requests:write(("%.0f\n"):format(stepped_at))
            requests:flush()
            assert(replies:read("*l"), "the sidecar has ended")
        end
    end)
    return function()
        requests:close()
        replies:read("*a")
        host.stop(process)
    end
end
