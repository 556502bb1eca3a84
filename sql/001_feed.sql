-- The tables that the in-game script touches. A missing table or column aborts the game server,
-- so later migrations may only add to these four.

CREATE TABLE IF NOT EXISTS hearsay_events (
    id          BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    happened_at DATETIME(3) NOT NULL DEFAULT (UTC_TIMESTAMP(3)),
    kind        VARCHAR(64) NOT NULL,
    -- Not a JSON column: that would refuse a bad payload at the game's INSERT, and lose its neighbours.
    payload     MEDIUMTEXT NOT NULL,
    state       ENUM('pending', 'done', 'failed') NOT NULL DEFAULT 'pending',
    error       VARCHAR(255) NULL,
    dedupe_key  VARCHAR(128) NULL,
    -- Never NULL, so that marking a row rewrites it in place.
    state_since DATETIME(3) NOT NULL DEFAULT (UTC_TIMESTAMP(3)),
    -- The replay guard: set with the row's effects, and still set if someone resets its state.
    applied     BOOLEAN NOT NULL DEFAULT FALSE,
    UNIQUE KEY by_dedupe_key (dedupe_key),
    KEY by_state (state, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS hearsay_commands (
    id           BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    kind         VARCHAR(16) NOT NULL,
    speaker_guid INT UNSIGNED NULL,
    target_guid  INT UNSIGNED NULL,
    subject      VARCHAR(255) NULL,
    text         TEXT NOT NULL,
    copper       INT UNSIGNED NOT NULL DEFAULT 0,
    event_id     BIGINT UNSIGNED NULL,
    state        ENUM('pending', 'claimed', 'done', 'dropped', 'doubt') NOT NULL DEFAULT 'pending',
    outcome      VARCHAR(255) NULL,
    expires_at   DATETIME(3) NULL,
    created_at   DATETIME(3) NOT NULL DEFAULT (UTC_TIMESTAMP(3)),
    -- The load of the script that claimed this mail.
    boot         VARCHAR(48) NULL,
    KEY by_state (state, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Sidecar to script: the schema version, the script's settings and the leader's heartbeat.
CREATE TABLE IF NOT EXISTS hearsay_control (
    name       VARCHAR(64) NOT NULL PRIMARY KEY,
    value      VARCHAR(255) NOT NULL,
    updated_at DATETIME(3) NOT NULL DEFAULT (UTC_TIMESTAMP(3))
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Script to sidecar: one row, id 1. The sidecar only reads it, so the script never waits for it.
CREATE TABLE IF NOT EXISTS hearsay_heartbeat (
    id         TINYINT UNSIGNED NOT NULL PRIMARY KEY,
    boot       VARCHAR(48) NOT NULL,
    version    VARCHAR(32) NOT NULL,
    beat_at    DATETIME(3) NOT NULL,
    game_clock DATETIME(3) NOT NULL,
    humans     INT UNSIGNED NOT NULL,
    abilities  TEXT NOT NULL,
    counters   TEXT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
