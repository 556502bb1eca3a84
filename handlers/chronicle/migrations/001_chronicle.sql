-- A fact that is kept for good. `mark` tells apart those of one moment.
CREATE TABLE IF NOT EXISTS hearsay_chronicle (
    happened_at    DATETIME(3) NOT NULL,
    mark           INT UNSIGNED NOT NULL,
    kind           VARCHAR(16) NOT NULL,
    concern        TINYINT UNSIGNED NOT NULL,
    doer_persona   BIGINT UNSIGNED NOT NULL,
    doer           VARCHAR(100) NULL,
    place          VARCHAR(100) NULL,
    number         BIGINT NOT NULL,
    object_persona BIGINT UNSIGNED NOT NULL,
    object         VARCHAR(100) NULL,
    text           VARCHAR(255) NULL,
    map            SMALLINT UNSIGNED NULL,
    zone           SMALLINT UNSIGNED NULL,
    x              SMALLINT NULL,
    y              SMALLINT NULL,
    -- What it was the first on record of, such as "level 40", "boss Hogger" or "band The Muddy Kettles".
    first_of       VARCHAR(110) NULL,
    PRIMARY KEY (happened_at, mark),
    KEY by_zone (zone),
    KEY by_first (first_of)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Who had a part in each.
CREATE TABLE IF NOT EXISTS hearsay_chronicle_cast (
    persona     BIGINT UNSIGNED NOT NULL,
    happened_at DATETIME(3) NOT NULL,
    mark        INT UNSIGNED NOT NULL,
    PRIMARY KEY (persona, happened_at, mark),
    KEY by_entry (happened_at, mark)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Running totals, so that a character's page costs the same after a year.
CREATE TABLE IF NOT EXISTS hearsay_chronicle_tallies (
    persona BIGINT UNSIGNED NOT NULL,
    sort    ENUM('level', 'trophy', 'death', 'wipe', 'companion', 'shared') NOT NULL,
    name    VARCHAR(100) NOT NULL,
    other   BIGINT UNSIGNED NOT NULL,
    times   INT UNSIGNED NOT NULL,
    last_at DATETIME(3) NOT NULL,
    PRIMARY KEY (persona, sort, name, other),
    KEY by_other (other, sort)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- What waits to go to the webhook.
CREATE TABLE IF NOT EXISTS hearsay_chronicle_posts (
    id        BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    queued_at DATETIME(3) NOT NULL,
    text      TEXT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
