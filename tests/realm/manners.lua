-- What playerbots, as it ships, makes of the chat that reaches it. Only a bot with an AI reacts.
local World = require("realm.world")

local manners = {}

local FAR_ABOVE = 5 -- levels
local SAY_YARDS = 40
local SOONEST_REPLY_MS, LATEST_REPLY_MS = 5000, 15000

-- A line counts as an order by its first word alone. Each is what the bot then whispers, or false.
local ORDERS = { stay = "Staying", follow = "Following", who = "Human warrior, and proud of it",
    help = "Whisper any of these: (4,000 characters)", co = false, nc = false, reset = false, add = false }
local FOR_ANYONE = { who = true }
local GOODS = { "|H", "food", "potion", "head", "back", "rare", "party" } -- even inside a word

local function tell(realm, bot, listener, channel, text)
    realm.clients:relay({ listener }, channel, text, bot)
end

local function react(realm, bot, from, line)
    local first, rest = line:match("^(%S*) ?(.*)$")
    if first == "do" then
        return tell(realm, bot, from, "whisper", rest .. ": unknown action")
    elseif ORDERS[first] ~= nil then
        return ORDERS[first] and tell(realm, bot, from, "whisper", ORDERS[first])
    end
    for _, goods in ipairs(GOODS) do
        if line:find(goods, 1, true) then
            return tell(realm, bot, from, "trade", "opens a trade")
        end
    end
end

-- A whisper, or a line in its party. Rights are checked before the prefix, and only a whisper is refused
-- aloud.
function manners.hear(realm, bot, from, text, is_whisper)
    table.insert(realm.bot_orders, { bot = bot, text = text })
    local prefix = tostring(realm.config[realm.bot_keys .. "CommandPrefix"] or "")
    local line = text:sub(1, #prefix) == prefix and text:sub(#prefix + 1)
    local is_master = bot.group and bot.group == from.group or (from.gm_rank or 0) > 1
    if not bot.ai or from.is_bot then
        return from == bot and line and bot.ai and bot.ai:hear(line)
    elseif not is_master and bot.level - from.level > FAR_ABOVE then
        return is_whisper and realm:whisper(bot, from, "You are too low level")
    elseif line and not is_master and not FOR_ANYONE[line:match("^%S*")] then
        return is_whisper and realm:whisper(bot, from, "Invite me to your group first")
    elseif line then
        bot.ai:hear(line)
        react(realm, bot, from, line)
    end
end

-- A bot that hears a human's say, or is named in a bot's, gives a canned reply some seconds later. A real one
-- does so only now and then.
function manners.overhear(realm, speaker, text)
    for _, bot in ipairs(realm.world.playerbots) do
        if bot ~= speaker and bot.map == speaker.map and World.distance(bot, speaker) <= SAY_YARDS
            and (not speaker.is_bot or text:find(bot.name, 1, true)) then
            bot.replies_at = realm.clock.now + realm.random:between(SOONEST_REPLY_MS, LATEST_REPLY_MS)
        end
    end
end

function manners.play(realm)
    for _, bot in ipairs(realm.world.playerbots) do
        if bot.is_online and bot.map and realm.clock.now >= (bot.replies_at or math.huge) then
            bot.replies_at = nil
            realm:say(bot, "I don't understand")
        end
    end
end

return manners
