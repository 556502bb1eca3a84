-- Prints the demo: headings, narration, and what the player sees.
local screen = {}

local WIDTH = 100
local MARGIN = (" "):rep(10)
local LABELS = { announce = "[Realm] ", notice = "[To you] ", say = "%s says: ", townsfolk = "%s says: ",
    whisper = "%s whispers: ", yell = "%s yells: ", party = "[Party] %s: ", guild = "[Guild] %s: ",
    general = "[General] %s: " }

-- Wraps at spaces. The first line starts with `first`, the others with `rest`.
local function paragraph(text, first, rest)
    local line, is_empty = first, true
    for word in text:gmatch("%S+") do
        if not is_empty and #line + 1 + #word > WIDTH then
            print(line)
            line, is_empty = rest, true
        end
        line, is_empty = line .. (is_empty and "" or " ") .. word, false
    end
    print((line:gsub(" +$", "")))
end

local function time_of(milliseconds)
    return os.date("!%H:%M:%S  ", math.floor(milliseconds / 1000))
end

local function money(copper)
    local coins = string.format("%dg %ds %dc", math.floor(copper / 10000), math.floor(copper / 100) % 100,
        copper % 100)
    return ((" " .. coins):gsub(" 0%a", ""):sub(2))
end

function screen.text(text)
    paragraph(text, "", "")
end

function screen.heading(title)
    print("\n== " .. title .. " " .. ("="):rep(WIDTH - #title - 4) .. "\n")
end

function screen.narration(at, text)
    paragraph(text, time_of(at), MARGIN)
end

function screen.line(line)
    if line.channel == "whisper to" then
        return -- what the player types is narrated
    end
    local label = (LABELS[line.channel] or ""):format(line.from and line.from.name)
    local shown = line.text:gsub("|c%x+|H.-|h(.-)|h|r", "%1") -- as a client shows a link
    paragraph(label .. shown, time_of(line.at) .. "> ", MARGIN .. "> ")
end

function screen.letter(at, letter)
    screen.narration(at, "You have new mail.")
    print(MARGIN .. "+" .. ("-"):rep(WIDTH - #MARGIN - 1))
    paragraph(letter.subject, MARGIN .. "| ", MARGIN .. "| ")
    for line in ("\n" .. letter.body .. "\n"):gmatch("(.-)\n") do
        paragraph(line, MARGIN .. "| ", MARGIN .. "| ")
    end
    if letter.copper > 0 then
        print(MARGIN .. "| Enclosed: " .. money(letter.copper))
    end
    print(MARGIN .. "+" .. ("-"):rep(WIDTH - #MARGIN - 1))
end

-- Something that an admin types, and its output.
function screen.terminal(typed, output)
    print("\n" .. typed .. "\n" .. output:gsub("\n$", ""))
end

return screen
