-- The game's two ways to its characters database: reads that block, and a queue of writes that they overtake.
local Database = require("realm.database")
local host = require("host")

local GameDatabase = {}
GameDatabase.__index = GameDatabase

local FATAL_ERRORS = { [1146] = true, [1054] = true, [1064] = true }
local LOCK_WAIT_TIMEOUT = 1205

-- What MariaDB accepts and MySQL does not, so that a test on MariaDB fails too.
local NOT_MYSQL = { "rank", "groups", "system", "lead", "row", "window", "returning", "set%s+statement",
    "create%s+or%s+replace%s+table", "add%s+column%s+if", "rows%s+examined" }

-- options: worker_threads (above 1, writes land in any order); queue_lag, the longest wait in the queue.
function GameDatabase.new(name, clock, random, traps, options)
    local is_ordered = (options.worker_threads or 1) == 1
    local self = setmetatable({
        reader = Database.open(name, clock),
        writer = Database.open(name, clock),
        clock = clock,
        random = random,
        traps = traps,
        is_ordered = is_ordered,
        longest_lag = options.queue_lag or is_ordered and 40 or 700,
        queue = {},
        history = options.keep_history and {} or nil, -- every statement given, as {sql, is_write}
        statement_count = 0,
        errors = {}, -- what the server would only have logged

        -- Faults, for a test to set. Patterns are Lua's, and are matched against the statement.
        stalled = false, -- nothing lands, as under a dump's read lock
        lose = nil, -- these writes fail without a word
        send_twice = nil, -- these writes are repeated, as after a lost connection
        time_out = nil, -- these reads use up their time limit and give nil
    }, GameDatabase)
    self.writer:run("SET innodb_lock_wait_timeout = 1, lock_wait_timeout = 1")
    return self
end

local function matches(statement, pattern)
    return pattern and statement:find(pattern)
end

local function inspect(self, statement, is_write)
    self.statement_count = self.statement_count + 1
    if self.history then
        table.insert(self.history, { sql = statement, is_write = is_write })
    end
    local words = " " .. statement:gsub("%b''", ""):gsub("%b``", ""):lower() .. " "
    for _, word in ipairs(NOT_MYSQL) do
        if words:find(word:match("^%a+"), 1, true) and words:find("[^%w_.]" .. word .. "[^%w_]") then
            self.traps:spring("not_mysql", statement)
        end
    end
end

local function execute(self, connection, statement)
    local rows, message, code = connection:try(statement)
    if FATAL_ERRORS[code] then
        self.traps:spring("fatal_sql", message .. " in " .. statement)
    elseif code == LOCK_WAIT_TIMEOUT then
        self.traps:spring("blocking_sql", statement)
    elseif not rows then
        table.insert(self.errors, message)
    end
    return rows and rows[1] and rows
end

-- Rows, or nil for both "none" and "failed".
function GameDatabase:read(statement)
    inspect(self, statement, false)
    local limit = tonumber(statement:match("^SELECT /%*%+ MAX_EXECUTION_TIME%((%d+)%) %*/") or "")
    if not limit or not statement:find("LIMIT %d") or statement:find("FOR UPDATE") then
        self.traps:spring("blocking_sql", "not a plain SELECT with a time limit and a LIMIT: " .. statement)
    end
    if matches(statement, self.time_out) then
        self.clock:advance(limit)
        return nil
    end
    -- A busy test machine must not make a read on the virtual clock time out, unless a test wants that.
    if not self.clock.real and not self.enforce_time_limits then
        statement = statement:gsub("MAX_EXECUTION_TIME%(%d+%)", "MAX_EXECUTION_TIME(10000)")
    elseif self.reader.is_mariadb then
        statement = string.format("SET STATEMENT max_statement_time = %.3f FOR %s", limit / 1000, statement)
    end
    local started = host.now()
    local rows = execute(self, self.reader, statement)
    if self.enforce_time_limits and not self.clock.real then
        self.clock:advance(math.floor(host.now() - started))
    end
    return rows
end

-- `on_result` is for an async query.
function GameDatabase:enqueue(statement, on_result)
    inspect(self, statement, true)
    local due = self.clock:read() + self.random:between(0, self.longest_lag)
    table.insert(self.queue, { sql = statement, due = due, on_result = on_result })
end

local function land(self, item)
    if matches(item.sql, self.lose) then
        return
    end
    local rows = execute(self, self.writer, item.sql)
    if matches(item.sql, self.send_twice) then
        execute(self, self.writer, item.sql)
    end
    if item.on_result then
        item.on_result(rows)
    end
end

-- Lands the first `count` statements, due or not; all of them if no count is given.
function GameDatabase:drain(count)
    for _ = 1, math.min(count or math.huge, #self.queue) do
        land(self, table.remove(self.queue, 1))
    end
end

function GameDatabase:land_due()
    local index = 1
    while not self.stalled and self.queue[index] do
        if self.queue[index].due <= self.clock.now then
            land(self, table.remove(self.queue, index))
        elseif self.is_ordered then
            return
        else
            index = index + 1
        end
    end
end

function GameDatabase:forget_queue()
    self.queue = {}
end

-- A server that ends takes its connections' locks with it.
function GameDatabase:hang_up()
    self.reader:run("DO RELEASE_ALL_LOCKS()")
end

function GameDatabase:close()
    self.reader:close()
    self.writer:close()
end

return GameDatabase
