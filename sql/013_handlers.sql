-- What the host keeps for any handler.

-- Counters and small stores. `persona` is 0 for the realm's own.
CREATE TABLE IF NOT EXISTS hearsay_values (
    handler VARCHAR(64) NOT NULL,
    name    VARCHAR(64) NOT NULL,
    persona BIGINT UNSIGNED NOT NULL,
    number  BIGINT NOT NULL,
    text    TEXT NULL,
    PRIMARY KEY (handler, name, persona),
    KEY by_number (handler, name, number),
    KEY by_persona (persona)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- The parts of handlers that are failing.
CREATE TABLE IF NOT EXISTS hearsay_faults (
    handler VARCHAR(64) NOT NULL,
    part    VARCHAR(100) NOT NULL,
    error   VARCHAR(255) NOT NULL,
    since   DATETIME(3) NOT NULL,
    last_at DATETIME(3) NOT NULL,
    PRIMARY KEY (handler, part)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- What waits for a handler that has failed, in order.
CREATE TABLE IF NOT EXISTS hearsay_missed (
    id       BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    handler  VARCHAR(64) NOT NULL,
    what     ENUM('event', 'fact', 'forget', 'move', 'erase') NOT NULL,
    event_id BIGINT UNSIGNED NULL,
    persona  BIGINT UNSIGNED NOT NULL,
    other    BIGINT UNSIGNED NOT NULL,
    text     MEDIUMTEXT NOT NULL,
    KEY by_handler (handler),
    KEY by_event (event_id),
    KEY by_what (what, persona)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- The name of an act whose outcome a handler has yet to be told.
ALTER TABLE hearsay_commands ADD act VARCHAR(64) NULL, ADD KEY by_act (act);

-- Who may learn of the event. That is all that decides what the dashboard shows.
ALTER TABLE hearsay_feed ADD audience ENUM('private', 'party', 'guild', 'public') NOT NULL DEFAULT 'private';
UPDATE hearsay_feed SET audience = 'public' WHERE kind IN ('kill', 'death', 'city')
    OR state = 'done' AND (what IN ('logged in', 'logged out') OR kind = 'chat' AND what LIKE 'say: %');
