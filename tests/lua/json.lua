-- A strict JSON reader, for payloads and for the engine's description. It reads null as `false`.
local json = {}

local ESCAPES = { ['"'] = '"', ["\\"] = "\\", ["/"] = "/", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local WORDS = { ["true"] = true, ["false"] = false, null = false }

local function skip_space(text, at)
    return text:find("[^ \n\r\t]", at) or #text + 1
end

local function read_string(text, at)
    assert(text:sub(at, at) == '"', "a string was expected")
    local parts = {}
    at = at + 1
    while true do
        local plain, stop = text:match('^([^"\\\1-\31]*)(["\\])', at)
        table.insert(parts, (assert(plain, "a string is unclosed or holds a control character")))
        at = at + #plain + 1
        if stop == '"' then
            return table.concat(parts), at
        end
        local code = tonumber(text:match("^u(%x%x%x%x)", at) or "", 16)
        local escaped = code and (code < 128 and string.char(code) or "?") or ESCAPES[text:sub(at, at)]
        table.insert(parts, (assert(escaped, "an unknown escape")))
        at = at + (code and 5 or 1)
    end
end

local read_value

local function read_members(text, at, closer)
    local members = {}
    at = skip_space(text, at + 1)
    if text:sub(at, at) == closer then
        return members, at + 1
    end
    while true do
        local key = #members + 1
        if closer == "}" then
            key, at = read_string(text, skip_space(text, at))
            at = assert(text:match("^%s*:()", at), "a colon was expected")
        end
        members[key], at = read_value(text, at)
        local separator = text:sub(at, at)
        at = at + 1
        if separator == closer then
            return members, at
        end
        assert(separator == ",", "a comma was expected")
    end
end

function read_value(text, at)
    at = skip_space(text, at)
    local first = text:sub(at, at)
    local value
    if first == '"' then
        value, at = read_string(text, at)
    elseif first == "{" or first == "[" then
        value, at = read_members(text, at, first == "{" and "}" or "]")
    else
        local word = assert(text:match("^[%w.+-]+", at), "a value was expected")
        value, at = WORDS[word], at + #word
        if value == nil then
            value = assert(word:find("^%-?%d") and tonumber(word), "not a JSON value: " .. word)
        end
    end
    return value, skip_space(text, at)
end

function json.decode(text)
    local value, at = read_value(text, 1)
    assert(at > #text, "text follows the value")
    return value
end

return json
