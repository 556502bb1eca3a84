-- Puts links in the place of their names, and breaks the result into lines that a client takes.
local text = require("hearsay_text")

local layout = {}

local LONGEST_LINE = text.LONGEST_CHAT_LINE
local MOST_LINKS_A_PARAGRAPH = 8
local SHORTEST_SENTENCES = 80 -- bytes; an earlier break would cost a line for a few words

---A stretch of plain words, or one link's markup.
---@alias Piece {words: string?, markup: string?}

-- Linking

-- Two-byte characters are letters, but for Latin-1's signs. Longer ones are signs, or of a script that has
-- no spaces between its words.
local function is_whole(words, first, last)
    local before, after = words:sub(math.max(1, first - 2), first - 1), words:sub(last + 1, last + 1)
    return not (before:find("[0-9A-Za-z]$") or before:find("^[\195-\223].$")
        or after:find("[0-9A-Za-z\195-\223]"))
end

local function find_whole(words, name)
    local first, last = words:find(name, 1, true)
    while first and not is_whole(words, first, last) do
        first, last = words:find(name, first + 1, true)
    end
    return first, last
end

-- Each link cuts one piece into three.
local function has_room(pieces)
    return (#pieces - 1) / 2 < MOST_LINKS_A_PARAGRAPH
end

local function replace_first(paragraphs, name, markup)
    for _, pieces in ipairs(paragraphs) do
        for index, piece in ipairs(has_room(pieces) and pieces or {}) do
            local first, last = find_whole(piece.words or "", name)
            if first then
                table.insert(pieces, index + 1, { markup = markup })
                table.insert(pieces, index + 2, { words = piece.words:sub(last + 1) })
                piece.words = piece.words:sub(1, first - 1)
                return true
            end
        end
    end
    return false
end

-- By insertion, since table.sort would shuffle links of one name.
local function longest_first(links)
    local sorted = {}
    for _, link in ipairs(links) do
        local at = #sorted + 1
        while at > 1 and #sorted[at - 1].words < #link.words do
            at = at - 1
        end
        table.insert(sorted, at, link)
    end
    return sorted
end

-- Breaking

-- The pieces as one text, and a copy of the same length in which every byte of a link is a `|`, and its
-- first a newline. Plain words hold neither.
local function joined(pieces)
    local whole, mask = {}, {}
    for index, piece in ipairs(pieces) do
        whole[index] = piece.words or piece.markup
        mask[index] = piece.words or "\n" .. ("|"):rep(#piece.markup - 1)
    end
    return table.concat(whole), table.concat(mask)
end

-- How many bytes go into the first line. With no space to break at, it ends between characters or links.
local function first_line_size(mask)
    local reach = mask:sub(1, LONGEST_LINE + 1)
    local sentences = reach:match('^.*[.!?]"?() ')
    local next_start = sentences and sentences > SHORTEST_SENTENCES and sentences or reach:match("^.+() ")
        or reach:match("^.+()[^|\128-\191]")
    return next_start - 1
end

local function add_lines(lines, pieces)
    local whole, mask = joined(pieces)
    while #whole > LONGEST_LINE do
        local size = first_line_size(mask)
        local rest = mask:find("[^ ]", size + 1)
        lines[#lines + 1] = whole:sub(1, size)
        whole, mask = whole:sub(rest), mask:sub(rest)
    end
    lines[#lines + 1] = whole
end

---Each link takes the place of its name once: where the name is in quotes, or else where it first stands.
---@param paragraphs string[] as text.chat_line gives them, none empty; each starts a line
---@param links Link[]
---@return string[] lines
function layout.lines(paragraphs, links)
    local in_pieces, lines = {}, {}
    for index, words in ipairs(paragraphs) do
        in_pieces[index] = { { words = words } }
    end
    for _, link in ipairs(longest_first(links)) do
        local fits = #link.markup <= LONGEST_LINE
        if fits and not replace_first(in_pieces, '"' .. link.words .. '"', link.markup) then
            replace_first(in_pieces, link.words, link.markup)
        end
    end
    for _, pieces in ipairs(in_pieces) do
        add_lines(lines, pieces)
    end
    return lines
end

return layout
