-- Tells a player's talk from an order for playerbots, and from an addon's report. In doubt a line is an
-- order, since only talk may be kept from playerbots. This file calls nothing in the engine, so the
-- sidecar runs it too.
local text = require("hearsay_text")
local vocabulary = require("hearsay_vocabulary")

local classify = {}

local LONGEST_LINE = text.LONGEST_CHAT_LINE -- it bounds the time that the patterns take
local LINK, NO_BREAK_SPACE = "[]", "\194\160"
local LEAST_RECORD_FIELDS = 4

local function phrases_in(list)
    local set = {}
    for phrase in (list or ""):gmatch("[^, ][^,]*") do
        set[phrase] = true
    end
    return set
end

local WHOLE_LINES, TRADING = phrases_in(vocabulary.WHOLE_LINES), phrases_in(vocabulary.TRADING)
local COURTESIES, IDIOMS = phrases_in(vocabulary.COURTESIES), phrases_in(vocabulary.IDIOMS)
local SUBJECTS, SMALL_WORDS = phrases_in(vocabulary.SUBJECTS), phrases_in(vocabulary.SMALL_WORDS)
local CLAUSE_WORDS, ADDONS = phrases_in(vocabulary.CLAUSE_WORDS), phrases_in(vocabulary.ADDONS)
local REQUESTS = phrases_in(vocabulary.REQUESTS)

---@type table<string, {takes: table<string, true>, tail: string?}> by name
local ORDERS = {}
for _, order in ipairs(vocabulary.ORDERS) do
    for name in pairs(phrases_in(order.names)) do
        ORDERS[name] = { takes = phrases_in(order.takes), tail = order.tail }
    end
end

local function trimmed(line)
    return (line:gsub("^ +", ""):gsub(" +$", ""))
end

-- The line as its readers see it, in lower case: a link is its [name].
local function as_seen(line)
    line = line:gsub("|c%x%x%x%x%x%x%x%x", ""):gsub("|H[^|]*|h", ""):gsub("|[hr]", "")
    return text.fold(trimmed(line:gsub(NO_BREAK_SPACE, " ")))
end

-- Each link is `[]`, and there is no apostrophe, leading raid mark or closing stop.
local function simplified(seen)
    return (seen:gsub("%b[]", LINK):gsub("'", ""):gsub("^{[%w ]+} *", ""):gsub("[.! ]+$", ""))
end

-- Reports

-- Plain searches, as a Lua pattern with many stars could hold up the world.
local function matches(pattern, seen)
    local at, is_open = 1, false
    for part, star in (pattern .. "\0"):gmatch("([^*]*)(%*?)") do
        local first, last = (seen .. "\0"):find(part, at, true)
        if not first or first > at and not is_open then
            return false
        elseif star == "" then
            return true
        end
        at, is_open = last + 1, true
    end
end

local function matches_any(patterns, seen, prepare)
    for _, pattern in ipairs(patterns) do
        if matches(prepare and prepare(pattern) or pattern, seen) then
            return true
        end
    end
    return false
end

local function is_signed_by_addon(line, seen)
    seen = seen:gsub("^{[%w ]+} *", "")
    local name = seen:match("^<(.-)>") or seen:match("^%[(.-)%]") or seen:match("^(.-) ?:")
    -- "<QuestAnnounce>" is an addon's tag, and "<Sigh>" is not.
    return ADDONS[name or ""] or ADDONS[seen:match("^(.-) %- ") or ""] or line:find("^<%u%l+%u%w*> ")
end

local function is_report(line, seen, plain)
    if line:find("\t", 1, true) then -- the chat box cannot type one
        return true
    elseif plain:find("%?$") then
        return false
    end
    for _, pattern in ipairs(vocabulary.REPORTS) do
        if plain:find(pattern) then
            return true
        end
    end
    local _, separators = seen:gsub("%f[:;~#=].%f[%w]", "")
    return separators + 1 >= LEAST_RECORD_FIELDS and not seen:find(" ", 1, true)
        or line:find("^%u[^:,.!?]*%l %u[^:,.!?]*: %d+/%d+$") -- "Tough Wolf Meat: 3/8"
        or is_signed_by_addon(line, seen) or matches_any(vocabulary.NOTES, seen)
end

-- Orders

