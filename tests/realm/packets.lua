-- Packets as bytes: the engine's methods for them, and what a client makes of those that a script builds.
local Objects = require("realm.objects")

local packets = { calls = {} }

local MESSAGE, TEXT_EMOTE = 0x096, 0x105
local CHAT_CHANNEL = 17

-- By the id in EmotesText.dbc: its command, and its words with no target and with one.
packets.EMOTES = {
    [5] = { "applaud", "applauds", "applauds at %s" }, [17] = { "bow", "bows", "bows before %s" },
    [19] = { "bye", "waves goodbye", "waves goodbye to %s" }, [21] = { "cheer", "cheers", "cheers at %s" },
    [31] = { "cry", "cries", "cries to %s" }, [34] = { "dance", "dances", "dances with %s" },
    [55] = { "hello", "greets everyone", "greets %s" }, [56] = { "hug", "needs a hug", "hugs %s" },
    [60] = { "laugh", "laughs", "laughs at %s" }, [67] = { "nod", "nods", "nods at %s" },
    [77] = { "rude", "makes a rude gesture", "makes a rude gesture at %s" },
    [78] = { "salute", "salutes", "salutes %s" }, [83] = { "shrug", "shrugs", "shrugs at %s" },
    [97] = { "thank", "thanks everyone", "thanks %s" }, [101] = { "wave", "waves", "waves at %s" },
}

local function write(packet, number, size)
    for _ = 1, size do
        packet.written = packet.written + 1
        packet.bytes[packet.written] = math.floor(number % 256)
        number = math.floor(number / 256)
    end
end

local function write_text(packet, text)
    for index = 1, #text do
        write(packet, text:byte(index), 1)
    end
    write(packet, 0, 1)
end

local function read(realm, packet, size)
    local number = 0
    for place = 0, size - 1 do
        packet.read = packet.read + 1
        local byte = packet.bytes[packet.read] or realm.traps:spring("packet_overrun", packet.opcode)
        number = number + byte * 256 ^ place
    end
    return math.floor(number)
end

local function read_text(realm, packet)
    local text, byte = "", read(realm, packet, 1)
    while byte ~= 0 do
        text, byte = text .. string.char(byte), read(realm, packet, 1)
    end
    return text
end

-- Each value is a 32-bit word, a text, or a list of single bytes.
function packets.new(opcode, values)
    local packet = { class_name = "WorldPacket", opcode = opcode, bytes = {}, read = 0, written = 0 }
    for _, value in ipairs(values) do
        if type(value) == "string" then
            write_text(packet, value)
        elseif type(value) == "number" then
            write(packet, value, 4)
        end
        for _, byte in ipairs(type(value) == "table" and value or {}) do
            write(packet, byte, 1)
        end
    end
    return packet
end

for name, size in pairs({ UByte = 1, ULong = 4, GUID = 8 }) do
    packets.calls["WorldPacket:Write" .. name] = function(_, packet, number)
        write(packet, number, size)
    end
    packets.calls["WorldPacket:Read" .. name] = function(engine, packet)
        return read(engine.realm, packet, size)
    end
end

packets.calls["WorldPacket:GetSize"] = function(_, packet)
    return Objects.uint64(#packet.bytes)
end

packets.calls["WorldPacket:WriteString"] = function(_, packet, text)
    write_text(packet, text)
end

-- A line in a channel that the client does not know by that name shows under the name itself.
local function show_message(realm, reader, packet)
    assert(read(realm, packet, 1) == CHAT_CHANNEL and read(realm, packet, 4) == 0, "not a channel's line")
    local speaker = realm.world.characters[read(realm, packet, 8)]
    read(realm, packet, 4)
    local name = read_text(realm, packet)
    read(realm, packet, 8)
    local size, text = read(realm, packet, 4), read_text(realm, packet)
    assert(size == #text + 1 and read(realm, packet, 1) == 0, "the line's size or tag is wrong")
    realm.clients:show(reader, realm:channel_named(reader, name) or name, text, speaker)
end

local function show_emote(realm, reader, packet)
    local actor = realm.world.characters[read(realm, packet, 8)]
    local words = packets.EMOTES[read(realm, packet, 4)]
    read(realm, packet, 4)
    local size, target = read(realm, packet, 4), read_text(realm, packet)
    assert(size == #target, "the name's size is wrong")
    local deed = target == "" and words[2] or words[3]:format(target == reader.name and "you" or target)
    realm.clients:show(reader, "emote", actor.name .. " " .. deed .. ".", actor)
end

local SHOW = { [MESSAGE] = show_message, [TEXT_EMOTE] = show_emote }

packets.calls["Player:SendPacket"] = function(engine, reader, packet)
    local copy = packets.new(packet.opcode, { packet.bytes })
    assert(not reader.is_bot, "playerbots would read this packet")
    local show = assert(SHOW[copy.opcode], "no such packet is simulated")
    show(engine.realm, reader, copy)
    assert(copy.read == #copy.bytes, "the packet is too long")
end

return packets
