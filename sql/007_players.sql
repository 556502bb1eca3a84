-- What is kept for each human's own sake.
CREATE TABLE IF NOT EXISTS hearsay_players (
    persona        BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    quiet          BOOLEAN NOT NULL,
    login_at       DATETIME(3) NULL,
    logout_at      DATETIME(3) NULL,
    -- How many notices they have had from `.hs` and the greeting, which picks the next wording.
    notices        INT UNSIGNED NOT NULL,
    -- The rate limit: when its window opened, and their `.hs` lines since.
    window_at      DATETIME(3) NULL,
    window_lines   INT UNSIGNED NOT NULL,
    -- The last ids that a `.hs forget` of theirs has covered.
    forgot_event   BIGINT UNSIGNED NOT NULL,
    forgot_command BIGINT UNSIGNED NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- What is left to do of a `.hs forget`: a range of ids in hearsay_events or hearsay_commands.
CREATE TABLE IF NOT EXISTS hearsay_erasures (
    id       BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    guid     INT UNSIGNED NOT NULL,
    source   ENUM('events', 'commands') NOT NULL,
    after_id BIGINT UNSIGNED NOT NULL,
    last_id  BIGINT UNSIGNED NOT NULL,
    -- Set for a line that the game has yet to take.
    retry_at DATETIME(3) NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