local function words_of(plain)
    local words = {}
    for word in plain:gsub("%[%]", " %0 "):gmatch("[^ ]+") do
        words[#words + 1] = word
    end
    while #words > 1 and COURTESIES[words[#words]] do
        words[#words] = nil
    end
    return words
end

---The longest of `phrases` that the words start with at `first`.
---@return any value
---@return integer next_word
local function phrase_at(phrases, words, first)
    for last = math.min(#words, first + 3), first, -1 do
        local value = phrases[table.concat(words, " ", first, last):gsub("[,.!?]+$", "")]
        if value then
            return value, last + 1
        end
    end
    return nil, first
end

local function is_money(word)
    return word:find("^%d[%dgsc]*[gsc]$")
end

-- A link, a number, a position, a change of strategy, or a sign for "all" or "show".
local function is_machine_word(word)
    return word == LINK or word:find("^[*?,+%-]+$") or word:find("^,?[+~%-]%a") or is_money(word)
        or word:find("^%-?%d[%d.,;%-]*$")
end

-- Goods and a question mark alone ask about them.
local function is_wish_to_trade(words)
    local has_goods, is_wish = false, not (words[#words] or ""):find("^%?+$")
    for _, word in ipairs(words) do
        if not (is_machine_word(word) or TRADING[word]) then
            return false
        end
        has_goods = has_goods or word == LINK or is_money(word)
        is_wish = is_wish or TRADING[word]
    end
    return has_goods and is_wish
end

local function is_question(words, first)
    for index = first, #words do
        if words[index]:find("[^,?]%?") or words[index] == "?" and index > first + 1
            or words[index - 1] == LINK and words[index]:find("^%?") then
            return true
        end
    end
    return false
end

local function is_name(words, first)
    local has_link = false
    for index = first + 1, #words do
        if CLAUSE_WORDS[words[index]] then
            return false
        end
        has_link = has_link or words[index] == LINK
    end
    return has_link or not phrase_at(SMALL_WORDS, words, first)
end

local function are_arguments(order, words, first)
    if first > #words or words[first]:find("^,?[+~%-]%a") then
        return true
    elseif is_question(words, first) then
        return false
    elseif phrase_at(order.takes, words, first) then
        return true
    elseif phrase_at(SUBJECTS, words, first) or phrase_at(IDIOMS, words, 1) then
        return false
    elseif is_machine_word(words[first]) or order.tail == "talk" then
        return is_machine_word(words[first])
    end
    return order.tail == "ignored" or (order.tail == "name" or first == #words) and is_name(words, first)
end

-- Past "@tank", "@aura 123", '@aggroby "Some Name"' and "queue", which say who is to obey, and when.
local function without_filters(plain)
    local rest = plain:match('^@aggroby *"[^"]*" +(.*)') or plain:match("^@aggroby +[^ ]+ +(.*)")
        or plain:match("^@n?o?aura +%d+ +(.*)") or plain:match("^@[^ ]+ +(.*)") or plain:match("^queue +(.*)")
    return rest and without_filters(rest) or plain
end

local function is_order(plain, everyday)
    if plain:find("^%.%a") or plain:find("^#[wprag] ") then
        return true
    end
    -- The usual command prefixes, for a caller that does not know the realm's.
    local words = words_of(without_filters(plain):gsub("^[!#$@]", ""))
    local order, next_word = phrase_at(ORDERS, words, 1)
    order = order and everyday[words[1]] and { takes = order.takes, tail = "talk" } or order
    -- Playerbots does not know "ready?" or "attack, now".
    return order and not words[next_word - 1]:find("%p$") and are_arguments(order, words, next_word)
        or WHOLE_LINES[table.concat(words, " ")] or is_wish_to_trade(words)
end

-- Capitals show that "drop Back to Billy" names a quest, whatever its words are. Only a quest's title may
-- end in a question mark.
local function names_a_title(line, everyday)
    local name = line:match("^(%l+) %u.* %u[^ ]*$")
    return name ~= "do" and not everyday[name] and ORDERS[name] and ORDERS[name].tail == "name"
        and (name == "drop" or not line:find("%?$"))
end

-- One line may hold several orders. Playerbots ships with backslashes between them.
local function has_order(plain, separator, everyday)
    plain = separator ~= "" and plain:gsub(separator:gsub("%p", "%%%0"), "\\") or plain
    for part in plain:gmatch("[^\\]+") do
        if is_order(trimmed(part), everyday) then
            return true
        end
    end
    return false
end

---@param line string as it was typed
---@param own_patterns string[] the admin's lines that are not talk, with `*` for any text
---@param separator string|nil what playerbots takes between two orders, besides the usual
---@param also_words string|nil orders that are words of the realm's language too, between spaces
---@return "talk"|"order"|"report" kind a line that the admin has listed is a report
function classify.line(line, own_patterns, separator, also_words)
    line = line:sub(1, LONGEST_LINE)
    local seen = as_seen(line)
    local plain = simplified(seen)
    if matches_any(own_patterns, seen, as_seen) or is_report(line, seen, plain) then
        return "report"
    end
    local everyday = phrases_in((also_words or ""):gsub(" ", ","))
    local is_meant = names_a_title(line, everyday) or has_order(plain, separator or "", everyday)
    return is_meant and "order" or "talk"
end

---Whether an order is a plain request that playerbots will not act on. It knows its words only in lower case
---and without a stop. A single word is a request only where its spelling is all that is wrong.
---@param order string a line that is an order
---@param is_parsed boolean whether playerbots looks for an order in it at all
---@return boolean
function classify.is_lost_request(order, is_parsed)
    local words = words_of(simplified(as_seen(order:sub(1, LONGEST_LINE))))
    if not REQUESTS[words[1] or ""] then
        return false
    end
    return is_parsed and not REQUESTS[order:match("[^ ]+")] or not is_parsed and words[2] ~= nil
end

return classify
