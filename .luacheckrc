max_line_length = 110
exclude_files = { "build*/" }

-- Only what every Lua from 5.1 to 5.4 has.
std = "min"

-- The script may use the engine's calls that the simulated realm offers, and no others.
local engine_calls = { "jit" }
for line in io.lines("tests/realm/calls.txt") do
    engine_calls[#engine_calls + 1] = line:match("^(%w+)%(")
end
files["lua/"] = { read_globals = engine_calls }
files["lua/events/hearsay_event.lua"] = { globals = { "hearsay_event" } }

files["tests/"] = { std = "max" }
files["tests/real/"] = { read_globals = { "CreateLuaEvent", "GetCurrTime", "GetMapById", "GetPlayerByName",
    "GetPlayersInWorld", "PerformIngameSpawn", "RegisterPlayerEvent", "RegisterServerEvent", "hearsay_event" } }

-- The sidecar runs Lua 5.2.
files["handlers/lua/"] = { std = "lua52", max_line_length = 120, read_globals = { "hearsay" } }
files["handlers/lua/hearsay.d.lua"] = { globals = { "hearsay" }, unused_args = false }
