-- Script to sidecar: what surrounds each human. The sidecar only reads it, so the script never waits for it.
-- The script uses this table, so later migrations may only add to it. A row that is not renewed is stale.
CREATE TABLE IF NOT EXISTS hearsay_presence (
    guid          INT UNSIGNED NOT NULL PRIMARY KEY,
    seen_at       DATETIME(3) NOT NULL,
    -- fine, fog, rain, snow, sand or thunder; NULL if not known.
    weather       VARCHAR(16) NULL,
    -- When they were last in combat or dead, and when quest text was last put before them.
    combat_at     DATETIME(3) NULL,
    quest_text_at DATETIME(3) NULL,
    -- JSON: `who`, `place`, and under `near` the bots within say range.
    scene         TEXT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
