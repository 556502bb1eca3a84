-- A JSON writer whose output is always valid, on every Lua version and in every locale.
local text = require("hearsay_text")

local json = {}

---Stands for null, which a table cannot hold as nil.
json.null = {}

---Stands for [], since an empty table is an object.
json.empty_array = {}

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\" }
for byte = 1, 31 do
    ESCAPES[string.char(byte)] = string.format("\\u%04x", byte)
end

local function encode_string(value)
    return '"' .. text.repair(value):gsub('[\1-\31"\\]', ESCAPES) .. '"'
end

local function encode_number(value)
    assert(value > -math.huge and value < math.huge, "JSON has only finite numbers")
    return (string.format(value % 1 == 0 and "%.0f" or "%.2f", value):gsub(",", "."))
end

local function encode_table(value)
    local parts = {}
    if value[1] ~= nil then
        for index, item in ipairs(value) do
            parts[index] = json.encode(item)
        end
        return "[" .. table.concat(parts, ",") .. "]"
    end
    for key, item in pairs(value) do
        parts[#parts + 1] = '"' .. key .. '":' .. json.encode(item)
    end
    table.sort(parts)
    return "{" .. table.concat(parts, ",") .. "}"
end

local ENCODERS = { string = encode_string, number = encode_number, table = encode_table, boolean = tostring }

---A table with an element 1 is an array; any other is an object, whose keys must be plain words.
---@param value table|string|number|boolean
---@return string
function json.encode(value)
    if rawequal(value, json.null) then
        return "null"
    elseif rawequal(value, json.empty_array) then
        return "[]"
    end
    return ENCODERS[type(value)](value)
end

return json
