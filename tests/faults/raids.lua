-- A GM who stands in Tallowmere and starts one raid after another. She fights some, and lets the town fall to
-- the others.
---@class Raids
local Raids = {}
Raids.__index = Raids

local SQUARE = { map = 0, instance = 0, x = 1100, y = 590 }
local MOST_RAIDERS = 6 -- of tests/faults/raids/tallowmere.json
local ASK_MS, BLOW_MS, MOOD_MS = 15000, 2000, 45000

---@param realm table a started realm
---@return Raids
function Raids.new(realm)
    realm.db:run("INSERT INTO hearsay_events (kind, payload) VALUES ('city', '{\"name\": \"Tallowmere\"}')")
    return setmetatable({ realm = realm, townsfolk = realm:add_spawns(5001, 5010), asks_at = 0,
        strikes_at = 0,
        gm = realm:add_human("Warden", { at = SQUARE, level = 20, gm_rank = 1 }) }, Raids)
end

---Call at each tick.
function Raids:play()
    local realm, now = self.realm, self.realm.clock.now
    local raiders = realm:summons()
    self.has_doubled = self.has_doubled or #raiders > MOST_RAIDERS
    if now >= self.asks_at and not self.is_over then
        self.asks_at = now + ASK_MS
        realm:run_command(self.gm, "hs story start raid")
    end
    if now >= self.strikes_at and raiders[1] and math.floor(now / MOOD_MS) % 3 ~= 0 then
        self.strikes_at = now + BLOW_MS
        realm:kill(self.gm, raiders[1])
    end
    realm:remove_creatures(function(creature)
        return creature.is_summon and now - (creature.died_at or now) > 60000
    end)
end

---@return integer count of the raiders who are alive, and the townsfolk who are away
function Raids:leftovers()
    local count = #self.realm:summons()
    for _, one in ipairs(self.townsfolk) do
        count = count + ((one.phase or 1) == 1 and 0 or 1)
    end
    return count
end

return Raids
