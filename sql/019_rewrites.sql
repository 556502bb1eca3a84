-- Changes to a character's history that were too long for one transaction, and are being made in steps.
CREATE TABLE IF NOT EXISTS hearsay_rewrites (
    id      BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    what    ENUM('forget', 'move', 'erase') NOT NULL,
    persona BIGINT UNSIGNED NOT NULL,
    other   BIGINT UNSIGNED NOT NULL,
    text    VARCHAR(100) NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Each step looks there.
ALTER TABLE hearsay_conversations ADD KEY by_bot (bot);

ALTER TABLE hearsay_erasures MODIFY source ENUM('events', 'commands', 'pending', 'unasked') NOT NULL;
