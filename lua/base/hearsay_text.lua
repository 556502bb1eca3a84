-- Text that is safe for the database and for the game's client.
local text = {}

local REPLACEMENT = "\239\191\189"
local LONGEST_CHAT_LINE = 255

text.LONGEST_CHAT_LINE = LONGEST_CHAT_LINE

-- Well-formed multi-byte sequences: no overlong forms, no surrogates, nothing above U+10FFFF.
local SEQUENCES = {
    "^[\194-\223][\128-\191]",
    "^\224[\160-\191][\128-\191]",
    "^[\225-\236\238\239][\128-\191][\128-\191]",
    "^\237[\128-\159][\128-\191]",
    "^\240[\144-\191][\128-\191][\128-\191]",
    "^[\241-\243][\128-\191][\128-\191][\128-\191]",
    "^\244[\128-\143][\128-\191][\128-\191]",
}

-- `run` is a NUL or one byte above 127, and the continuation bytes after it.
local function repair_run(run)
    for _, pattern in ipairs(SEQUENCES) do
        local sequence = run:match(pattern)
        if sequence then
            return sequence .. REPLACEMENT:rep(#run - #sequence)
        end
    end
    return REPLACEMENT:rep(#run)
end

---Replaces each NUL, and each byte that is not part of valid UTF-8.
---@param bytes string
---@return string
function text.repair(bytes)
    return (bytes:gsub("[^\1-\127][\128-\191]*", repair_run))
end

---At most `size` bytes of valid UTF-8, cut between characters.
---@param valid string
---@param size integer
---@return string
function text.cut(valid, size)
    while size > 0 and valid:find("^[\128-\191]", size + 1) do
        size = size - 1
    end
    return valid:sub(1, size)
end

---At most `count` characters of valid UTF-8.
---@param valid string
---@param count integer
---@return string
function text.first_characters(valid, count)
    if #valid > count then
        for start in valid:gmatch("()[^\128-\191]") do
            if count == 0 then
                return valid:sub(1, start - 1)
            end
            count = count - 1
        end
    end
    return valid
end

-- Capitals and their small letters: ASCII, Latin-1 and Russian. string.lower() goes by the locale.
local SMALL = { ["\208\129"] = "\209\145" }
for offset = 0, 25 do
    SMALL[string.char(65 + offset)] = string.char(97 + offset)
end
for offset = 0, 30 do
    SMALL[string.char(195, 128 + offset)] = string.char(195, 160 + offset)
end
for offset = 0, 15 do
    SMALL[string.char(208, 144 + offset)] = string.char(208, 176 + offset)
    SMALL[string.char(208, 160 + offset)] = string.char(209, 128 + offset)
end

---For comparing names in any letter case.
---@param bytes string
---@return string
function text.fold(bytes)
    return (bytes:gsub("[A-Z]", SMALL):gsub("[\195\208][\128-\191]", SMALL))
end

---Text for a client, line breaks kept. `|` starts an escape there, and a malformed one crashes it.
---@param bytes string
---@param size integer the most bytes to keep
---@return string
function text.for_client(bytes, size)
    local plain = bytes:gsub("[|\r]", ""):gsub("[\1-\9\11-\31\127]", " ")
    return text.cut(text.repair(plain), size)
end

---Whether the server would take this from a client. Another script can put anything in a human's mouth.
---@param bytes string
---@return boolean
function text.could_be_typed(bytes)
    return #bytes <= LONGEST_CHAT_LINE and text.repair(bytes) == bytes
end

---One line of chat, within the limits that the server puts on what a player types. May be empty.
---@param bytes string
---@param size integer|nil the most bytes to keep, for a caller that breaks the line itself
---@return string
function text.chat_line(bytes, size)
    local line = text.for_client(bytes, #bytes * #REPLACEMENT):gsub("[\n ]+", " "):gsub("^ ", "")
    return (text.cut(line, size or LONGEST_CHAT_LINE):gsub(" $", ""))
end

return text
