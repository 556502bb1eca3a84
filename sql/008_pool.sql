-- The pool of bot workers. Each table has one writer, so the script never waits for a frozen sidecar.
-- The script reads the first three and writes the next three: later migrations may only add to those.

-- One row, id 1. Each coordinator takes the next term, and commits only while the term is still its own.
CREATE TABLE IF NOT EXISTS hearsay_pool_coordinator (
    id         TINYINT UNSIGNED NOT NULL PRIMARY KEY,
    term       BIGINT UNSIGNED NOT NULL,
    commits    BIGINT UNSIGNED NOT NULL,
    last_epoch BIGINT UNSIGNED NOT NULL,
    last_order BIGINT UNSIGNED NOT NULL,
    beat_at    DATETIME(3) NOT NULL,
    -- JSON, for `pool status`.
    report     MEDIUMTEXT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- A bot's latest lease. It changes only by compare-and-set on `revision`.
CREATE TABLE IF NOT EXISTS hearsay_pool_leases (
    bot           INT UNSIGNED NOT NULL PRIMARY KEY,
    match_id      BIGINT UNSIGNED NOT NULL,
    slot          SMALLINT UNSIGNED NOT NULL,
    state         VARCHAR(16) NOT NULL,
    -- The script reports on a bot that is `live`, and takes it from its AI only if it is `held` too.
    live          BOOLEAN NOT NULL,
    held          BOOLEAN NOT NULL,
    revision      BIGINT UNSIGNED NOT NULL,
    epoch         BIGINT UNSIGNED NOT NULL,
    -- The load of the script that the epoch is good for, and the state version that it starts from.
    server        VARCHAR(48) NOT NULL,
    version       BIGINT UNSIGNED NOT NULL,
    worker        VARCHAR(64) NOT NULL,
    session       BIGINT UNSIGNED NOT NULL,
    tasks_done    INT UNSIGNED NOT NULL,
    -- As of the last command: how long the next task has taken, and the worker's notes on it.
    task_ms       INT UNSIGNED NOT NULL DEFAULT 0,
    notes         VARBINARY(1024) NOT NULL,
    -- Where it stood when it got its first task.
    home_x        DOUBLE NULL,
    home_y        DOUBLE NULL,
    home_z        DOUBLE NULL,
    -- The ground whose creatures the snapshot lists. `watch` is the task's number, or 0 for none.
    watch         INT UNSIGNED NOT NULL,
    watch_x       DOUBLE NOT NULL,
    watch_y       DOUBLE NOT NULL,
    watch_yards   DOUBLE NOT NULL,
    -- "6,257", or empty for all that are hostile.
    watch_entries VARCHAR(255) NOT NULL,
    KEY by_live (live),
    KEY by_match (match_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- The command log. Rows are never changed. Ids rise in the order of their commits, as there is one writer.
CREATE TABLE IF NOT EXISTS hearsay_pool_orders (
    id         BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    match_id   BIGINT UNSIGNED NOT NULL,
    bot        INT UNSIGNED NOT NULL,
    epoch      BIGINT UNSIGNED NOT NULL,
    version    BIGINT UNSIGNED NOT NULL,
    sequence   BIGINT UNSIGNED NOT NULL,
    -- A worker's move, target, attack, collect or wait; the coordinator's party, level or teleport.
    verb       VARCHAR(16) NOT NULL,
    x          DOUBLE NOT NULL,
    y          DOUBLE NOT NULL,
    z          DOUBLE NOT NULL,
    -- A creature's id; for party, the leader's guid.
    target     BIGINT UNSIGNED NOT NULL,
    -- Yards for attack, milliseconds for wait, the level for level, the map for teleport.
    amount     DOUBLE NOT NULL,
    worker     VARCHAR(64) NOT NULL,
    -- The Turn of communication.proto that it answers, with its snapshot; NULL if that is not the latest.
    turn       BLOB NULL,
    created_at DATETIME(3) NOT NULL,
    expires_at DATETIME(3) NOT NULL,
    KEY by_match (match_id, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- The game's answer to each order, and the bot's state version after it.
CREATE TABLE IF NOT EXISTS hearsay_pool_acks (
    order_id   BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    outcome    VARCHAR(32) NOT NULL,
    version    BIGINT UNSIGNED NOT NULL,
    written_at DATETIME(3) NOT NULL DEFAULT (UTC_TIMESTAMP(3))
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Each bot's latest. `serial` rises within one load of the script, and `state` is JSON.
CREATE TABLE IF NOT EXISTS hearsay_pool_snapshots (
    bot        INT UNSIGNED NOT NULL PRIMARY KEY,
    server     VARCHAR(48) NOT NULL,
    serial     BIGINT UNSIGNED NOT NULL,
    state      TEXT NOT NULL,
    written_at DATETIME(3) NOT NULL DEFAULT (UTC_TIMESTAMP(3)),
    KEY by_time (written_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- One row, id 1, written every second while a lease is live: the game is up, and how long its tick takes.
CREATE TABLE IF NOT EXISTS hearsay_pool_pulse (
    id         TINYINT UNSIGNED NOT NULL PRIMARY KEY,
    server     VARCHAR(48) NOT NULL,
    tick_ms    INT UNSIGNED NOT NULL,
    written_at DATETIME(3) NOT NULL DEFAULT (UTC_TIMESTAMP(3))
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- `pool start` inserts a row and `pool stop` sets stop_asked. The rest is the coordinator's.
CREATE TABLE IF NOT EXISTS hearsay_pool_matches (
    id         BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    profile    VARCHAR(100) NOT NULL,
    -- A Plan of sidecar/pool/plan.proto.
    plan       MEDIUMBLOB NOT NULL,
    seed       BIGINT UNSIGNED NOT NULL,
    bots       SMALLINT UNSIGNED NOT NULL,
    tasks      INT UNSIGNED NOT NULL,
    state      ENUM('queued', 'gathering', 'setting up', 'running', 'done', 'failed', 'stopped')
               NOT NULL DEFAULT 'queued',
    -- What it waits for, or why it ended.
    reason     VARCHAR(255) NOT NULL DEFAULT '',
    lost       SMALLINT UNSIGNED NOT NULL DEFAULT 0,
    tasks_done INT UNSIGNED NOT NULL DEFAULT 0,
    stop_asked BOOLEAN NOT NULL DEFAULT FALSE,
    created_at DATETIME(3) NOT NULL,
    ended_at   DATETIME(3) NULL,
    KEY by_state (state)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Each remedy that was tried on a bot that made no progress.
CREATE TABLE IF NOT EXISTS hearsay_pool_stuck (
    id          BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    match_id    BIGINT UNSIGNED NOT NULL,
    bot         INT UNSIGNED NOT NULL,
    map         INT UNSIGNED NOT NULL,
    x           DOUBLE NOT NULL,
    y           DOUBLE NOT NULL,
    z           DOUBLE NOT NULL,
    remedy      ENUM('retry', 'side-step', 'go back', 'give up') NOT NULL,
    happened_at DATETIME(3) NOT NULL,
    KEY by_match (match_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
