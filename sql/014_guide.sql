-- What a command's words link to, and where it puts a pin: see pipeline/links.h.
ALTER TABLE hearsay_commands ADD links TEXT NULL;

-- What was last asked and spoken of, which "he" or "there" refers to: see knowledge/answers/thread.h. A
-- question back is part of it. `bot` is 0 for `.hs ask`.
ALTER TABLE hearsay_conversations ADD thread TEXT NULL;

-- Questions that were asked aloud and not understood.
CREATE TABLE IF NOT EXISTS hearsay_misses (
    event_id BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    human    BIGINT UNSIGNED NOT NULL,
    asked_at DATETIME(3) NOT NULL,
    text     TEXT NOT NULL,
    reading  TEXT NOT NULL,
    KEY by_human (human),
    KEY by_time (asked_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
