-- Runs every *_test.lua of one folder and its subfolders in this host's Lua. Called by run.sh.
local fixture = require("lua.fixture")
local host = require("host")
local suite = require("lua.suite")

local version, wanted = ...
local tally = { passed = 0, failed = 0, skipped = 0 }

local function run(label, body)
    local succeeded, problem = xpcall(body, debug.traceback)
    local cleaned, mess = pcall(fixture.clean_up)
    if type(problem) == "table" and problem.skipped then
        print("SKIPPED " .. label .. ": " .. problem.skipped)
        return "skipped"
    elseif not succeeded or not cleaned then
        print("FAILED " .. label .. "\n    " .. tostring(succeeded and mess or problem):gsub("\n", "\n    "))
        return "failed"
    end
    return "passed"
end

for _, path in ipairs(host.glob((os.getenv("FOLDER") or "tests/lua") .. "/{,*/}*_test.lua")) do
    for _, test in ipairs(suite.load(path)) do
        local label = path:match("([^/]+)_test%.lua$") .. ": " .. test.name
        if label:find(wanted, 1, true) and (version == "5.2" or not test.once) then
            local result = run(label, test.body)
            tally[result] = tally[result] + 1
        end
    end
end

print(string.format("  on %s: %d passed, %d failed, %d skipped", version, tally.passed, tally.failed,
    tally.skipped))
return tally.failed == 0 and 0 or 1
