-- Prints all that the player reads, and counts it.
local language = require("evening.language")

local Transcript = {}
Transcript.__index = Transcript

local LABELS = { say = "%s says: ", yell = "%s yells: ", whisper = "%s whispers: ", townsfolk = "%s says: ",
    party = "[Party] %s: ", guild = "[Guild] %s: ", general = "[General] %s: " }
local AN_ANSWER_MS = 8000

function Transcript.new(realm, human)
    local self = setmetatable({ realm = realm, human = human, spans = {}, wordings = {}, repeats = {},
        read = {}, lines = 0 }, Transcript)
    function realm.clients.on_line(line)
        self:take(line)
    end
    function realm.clients.on_letter(letter)
        if letter.receiver == human.guid then
            table.insert(self.read, letter.subject .. " " .. letter.body)
            self:print("[Mail] " .. letter.subject
                .. (letter.sender == 0 and "" or "\n" .. letter.body:gsub("\n+", " ")))
        end
    end
    return self
end

function Transcript:print(text)
    print(os.date("!%H:%M:%S  ", math.floor(self.realm.clock.now / 1000)) .. text)
end

function Transcript:note(deed)
    self:print("    (" .. self.human.name .. " " .. deed .. ")")
end

-- Counts the lines and the time of `activity` under this name.
function Transcript:during(name, activity)
    self.spans[name] = self.spans[name] or { lines = 0, ms = 0 }
    local span, began_at, before = self.spans[name], self.realm.clock.now, self.lines
    activity()
    span.lines, span.ms = span.lines + self.lines - before, span.ms + self.realm.clock.now - began_at
end

-- Two lines have one wording if they differ only in links, numbers, and names after the first word.
local function wording_of(text, names)
    local bare = text:gsub("%b[]", "#"):gsub("%d+", "#"):gsub("%a+", function(word)
        return names[word] and "#"
    end)
    return (bare:gsub("([^.!?]) %u[%a'-]+", "%1 #"):gsub("#[# ]*#", "#"))
end

function Transcript:take(line)
    local text = line.text:gsub("|c%x+|H.-|h(.-)|h|r", "%1")
    local label = LABELS[line.channel] or line.channel == "whisper to" and "To %s: " or ""
    self:print(label:format(line.from and line.from.name) .. text)
    self.last_read = line.channel ~= "whisper to" and line or self.last_read
    -- An emote is worded by the client.
    if line.from ~= self.human and line.channel ~= "whisper to" and line.channel ~= "emote" then
        table.insert(self.read, text)
    end
    if line.from == self.human then
        self.typed_at, self.has_asked = line.at, text:find("?", 1, true) or text:find("^what")
    elseif LABELS[line.channel] then
        local is_reply = line.at - (self.typed_at or 0) < AN_ANSWER_MS
        self.lines = self.lines + (is_reply and 0 or 1)
        -- The same question may well get the same answer.
        if not (is_reply and self.has_asked) then
            local names = {}
            for _, character in ipairs(self.realm.world.characters) do
                names[character.name] = true
            end
            local wording = wording_of(text, names)
            table.insert(self.wordings[wording] and self.repeats or self.wordings, text)
            self.wordings[wording] = true
        end
    end
end

function Transcript:sum_up()
    print("\n== The week in figures ==\n")
    for _, name in ipairs({ "questing", "dungeon", "town" }) do
        local span = self.spans[name]
        if span then
            print(("Unasked lines an hour, %s: %.0f, over %.1f hours"):format(name,
                span.lines / span.ms * 3600000, span.ms / 3600000))
        end
    end
    print(("Repeated wordings: %d of %d lines"):format(#self.repeats, #self.repeats + #self.wordings))
    for _, text in ipairs(self.repeats) do
        print("    " .. text)
    end
    local told = self.realm.db:run("SELECT COALESCE(SUM(gossip = 'humans'), 0), COUNT(*) FROM hearsay_heard"
        .. " WHERE gossip <> 'none'")[1]
    print(("Gossip about the human, their companions or their enemies: %s of %s stories"):format(told[1],
        told[2]))
    local english = language.english_in(self.read)
    if english then
        print("English words with no capital, which should be of names: " .. table.concat(english, " "))
    end
end

return Transcript
