-- Mail, and the gold in it.
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local test, equal = suite.test, suite.equal

local NOT_IN_MAILBOX = "doubt: sent, but not in the mailbox: its reader deleted it, or it was lost"

-- Orders a mail, and runs until it is handed to the game. Its row and what follows are still queued.
local function until_sent(realm, human)
    local id = realm:order("mail", { to = human, copper = 500 })
    realm:run_until("the mail", function()
        return realm.clients.letters[1]
    end)
    return id
end

test("mail carries its gold and ends with a reference, also to someone offline", function()
    local realm, human, bot = fixture.inhabited_realm()
    realm:logout(human)
    local id = realm:order("mail", { from = bot, to = human, subject = "Pay|day", text = "One\n|Two",
        copper = 75 })
    equal(realm:outcome_of(id), "done: sent")
    local letters = realm.clients:mailbox(human)
    equal({ #letters, letters[1].subject, letters[1].copper, letters[1].sender },
        { 1, "Payday", 75, bot.guid })
    assert(letters[1].body:find("^One\nTwo\n\n%[ref " .. id .. "%-%d+%]$"), letters[1].body)
end)

test("mail is never from a human, and needs no subject", function()
    local realm, human = fixture.inhabited_realm()
    realm:order("mail", { from = realm:add_human("Cy"), to = human, text = ("ж"):rep(9000) })
    realm:finish_commands()
    local letter = realm.clients:mailbox(human)[1]
    equal({ letter.sender, letter.subject }, { 0, "A letter" })
    assert(letter.body:find("%]$") and #letter.body < 8000)
end)

test("a reference does not match a longer one", function()
    local realm, human = fixture.inhabited_realm()
    for _, id in ipairs({ 123, 112, 12 }) do
        realm.db:run("INSERT INTO hearsay_commands (id, kind, target_guid, text, created_at)"
            .. " VALUES (?, 'mail', ?, '', '2030-01-01')", id, human.guid)
        equal(realm:outcome_of(id), "done: sent")
    end
    equal(#realm.clients:mailbox(human), 3)
end)

test("mail that cannot be paid is dropped", function()
    local realm, human = fixture.inhabited_realm()
    local deleted = realm.world:add_character({ name = "" })
    for _, receiver in ipairs({ { guid = 4000000000 }, deleted, false }) do
        equal(realm:outcome_of(realm:order("mail", { to = receiver })),
            "dropped: the receiver does not exist")
    end
    equal(realm:outcome_of(realm:order("mail", { to = human, copper = 2147483647 })),
        "dropped: more money than a character can hold")
    equal(#realm.clients.letters, 0)

    realm.db:run("DELETE FROM characters") -- a new character is online before it is saved
    equal(realm:outcome_of(realm:order("mail", { to = human, copper = 2147483646 })), "done: sent")
end)

test("nothing is sent before the claim is read back, and a lost claim is made again", function()
    local realm, human = fixture.inhabited_realm()
    realm.game_database.lose = "^UPDATE"
    local id = realm:order("mail", { to = human })
    realm:run(12000)
    equal(#realm.clients.letters, 0)
    realm.game_database.lose = nil
    equal(realm:outcome_of(id), "done: sent")
end)

test("it is done only when the game's table has it", function()
    local realm, human = fixture.inhabited_realm()
    local id = until_sent(realm, human)
    realm.game_database.stalled = true
    realm:run(70000)
    equal(realm:module("hearsay_counters").doubted, 0)
    realm.game_database.stalled = false
    equal(realm:outcome_of(id), "done: sent")
    equal(#realm.clients.letters, 1)
end)

test("a failed read of the mailbox is not taken for an empty one", function()
    local realm, human = fixture.inhabited_realm()
    local id = until_sent(realm, human)
    realm.game_database:drain(1) -- the mail, but not the note behind it
    realm:crash()
    realm:start()
    realm:login(human)
    realm.game_database.time_out = "FROM mail"
    realm:run(5000)
    realm:order("announce", {})
    realm:run(300)
    equal({ #realm.clients.letters, #realm:heard(), realm:state_of(id) }, { 1, 1, "claimed" })
    realm.game_database.time_out = nil
    equal(realm:outcome_of(id), "done: sent")
    equal(#realm.clients.letters, 1)
end)

test("one slow mailbox holds back nobody else's mail", function()
    local realm, human = fixture.inhabited_realm()
    local other = realm.world:add_character({ name = "Bea", race = 1, class = 1, level = 9, is_bot = false })
    realm.game_database.time_out = "FROM mail WHERE receiver = " .. human.guid .. " "
    local stuck = realm:order("mail", { to = human, copper = 5 })
    local free = realm:order("mail", { to = other, copper = 7 })
    realm:run(5000)
    equal({ realm:state_of(free), realm:state_of(stuck) }, { "done", "claimed" })
    equal({ #realm.clients:mailbox(other), #realm.clients:mailbox(human) }, { 1, 0 })
    realm.game_database.time_out = nil
    equal({ realm:outcome_of(stuck), #realm.clients.letters }, { "done: sent", 2 })
end)

test("mail that its reader deletes before we look is not paid again", function()
    for _, then_reload in ipairs({ false, true }) do
        local realm, human = fixture.inhabited_realm()
        local id = until_sent(realm, human)
        realm.game_database:drain()
        realm.db:run("DELETE FROM mail")
        if then_reload then
            realm:reload()
        end
        equal(realm:outcome_of(id), NOT_IN_MAILBOX)
        equal(#realm.clients.letters, 1)
    end
end)

test("one boot never sends twice, whatever is lost", function()
    local realm, human = fixture.inhabited_realm()
    local id = until_sent(realm, human)
    realm.game_database.lose = "."
    realm:run(12000)
    realm.game_database.lose = nil
    equal(realm:outcome_of(id), NOT_IN_MAILBOX)
    equal(#realm.clients.letters, 1)
end)

test("an admin can send a mail in doubt again", function()
    local realm, human = fixture.inhabited_realm()
    realm.game_database.lose = "^INSERT INTO mail"
    local id = until_sent(realm, human)
    equal(realm:outcome_of(id), NOT_IN_MAILBOX)
    realm.game_database.lose = nil
    realm:run(1000)
    realm.db:run("UPDATE hearsay_commands SET state = 'pending', outcome = NULL")
    equal(realm:outcome_of(id), "done: sent")
    equal(#realm.clients:mailbox(human), 1)
end)

test("a paid mail that is set back to pending is not paid again", function()
    local realm, human = fixture.inhabited_realm()
    local id = until_sent(realm, human)
    realm:finish_commands()
    realm:reload()
    realm.db:run("UPDATE hearsay_commands SET state = 'pending', outcome = NULL, boot = NULL")
    equal(realm:outcome_of(id), "done: sent")
    equal(#realm.clients.letters, 1)
end)

test("with an unordered queue, an earlier boot's claim ends in doubt", function()
    local realm, human = fixture.inhabited_realm({ worker_threads = 2 })
    local id = until_sent(realm, human)
    realm:crash()
    realm:start()
    equal(realm:outcome_of(id), "doubt: claimed by an earlier load, and the write queue is not ordered")
    equal(realm:outcome_of(realm:order("mail", { to = human })), "done: sent")
    equal(#realm.clients.letters, 2)
end)

suite.test_once("a heap of mail that never shows up holds back neither speech nor new mail", function()
    local realm, human = fixture.inhabited_realm({ worker_threads = 2, queue_lag = 100 })
    realm.game_database.lose = "^INSERT INTO mail"
    realm:order_many(100, "mail", { to = human })
    realm:run(5000)
    equal(realm.db:number("SELECT COUNT(*) FROM hearsay_commands WHERE state = 'claimed'"), 100)
    realm.game_database.lose = nil
    realm:order("mail", { to = human, copper = 9 })
    realm:order("announce", {})
    realm:run(1000)
    equal({ #realm:heard(), realm.clients:mailbox(human)[1].copper }, { 1, 9 })
end)

test("mail is not sent to a later holder of its receiver's guid", function()
    local realm, human = fixture.inhabited_realm()
    local born = realm.db:number("SELECT UNIX_TIMESTAMP(creation_date) FROM characters WHERE guid = ?",
        human.guid)
    for age, outcome in ipairs({ "done: sent", "dropped: the receiver's guid has gone to another" }) do
        local id = realm:order("mail", { to = human, copper = 500 })
        realm.db:run("UPDATE hearsay_commands SET target_born = ? WHERE id = ?", born - 3599 - age, id)
        equal(realm:outcome_of(id), outcome)
    end
    equal(#realm.clients.letters, 1)
end)
