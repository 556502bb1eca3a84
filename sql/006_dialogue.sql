-- Text that the model may word, and what became of it. The first columns are those of the command to be.
-- A scene has one speech a line in `template` and `said`. Pruned with the events.
CREATE TABLE IF NOT EXISTS hearsay_requests (
    id           BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    kind         VARCHAR(16) NOT NULL,
    speaker_guid INT UNSIGNED NULL,
    target_guid  INT UNSIGNED NULL,
    subject      TEXT NULL,
    template     TEXT NOT NULL,
    event_id     BIGINT UNSIGNED NULL,
    expires_at   DATETIME(3) NULL,
    purpose      VARCHAR(16) NOT NULL,
    listener     BIGINT UNSIGNED NOT NULL,
    -- JSON: the cast, the place, what the player said and the rows. Private if the kind is whisper.
    brief        TEXT NOT NULL,
    created_at   DATETIME(3) NOT NULL,
    deadline     DATETIME(3) NOT NULL,
    state        ENUM('pending', 'done', 'dropped') NOT NULL,
    said         TEXT NULL,
    by_model     BOOLEAN NOT NULL DEFAULT FALSE,
    -- Why the template was said, and the model's line if the checker rejected it.
    outcome      VARCHAR(255) NULL,
    rejected     TEXT NULL,
    latency_ms   INT UNSIGNED NOT NULL DEFAULT 0,
    KEY by_state (state, id),
    KEY by_event (event_id),
    KEY by_listener (listener)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Where a human and a bot left off.
CREATE TABLE IF NOT EXISTS hearsay_conversations (
    human      BIGINT UNSIGNED NOT NULL,
    bot        BIGINT UNSIGNED NOT NULL,
    replies    INT UNSIGNED NOT NULL DEFAULT 0,
    -- When the bot last spoke in the human's hearing, last replied, and last took up a line meant for nobody.
    spoke_at   DATETIME(3) NOT NULL,
    replied_at DATETIME(3) NULL,
    chimed_at  DATETIME(3) NULL,
    -- The rumor last told, from which the news goes on.
    last_fact  BIGINT UNSIGNED NOT NULL DEFAULT 0,
    -- What "who told you that" or "yes" would refer to, and since when.
    last_reply ENUM('nothing', 'rumor', 'facts', 'question') NOT NULL DEFAULT 'nothing',
    answered_at DATETIME(3) NULL,
    -- After a question back: the kind of question, and the world's name if only one was offered.
    asked      VARCHAR(16) NULL,
    offered    TEXT NULL,
    PRIMARY KEY (human, bot)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- What a bot has shared with a human: something that happened, or the human's own words.
CREATE TABLE IF NOT EXISTS hearsay_memories (
    id          BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    holder      BIGINT UNSIGNED NOT NULL,
    human       BIGINT UNSIGNED NOT NULL,
    kind        ENUM('deed', 'say', 'party', 'whisper') NOT NULL,
    happened_at DATETIME(3) NOT NULL,
    event_id    BIGINT UNSIGNED NULL,
    -- From 1 to 10.
    importance  TINYINT UNSIGNED NOT NULL,
    text        TEXT NOT NULL,
    -- 32-bit little-endian floats, and the model that made them.
    embedding   BLOB NULL,
    embedded_by VARCHAR(255) NULL,
    KEY by_pair (holder, human)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS hearsay_cooldowns (
    id      BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    kind    VARCHAR(16) NOT NULL,
    subject BIGINT UNSIGNED NOT NULL,
    ends_at DATETIME(3) NOT NULL,
    KEY by_subject (kind, subject, ends_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Why the director last passed a human over, for `hearsay status`.
CREATE TABLE IF NOT EXISTS hearsay_gates (
    guid INT UNSIGNED NOT NULL PRIMARY KEY,
    gate VARCHAR(16) NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
