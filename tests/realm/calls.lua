-- calls.txt as a list of {name, class, method, is_of_bot_ai, parameters = {{type, optional}}}.
-- A global has no class.
local calls = {}

for line in io.lines("tests/realm/calls.txt") do
    local name, parameters = line:match("^([%w:]+)%((.*)%)$")
    if name then
        local class, method = name:match("^(%w+):"), name:match("%w+$")
        local call = { name = name, class = class, method = method, parameters = {},
            is_of_bot_ai = class == "PlayerbotAI" or method == "GetBotAI" }
        for type_name, mark in parameters:gmatch("(%w+)(%??)") do
            table.insert(call.parameters, { type = type_name, optional = mark == "?" })
        end
        table.insert(calls, call)
    else
        assert(line == "" or line:find("^#"), "calls.txt: cannot read " .. line)
    end
end

return calls
