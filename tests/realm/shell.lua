-- Running other programs.
local shell = {}

function shell.quoted(word)
    return "'" .. word:gsub("'", "'\\''") .. "'"
end

-- What the command printed. Raises if it fails.
function shell.run(command)
    local pipe = assert(io.popen("(" .. command .. ') 2>&1; echo "exit $?"'))
    local output, status = pipe:read("*a"):match("^(.*)exit (%d+)\n$")
    pipe:close()
    if status ~= "0" then
        error(command .. "\nfailed: " .. tostring(output), 2)
    end
    return output
end

return shell
