-- How a test is declared, and what it can assert.
local suite = {}

local declared

-- The tests that a file declares.
function suite.load(path)
    declared = {}
    dofile(path)
    return declared
end

-- A test for every Lua version.
function suite.test(name, body)
    table.insert(declared, { name = name, body = body })
end

-- A test that is long, or that no Lua version could change. It runs on 5.2, the engine's default.
function suite.test_once(name, body)
    table.insert(declared, { name = name, body = body, once = true })
end

function suite.skip(reason)
    error({ skipped = reason })
end

---Skips the test if that handler's folder has been deleted.
function suite.needs_handler(name)
    local readme = io.open("handlers/" .. name .. "/README.md") or suite.skip("it needs the handler " .. name)
    readme:close()
end

local function show(value)
    if type(value) == "number" then
        return string.format("%.15g", value)
    elseif type(value) ~= "table" then
        return type(value) == "string" and string.format("%q", value) or tostring(value)
    end
    local parts = {}
    for key, item in pairs(value) do
        table.insert(parts, show(key) .. "=" .. show(item))
    end
    table.sort(parts)
    return "{" .. table.concat(parts, ", ") .. "}"
end

-- Tables are compared by content.
function suite.equal(actual, expected, context)
    if show(actual) ~= show(expected) then
        local prefix = context and context .. ": " or ""
        error(prefix .. "expected " .. show(expected) .. ", got " .. show(actual), 2)
    end
end

function suite.contains(text, part)
    if not tostring(text):find(part, 1, true) then
        error("expected " .. show(part) .. " in " .. show(text), 2)
    end
end

function suite.within(actual, least, most)
    if actual < least or actual > most then
        error("expected " .. show(least) .. " to " .. show(most) .. ", got " .. show(actual), 2)
    end
end

return suite
