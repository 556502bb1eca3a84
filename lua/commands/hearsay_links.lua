-- Reads a command's column `links`, whose format is in pipeline/links.h, and builds the client's markup.
-- Malformed markup can crash a client, so only checked numbers and names without a `|` go into it.
local text = require("hearsay_text")

local links = {}

local MOST_LINKS = 32
local LONGEST_NAME = 255
local LONGEST_DELAY_MS = 10000
local HIGHEST_ENTRY, HIGHEST_LEVEL, FURTHEST_COORDINATE = 2147483647, 255, 100000
local ITEM_COLOURS = { [0] = "9d9d9d", "ffffff", "1eff00", "0070dd", "a335ee", "ff8000", "e6cc80", "e6cc80" }
local GREY, GREEN, YELLOW, ORANGE, RED = "808080", "40c040", "ffff00", "ff8040", "ff2020"

---@class Link
---@field words string its name as a line of chat would have it
---@field markup string

---@alias Pin {map: number, x: number, y: number, label: string}

local function within(digits, least, most)
    local number = tonumber(digits or "")
    return number and number >= least and number <= most and number or nil
end

-- The core's GetGrayLevel.
local function highest_grey_level(level)
    return level <= 5 and 0 or level <= 39 and level - 5 - math.floor(level / 10)
        or level <= 59 and level - 1 - math.floor(level / 5) or level - 9
end

-- A quest of level 0 or -1 has its reader's level.
local function quest_colour(level, reader_level)
    local above = reader_level and level > 0 and level - reader_level or 0
    return above >= 5 and RED or above >= 3 and ORANGE or above >= -2 and YELLOW
        or level > highest_grey_level(reader_level) and GREEN or GREY
end

-- The name keeps its spaces: if the reader posts the link again, a strict server compares it with its own.
local function new_link(colour, target, name)
    name = text.for_client(name, LONGEST_NAME)
    local words = text.chat_line(name)
    return words ~= "" and { words = words, markup = ("|cff%s|H%s|h[%s]|h|r"):format(colour, target, name) }
end

local function read_item(line)
    local entry, quality, name = line:match("^item (%d+) ([0-7]) (.+)$")
    entry = within(entry, 1, HIGHEST_ENTRY)
    return entry
        and new_link(ITEM_COLOURS[tonumber(quality)], ("item:%d:0:0:0:0:0:0:0:0"):format(entry), name)
end

local function read_quest(line, reader_level)
    local id, level, title = line:match("^quest (%d+) (%-?%d+) (.+)$")
    id, level = within(id, 1, HIGHEST_ENTRY), within(level, -1, HIGHEST_LEVEL)
    return id and level
        and new_link(quest_colour(level, reader_level), ("quest:%d:%d"):format(id, level), title)
end

local function read_pin(line)
    local map, x, y, label = line:match("^pin (%d+) (%-?[%d.]+) (%-?[%d.]+) (.+)$")
    local pin = { map = tonumber(map or ""), x = within(x, -FURTHEST_COORDINATE, FURTHEST_COORDINATE),
        y = within(y, -FURTHEST_COORDINATE, FURTHEST_COORDINATE), label = text.chat_line(label or "") }
    return pin.x and pin.y and pin.label ~= "" and pin
end

---Passes over a line that is malformed or repeated.
---@param column string|nil
---@param reader_level integer|nil what a quest's colour goes by
---@return Link[]
---@return Pin[]
function links.read(column, reader_level)
    local found, pins, is_seen = {}, {}, {}
    for line in (column or ""):gmatch("[^\n]+") do
        if not is_seen[line] then
            is_seen[line] = true
            local link = #found < MOST_LINKS and (read_item(line) or read_quest(line, reader_level))
            found[#found + 1], pins[#pins + 1] = link or nil, read_pin(line) or nil
        end
    end
    return found, pins
end

---@param column string|nil
---@return number|nil milliseconds to wait before the command is carried out
function links.delay(column)
    local digits = column and ("\n" .. column .. "\n"):match("\nafter (%d+)\n")
    return digits and math.min(tonumber(digits), LONGEST_DELAY_MS)
end

---@param column string|nil
---@return table<integer, true> guids of the humans who are not to get the line
function links.exceptions(column)
    local except = {}
    for line in (column or ""):gmatch("[^\n]+") do
        local guid = tonumber(line:match("^except (%d+)$") or "")
        if guid then
            except[guid] = true
        end
    end
    return except
end

return links
