-- Makes sense of a bot's rows in playerbots' table of saved strategies.
local store = {}

-- The strategies that would lead a bot away. Neither `loot` nor `gather`: a random bot with a leader refuses
-- any change that names them.
store.WILFUL = { "grind", "new rpg", "rpg", "move random", "travel", "explore", "follow", "stay", "guard",
    "runaway", "return", "bg", "lfg", "group", "duel", "start duel", "pvp", "passive" }

local LEAST_LOOKS, EMPTY_FOR_MS, BROKEN_FOR_MS = 5, 1000, 10000

---@class Doubt a run of equal readings that are not a whole save
---@field text string
---@field since number
---@field looks integer

---@param row string|nil as "+a,+b"
---@return table names both a list and a set
function store.names_in(row)
    local names = {}
    for name in (row or ""):gmatch("%+([^,]+)") do
        if name:find("^[%w _:'%-]+$") then
            names[#names + 1], names[name] = name, true
        end
    end
    return names
end

---@param row string|nil
---@return string[]
function store.wilful_in(row)
    local names, found = store.names_in(row), {}
    for _, name in ipairs(store.WILFUL) do
        found[#found + 1] = names[name] and name or nil
    end
    return found
end

---A save deletes the rows and inserts them one by one, with no transaction. So no rows, or only some, are
---believed only if they last. What a crash left half written comes back as `is_broken`, without its content.
---@param hold Hold
---@param seen Saved
---@param now number
---@return Saved|nil
function store.believed(hold, seen, now)
    if seen.co and seen.nc and not seen.is_mixed then
        hold.doubt = nil
        return seen
    end
    local text, is_empty = tostring(seen.co) .. "\n" .. tostring(seen.nc), not next(seen)
    local doubt = hold.doubt and hold.doubt.text == text and hold.doubt
        or { text = text, since = now, looks = 0 }
    hold.doubt, doubt.looks = doubt, doubt.looks + 1
    if doubt.looks >= LEAST_LOOKS and now - doubt.since >= (is_empty and EMPTY_FOR_MS or BROKEN_FOR_MS) then
        return { is_broken = not is_empty or nil }
    end
end

return store
