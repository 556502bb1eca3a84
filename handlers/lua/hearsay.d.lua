---@meta
-- Annotations for the Lua Language Server. Copy this file beside your handlers, and an editor completes and checks
-- their calls. hearsay does not load it. docs/handlers.md has the limits.

---@class Character
---@field guid integer
---@field name string
---@field race integer
---@field class integer
---@field level integer
---@field bot boolean

---@class Event The payload, and these.
---@field id integer
---@field kind string
---@field at integer Seconds since 1970.
---@field [string] any

---@alias Who Character|integer A character, or their guid. For a counter or a value, 0 is the realm.
---@alias Duration string|integer Such as "10m", or seconds.
---@alias Money string|integer Such as "1g 50s", or copper.

hearsay = {}

---Runs for each event of a kind, such as "death", or each fact, such as "fact:wipe". A * stands for any kind.
---@param kind string
---@param run fun(e: Event)
function hearsay.on(kind, run) end

---Runs at this interval.
---@param interval Duration
---@param run fun(now: integer)
function hearsay.every(interval, run) end

---Says who may learn of a kind of event of your own, and gives its line in the feed.
---@param name string
---@param options {audience?: "public"|"guild"|"party"|"private", deed?: string}
function hearsay.kind(name, options) end

---Declares a setting in the handler's section of hearsay.conf, and returns its value.
---@param key string
---@param default integer|string|boolean
---@param help? string
---@param unit? "money"|"duration" The value then comes in copper or in seconds.
---@return any
function hearsay.setting(key, default, help, unit) end

---Adds `.hs VERB`. What `run` returns is the answer: a line, or a list of lines.
---@param verb string
---@param help string
---@param run fun(who: Character, text: string): string|string[]|nil
function hearsay.verb(verb, help, run) end

---Adds a command, a route and a table on the dashboard; and if you like a verb, and a question to bots.
---@param name string
---@param options {help: string, columns: string[], verb?: string, question?: string, private?: boolean}
---@param run fun(who: Character?, text: string): table[]
function hearsay.lookup(name, options, run) end

---Adds to a counter, and returns its total. Without `who` it is the realm's.
---@param name string
---@param who? Who
---@param by? integer 1 if left out.
---@return integer
function hearsay.count(name, who, by) end

---@param name string
---@param who? Who
---@return integer
function hearsay.total(name, who) end

---The characters with the highest counts.
---@param name string
---@param limit? integer 10 if left out.
---@return {guid: integer, name: string, number: integer}[]
function hearsay.top(name, limit) end

---@param name string
---@param who? Who
---@return any
function hearsay.get(name, who) end

---Stores a text, a number, a boolean or a table of those. nil drops it.
---@param name string
---@param who Who
---@param value any
function hearsay.set(name, who, value) end

---@param text string
function hearsay.announce(text) end

---@param who Who
---@param text string
function hearsay.notice(who, text) end

---Has a bot say it, in its own manner. With `keep` the model may reword it, so long as those words stay.
---@param bot Who
---@param to Who
---@param text string
---@param options? {channel?: "say"|"whisper"|"party", cooldown?: Duration, keep?: string}
---@return boolean said
function hearsay.say(bot, to, text, options) end

---@param who Who
---@param subject string
---@param body string
---@param copper? Money
---@return integer copper As much of it as handlers.daily_cap allows.
function hearsay.mail(who, subject, body, copper) end

---Has a bot believe it, and pass it on.
---@param bot Who
---@param text string
function hearsay.plant(bot, text) end

---@param guid integer
---@return Character?
function hearsay.character(guid) end

---"1g 50s".
---@param copper integer
---@return string
function hearsay.money(copper) end
