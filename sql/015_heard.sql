-- What each human has lately been told, so that no wording or story comes twice and lines keep their pace.
CREATE TABLE IF NOT EXISTS hearsay_heard (
    human    BIGINT UNSIGNED NOT NULL,
    -- The hash of one speech of a wording, or of a story.
    what     BIGINT UNSIGNED NOT NULL,
    heard_at DATETIME(3) NOT NULL,
    -- Of a speech: whether it counts for the pace. Of a story: whom it is about.
    unasked  BOOLEAN NOT NULL,
    gossip   ENUM('none', 'strangers', 'humans') NOT NULL,
    PRIMARY KEY (human, what),
    KEY by_time (human, heard_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Whom a fact concerns: 0 strangers, 1 a human's companion or enemy, 2 a human.
ALTER TABLE hearsay_facts ADD concern TINYINT UNSIGNED NOT NULL DEFAULT 0, ADD KEY by_concern (concern, happened_at);

UPDATE hearsay_facts SET concern = 2 WHERE doer_persona IN (SELECT persona FROM hearsay_characters WHERE NOT bot)
    OR object_persona IN (SELECT persona FROM hearsay_characters WHERE NOT bot);
