-- One run of a story, such as an ambush. The script reads `directions` and makes the game match them, so a row
-- is the whole record of what a story has changed.
CREATE TABLE IF NOT EXISTS hearsay_stories (
    id          BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    kind        VARCHAR(32) NOT NULL,
    human       BIGINT UNSIGNED NOT NULL,
    town        VARCHAR(100) NULL,
    live        BOOLEAN NOT NULL,
    -- A step while it is live, and then how it ended.
    state       VARCHAR(32) NOT NULL,
    reason      VARCHAR(255) NULL,
    started_at  DATETIME(3) NOT NULL,
    -- When `state` last changed, and when the sidecar last looked at the story.
    stepped_at  DATETIME(3) NOT NULL,
    tended_at   DATETIME(3) NOT NULL,
    -- A JSON object of texts: what its handler has to remember.
    notes       TEXT NOT NULL,
    directions  TEXT NULL,
    -- The bots that it asks of the pool, as a profile, and what has come of that.
    profile     TEXT NULL,
    bots        TINYINT UNSIGNED NOT NULL DEFAULT 0,
    troupe      ENUM('none', 'wanted', 'coming', 'ready', 'gone') NOT NULL DEFAULT 'none',
    troupe_note VARCHAR(255) NULL,
    match_id    BIGINT UNSIGNED NULL,
    KEY by_live (live),
    KEY by_troupe (troupe),
    KEY by_human (human, kind, started_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Set by `.hs peace`.
ALTER TABLE hearsay_players ADD peace BOOLEAN NOT NULL DEFAULT FALSE;
