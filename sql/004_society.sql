-- What happened. A row never changes. `doer` and `object` are names; their personas are 0 for a creature.
CREATE TABLE IF NOT EXISTS hearsay_facts (
    id             BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    kind           VARCHAR(16) NOT NULL,
    happened_at    DATETIME(3) NOT NULL,
    event_id       BIGINT UNSIGNED NULL,
    secret         BOOLEAN NOT NULL,
    doer_persona   BIGINT UNSIGNED NOT NULL,
    doer           VARCHAR(100) NULL,
    place          VARCHAR(100) NULL,
    number         BIGINT NOT NULL,
    object_persona BIGINT UNSIGNED NOT NULL,
    object         VARCHAR(100) NULL,
    text           TEXT NULL,
    KEY by_time (happened_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- What a character thinks happened. The last four columns are NULL where that agrees with the fact.
-- There is no second index, because every witness of every fact writes a row here.
CREATE TABLE IF NOT EXISTS hearsay_beliefs (
    holder       BIGINT UNSIGNED NOT NULL,
    fact_id      BIGINT UNSIGNED NOT NULL,
    -- The fact's time, later for big news and earlier for each hop. The stalest is pruned first.
    freshness    DATETIME NOT NULL,
    confidence   DOUBLE NOT NULL DEFAULT 1,
    hops         TINYINT UNSIGNED NOT NULL DEFAULT 0,
    -- The personas that it came through, from the witness to the teller.
    lineage      VARCHAR(800) CHARACTER SET ascii NULL,
    doer_persona BIGINT UNSIGNED NULL,
    doer         VARCHAR(100) NULL,
    place        VARCHAR(100) NULL,
    number       BIGINT NULL,
    PRIMARY KEY (holder, fact_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- How the holder feels about the other, and why. Fractions are kept, since a day's fading is often less than 1.
CREATE TABLE IF NOT EXISTS hearsay_relations (
    holder     BIGINT UNSIGNED NOT NULL,
    other      BIGINT UNSIGNED NOT NULL,
    from_kills FLOAT NOT NULL,
    from_wipes FLOAT NOT NULL,
    from_party FLOAT NOT NULL,
    from_talk  FLOAT NOT NULL,
    liking     SMALLINT AS (GREATEST(-100, LEAST(100, ROUND(from_kills + from_wipes + from_party + from_talk)))) STORED,
    PRIMARY KEY (holder, other)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Who was in which party and guild at the last snapshot. 0 is none.
CREATE TABLE IF NOT EXISTS hearsay_memberships (
    persona   BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    lineup_id BIGINT UNSIGNED NOT NULL,
    guild_id  INT UNSIGNED NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- The guilds that were there at the last snapshot. The game reuses their ids, so the date is part of the key.
CREATE TABLE IF NOT EXISTS hearsay_guilds (
    guild_id INT UNSIGNED NOT NULL,
    created  INT UNSIGNED NOT NULL,
    PRIMARY KEY (guild_id, created)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- A party that may come back. One with a name is a band, and is kept while one of its regulars is.
CREATE TABLE IF NOT EXISTS hearsay_lineups (
    id            BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    name          VARCHAR(100) NULL,
    sittings      INT UNSIGNED NOT NULL,
    last_snapshot BIGINT UNSIGNED NOT NULL,
    was_playing   BOOLEAN NOT NULL,
    first_seen    DATETIME(3) NOT NULL,
    last_seen     DATETIME(3) NOT NULL,
    forget_at     DATETIME(3) NULL,
    kills         INT UNSIGNED NOT NULL DEFAULT 0,
    wipes         INT UNSIGNED NOT NULL DEFAULT 0,
    KEY by_name (name),
    KEY by_expiry (forget_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- In how many of a lineup's sittings each character was, and the number of the latest.
CREATE TABLE IF NOT EXISTS hearsay_attendance (
    lineup_id    BIGINT UNSIGNED NOT NULL,
    persona      BIGINT UNSIGNED NOT NULL,
    attended     INT UNSIGNED NOT NULL,
    last_sitting INT UNSIGNED NOT NULL,
    PRIMARY KEY (lineup_id, persona),
    KEY by_persona (persona)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Hashes of a lineup's members, and of all but each one, by which a like party finds it: those of its first
-- sitting, and those of a band's regulars.
CREATE TABLE IF NOT EXISTS hearsay_lineup_keys (
    signature BIGINT UNSIGNED NOT NULL,
    lineup_id BIGINT UNSIGNED NOT NULL,
    PRIMARY KEY (signature, lineup_id),
    KEY by_lineup (lineup_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- A lineup's latest kills and wipes, which outlive their facts.
CREATE TABLE IF NOT EXISTS hearsay_deeds (
    lineup_id   BIGINT UNSIGNED NOT NULL,
    number      INT UNSIGNED NOT NULL,
    happened_at DATETIME(3) NOT NULL,
    kind        VARCHAR(16) NOT NULL,
    text        TEXT NOT NULL,
    PRIMARY KEY (lineup_id, number)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
