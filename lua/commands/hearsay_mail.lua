-- Sends each mail exactly once, through a reload or a crash at any step, without waiting on a write.
--
--   1. Queue a claim with this boot's id.
--   2. When a read shows that claim, everything queued before it has landed or is lost for good.
--      So if the game's `mail` lacks the reference now, no earlier boot has sent it. Send it, and queue
--      a note behind it, which outlives a mail that its reader deletes.
--   3. When `mail` shows the reference, mark the command done.
--
-- Step 2 rests on an ordered queue. Without one, an earlier boot's claim ends in doubt.
local clock = require("hearsay_clock")
local counters = require("hearsay_counters")
local humans = require("hearsay_humans")
local log = require("hearsay_log")
local settings = require("hearsay_settings")
local sql = require("hearsay_sql")
local text = require("hearsay_text")

---@class Mail
---@field private boot Boot
---@field private marks Marks
---@field private claimed_at table<string, number> by id: when a claim was queued that has not been seen
---@field private sent table<string, {at: number, noted_at: number}> by reference: sent and unfinished
local Mail = {}
Mail.__index = Mail

local MOST_COPPER = 2147483646 -- what a character can hold
local LONGEST_BODY = 7000
local NOBODY, PLAIN_STATIONERY, NO_DELAY = 0, 41, 0
local REPEAT_AFTER_MS = 5000
local UNORDERED_PATIENCE_MS = 60000

---@param boot Boot
---@param marks Marks
---@return Mail
function Mail.new(boot, marks)
    return setmetatable({ boot = boot, marks = marks, claimed_at = {}, sent = {} }, Mail)
end

-- Ids start again if our tables are made anew; the time keeps the reference unique.
local function reference_of(command)
    return "[ref " .. command.id .. "-" .. command.created_at:gsub("%D", "") .. "]"
end

local function send(command, receiver)
    local sender_guid = tonumber(command.speaker_guid or 0)
    local sender = sender_guid ~= 0 and humans.find_player(sender_guid)
    local from = sender and humans.is_bot(sender) and sender_guid or NOBODY
    local subject = text.chat_line(command.subject or "")
    local body = text.for_client(command.text, LONGEST_BODY) .. "\n\n" .. reference_of(command)
    subject = subject ~= "" and subject or settings.words.letter
    SendMail(subject, body, receiver, from, PLAIN_STATIONERY, NO_DELAY, tonumber(command.copper))
    counters.mailed = counters.mailed + 1
    return true
end

---@private
function Mail:finish(command, state, outcome)
    self.claimed_at[command.id], self.sent[reference_of(command)] = nil, nil
    self.marks:finish(command.id, state, outcome)
end

---Queues claims, except those that were queued a moment ago.
---@private
function Mail:claim(commands, from_state)
    local now, ids = clock.steady(), {}
    for _, command in ipairs(commands) do
        if now - (self.claimed_at[command.id] or -math.huge) >= REPEAT_AFTER_MS then
            self.claimed_at[command.id] = now
            ids[#ids + 1] = command.id
        end
    end
    if #ids > 0 then
        sql.claim(ids, from_state, self.boot.id)
    end
end

---For a mail that was sent and is not in `mail`: it is still in the queue, or deleted, or lost.
---@private
function Mail:await_arrival(command, sent)
    local now = clock.steady()
    if command.outcome ~= sql.SENT then
        if now - sent.noted_at >= REPEAT_AFTER_MS then
            sent.noted_at = now
            sql.note_sent(command.id)
        end
    elseif self.boot.ordered or not sent or now - sent.at >= UNORDERED_PATIENCE_MS then
        self:finish(command, "doubt", "sent, but not in the mailbox: its reader deleted it, or it was lost")
    end
end

---Takes the next step with a mail that this boot has claimed.
---@private
---@return boolean|nil was_sent
function Mail:advance(command, may_send)
    self.claimed_at[command.id] = nil
    local receiver, reference = tonumber(command.target_guid or 0), reference_of(command)
    local mailbox = sql.mailbox(receiver, reference, command.id)
    if not mailbox then
        return
    elseif mailbox.has_mail then
        self:finish(command, "done", sql.SENT)
    elseif self.sent[reference] or command.outcome == sql.SENT then
        self:await_arrival(command, self.sent[reference])
    elseif not mailbox.has_receiver and not humans.find_player(receiver) then
        self:finish(command, "dropped", "the receiver does not exist")
    elseif mailbox.has_stranger then
        self:finish(command, "dropped", "the receiver's guid has gone to another")
    elseif tonumber(command.copper) > MOST_COPPER then
        self:finish(command, "dropped", "more money than a character can hold")
    elseif may_send then
        self.sent[reference] = { at = clock.steady(), noted_at = clock.steady() }
        if log.attempt("sending mail", send, command, receiver) then
            sql.note_sent(command.id)
        else
            self:finish(command, "doubt", "the engine raised an error while sending")
        end
        return true
    end
end

---World thread only, and only once the barrier has been read back.
---@param page integer how many new mails to claim
---@param allowance integer how many may be sent
function Mail:poll(page, allowance)
    local inherited, slow_reads = {}, counters.slow_reads
    for _, command in ipairs(sql.claimed_mail(self.marks:ids(), 2 * page)) do
        -- Each mailbox backs off by itself, and a poll waits for at most one of them.
        if counters.slow_reads > slow_reads then
            break
        elseif command.boot == self.boot.id then
            allowance = allowance - (self:advance(command, allowance > 0) and 1 or 0)
        elseif self.boot.ordered then
            inherited[#inherited + 1] = command
        else
            self:finish(command, "doubt", "claimed by an earlier load, and the write queue is not ordered")
        end
    end
    self:claim(inherited, "claimed")
    self:claim(sql.pending_mail(self.marks:ids(), page), "pending")
end

return Mail
