-- What reaches the players: the lines on their screens and the mail in their boxes.
local Database = require("realm.database")

local Clients = {}
Clients.__index = Clients

local MAIL_LIFETIME_SECONDS = 30 * 86400
local INSERT_MAIL = "INSERT INTO mail (id, sender, receiver, subject, body, money, deliver_time, expire_time)"
    .. " VALUES (?, ?, ?, ?, ?, ?, ?, ?)"

function Clients.new(realm)
    return setmetatable({
        realm = realm,
        lines = {}, -- {to, channel, text, from, at}, for every line that a human saw
        pins = {}, -- {to, x, y, icon, flags, importance, label}, for every pin sent, even to a bot
        letters = {}, -- every mail handed to the game, even if a crash then lost it
        typed = nil, -- the line whose hook is running: the game has screened it, so a script may send it on
        on_line = nil, -- a function to tell of each line
        on_letter = nil,
    }, Clients)
end

-- Decodes the text, so that it shares no mistake with the script's patterns.
function Clients.is_utf8(text)
    local at = 1
    while at <= #text do
        local first = text:byte(at)
        local extra = first < 0x80 and 0 or first < 0xC0 and -1 or first < 0xE0 and 1
            or first < 0xF0 and 2 or 3
        local code = extra == 0 and first or first % 2 ^ (6 - extra)
        for offset = 1, extra do
            local byte = text:byte(at + offset) or 0
            code = (byte >= 0x80 and byte < 0xC0) and code * 64 + byte % 64 or -math.huge
        end
        if extra < 0 or first > 0xF7 or code < ({ 0, 0x80, 0x800, 0x10000 })[extra + 1] or code > 0x10FFFF
            or code >= 0xD800 and code <= 0xDFFF then
            return false
        end
        at = at + extra + 1
    end
    return true
end

-- The two forms that the core accepts from a client.
local function without_links(text)
    local function link(target)
        return "|cff" .. ("[0-9a-f]"):rep(6) .. "|H" .. target .. "|h%[[^|]+%]|h|r"
    end
    return (text:gsub(link("item:%d+" .. (":%d+"):rep(8)), " "):gsub(link("quest:%d+:%-?%d+"), " "))
end

local function inspect(self, text, is_chat)
    if (is_chat and without_links(text) or text):find("|", 1, true) then
        self.realm.traps:spring("pipe_in_text", text)
    elseif not Clients.is_utf8(text) or is_chat and (#text > 255 or text:find("[\r\n]")) then
        self.realm.traps:spring("bad_text", text)
    end
end

-- A line that is not a script's. The game has screened it, so it may hold links.
function Clients:relay(listeners, channel, text, speaker)
    for _, listener in ipairs(listeners) do
        if not listener.is_bot then
            local now = self.realm.clock:read()
            local line = { to = listener, channel = channel, text = text, from = speaker, at = now }
            table.insert(self.lines, line)
            if self.on_line then
                self.on_line(line)
            end
        end
    end
end

function Clients:show(listener, channel, text, speaker)
    self:show_to_all({ listener }, channel, text, speaker)
end

function Clients:show_to_all(listeners, channel, text, speaker)
    if text ~= self.typed then
        inspect(self, text, true)
    end
    self:relay(listeners, channel, text, speaker)
end

function Clients:pin(pin)
    inspect(self, pin.label, false)
    table.insert(self.pins, pin)
end

function Clients:announce(text)
    self:show_to_all(self.realm.world:humans(), "announce", text)
end

-- Like the game, this checks no receiver, takes the id from a counter in memory and queues the write.
function Clients:post(letter)
    inspect(self, letter.subject, false)
    inspect(self, letter.body, false)
    local realm = self.realm
    self.last_mail_id = (self.last_mail_id or realm.db:number("SELECT COALESCE(MAX(id), 0) FROM mail")) + 1
    local now = realm.clock:wall_seconds()
    realm.game_database:enqueue(Database.format(INSERT_MAIL, self.last_mail_id, letter.sender,
        letter.receiver, letter.subject, letter.body, letter.copper, now, now + MAIL_LIFETIME_SECONDS))
    table.insert(self.letters, letter)
    if self.on_letter then
        self.on_letter(letter)
    end
end

-- The mail that has reached the table, oldest first.
function Clients:mailbox(character)
    local letters = {}
    local rows = self.realm.db:run("SELECT subject, body, money, sender FROM mail"
        .. " WHERE receiver = ? ORDER BY id", character.guid)
    for index, row in ipairs(rows) do
        letters[index] = { subject = row[1], body = row[2], copper = tonumber(row[3]),
            sender = tonumber(row[4]) }
    end
    return letters
end

return Clients
