-- A connection to the throwaway server in $SCRATCH_DB.
local host = require("host")

local Database = {}
Database.__index = Database

function Database.socket()
    return assert(os.getenv("SCRATCH_DB"), "SCRATCH_DB is not set: see tools/scratch-db.sh") .. "/socket"
end

-- With a virtual clock, the server takes its time from it for this connection.
function Database.open(name, clock)
    local database = setmetatable({ connection = host.connect(Database.socket()), name = name }, Database)
    database.is_mariadb = database:value("SELECT VERSION()"):find("MariaDB") ~= nil
    if name then
        database:run("USE `" .. name .. "`")
    end
    database.clock = clock
    return database
end

-- Makes the database anew from a file whose statements each end a line with `;`.
function Database.create(name, path)
    local server = Database.open()
    server:run("DROP DATABASE IF EXISTS `" .. name .. "`")
    server:run("CREATE DATABASE `" .. name .. "` CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_ci")
    server:run("USE `" .. name .. "`")
    local file = assert(io.open(path))
    for statement in file:read("*a"):gmatch("(.-);\n") do
        server:run(statement)
    end
    file:close()
    server:close()
end

local function literal(value)
    if type(value) == "string" then
        return "_utf8mb4 x'" .. value:gsub(".", function(byte)
            return string.format("%02x", byte:byte())
        end) .. "'"
    end
    return value and string.format("%.17g", value) or "NULL"
end

-- Replaces each `?` with the next value. Nil and false are NULL.
function Database.format(statement, ...)
    local values, index = { ... }, 0
    if select("#", ...) == 0 then
        return statement
    end
    return (statement:gsub("%?", function()
        index = index + 1
        return literal(values[index])
    end))
end

-- Rows, each a list of strings with false for NULL; or nil, a message and the error's number.
function Database:try(statement)
    local clock = self.clock
    if clock and (not clock.real or clock.shift ~= 0) and self.timestamp ~= clock:read() then
        self.timestamp = clock.now
        -- The half microsecond keeps the server's rounding out of the millisecond before.
        assert(self.connection:query(string.format("SET timestamp = %.7f", clock.now / 1000 + 5e-7)))
    end
    return self.connection:query(statement)
end

function Database:run(statement, ...)
    local rows, message = self:try(Database.format(statement, ...))
    if not rows then
        error(message .. "\n  in " .. statement:sub(1, 300), 2)
    end
    return rows
end

-- The first column of the first row.
function Database:value(statement, ...)
    local row = self:run(statement, ...)[1]
    return row and row[1]
end

function Database:number(statement, ...)
    return tonumber(self:value(statement, ...) or "")
end

function Database:close()
    self.connection:close()
end

return Database
