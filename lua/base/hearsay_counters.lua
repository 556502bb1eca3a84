-- What this load of the script has done. The heartbeat carries these to `hearsay status`.
return {
    written = 0, -- events queued for the database
    filtered = 0, -- kills and deaths of no interest
    shed_common = 0, -- events over the budget, by tier
    shed_minor = 0,
    shed_rest = 0,
    unrecorded = 0, -- events with nowhere to go: no tables, no sidecar or a full buffer
    presence_writes = 0, -- statements, each for all humans
    spoken = 0,
    mailed = 0,
    dropped = 0, -- commands given up, with the reason on the row
    doubted = 0, -- mail that may or may not have arrived
    fetched = 0, -- held bots brought back after something else had teleported them
    slow_reads = 0, -- reads that were slow or failed
    errors = 0, -- Lua errors caught
}
