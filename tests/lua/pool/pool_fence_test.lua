-- The fencing rule on its own.
local fence = dofile("lua/pool/hearsay_fence.lua")
local suite = require("lua.suite")
local test, equal = suite.test, suite.equal

local function follow(state, epoch, changes)
    local lease = { match = 1, epoch = epoch, version = 10, server = "this", held = true }
    for key, value in pairs(changes or {}) do
        lease[key] = value
    end
    fence.follow(state, lease, "this")
    return state
end

local function admit(state, epoch, version, sequence)
    return fence.admit(state, { match = 1, epoch = epoch, version = version, sequence = sequence }, true)
end

test("a current order passes once, and only that raises the version", function()
    local state = follow(fence.new(), 5)
    equal({ admit(state, 5, 10, 3), admit(state, 5, 10, 3), admit(state, 5, 11, 2), admit(state, 5, 10, 4),
        admit(state, 4, 11, 4), admit(state, 6, 11, 4), admit(state, 5, 11, 4) },
        { "accepted", "duplicate", "duplicate", "stale_version", "stale_epoch", "stale_epoch", "accepted" })
    equal(state.version, 12)
end)

test("only a held lease for this load opens it", function()
    equal(admit(fence.new(), 0, 0, 1), "no_lease")
    equal(admit(follow(fence.new(), 5, { held = false }), 5, 10, 1), "no_lease")
    equal(admit(follow(fence.new(), 5, { server = "earlier" }), 5, 10, 1), "no_lease")
    equal(admit(follow(fence.new(), 5, { match = 2 }), 5, 10, 1), "stale_epoch")
end)

test("a new epoch starts the sequence again, and neither epoch nor version ever falls", function()
    local state = follow(fence.new(), 5)
    admit(state, 5, 10, 9)
    equal(admit(follow(state, 5), 5, 11, 9), "duplicate")
    equal(admit(follow(state, 6), 6, 11, 1), "accepted")
    equal(admit(follow(state, 5), 5, 12, 10), "no_lease")
    equal({ state.epoch, state.version }, { 6, 12 })
end)

test("without the check of versions, the sequence still holds", function()
    local state, order = follow(fence.new(), 5), { match = 1, epoch = 5, version = 0, sequence = 1 }
    equal({ fence.admit(state, order, false), fence.admit(state, order, false) }, { "accepted", "duplicate" })
end)
