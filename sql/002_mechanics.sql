-- Small values that a handler or the leader carries from one transaction to the next.
CREATE TABLE IF NOT EXISTS hearsay_state (
    name  VARCHAR(64) NOT NULL PRIMARY KEY,
    value BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- The registry: each guid's holder. Other tables refer to a persona, so that a guid that comes back
-- as another race or class inherits nothing. The traits are keys, with any override applied.
CREATE TABLE IF NOT EXISTS hearsay_characters (
    guid        INT UNSIGNED NOT NULL PRIMARY KEY,
    name        VARCHAR(100) NOT NULL,
    race        TINYINT UNSIGNED NOT NULL,
    class       TINYINT UNSIGNED NOT NULL,
    level       TINYINT UNSIGNED NOT NULL,
    bot         BOOLEAN NOT NULL,
    archetype   VARCHAR(40) NOT NULL,
    voice       VARCHAR(40) NOT NULL,
    temperament VARCHAR(40) NOT NULL,
    motivation  VARCHAR(40) NOT NULL,
    habit       VARCHAR(40) NOT NULL,
    -- When this holder was last seen under this name, or up to ten minutes before.
    seen_at     DATETIME(3) NOT NULL,
    -- The persona that the game's `characters` last showed for the guid.
    listed_as   BIGINT UNSIGNED NULL,
    -- If it has shown none: the first census since they were last seen.
    missed_at   DATETIME(3) NULL,
    persona     BIGINT UNSIGNED AS (guid * 10000 + race * 100 + class) STORED,
    UNIQUE KEY by_persona (persona)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS hearsay_trait_overrides (
    persona BIGINT UNSIGNED NOT NULL,
    trait   VARCHAR(16) NOT NULL,
    value   VARCHAR(40) NOT NULL,
    PRIMARY KEY (persona, trait)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Personas that were deleted or replaced, until they come back under the same name or what is filed under
-- them has been dropped.
CREATE TABLE IF NOT EXISTS hearsay_departed (
    persona   BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    name      VARCHAR(100) NOT NULL,
    left_at   DATETIME(3) NOT NULL,
    forget_at DATETIME(3) NOT NULL,
    guid      INT UNSIGNED AS (persona DIV 10000) STORED,
    KEY by_guid (guid)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS hearsay_bounties (
    id             BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    entry          INT UNSIGNED NOT NULL,
    creature       VARCHAR(100) NOT NULL,
    level          TINYINT UNSIGNED NOT NULL,
    grade          ENUM('elite', 'rare', 'rare elite', 'boss') NOT NULL,
    place          VARCHAR(100) NULL,
    state          ENUM('open', 'collected', 'expired') NOT NULL,
    copper         INT UNSIGNED NOT NULL,
    posted_at      DATETIME(3) NOT NULL,
    first_killer   VARCHAR(100) NOT NULL,
    expires_at     DATETIME(3) NOT NULL,
    collected_at   DATETIME(3) NULL,
    collected_by   VARCHAR(100) NULL,
    collector_guid INT UNSIGNED NULL,
    paid           INT UNSIGNED NOT NULL DEFAULT 0,
    open_entry     INT UNSIGNED AS (IF(state = 'open', entry, NULL)) STORED,
    UNIQUE KEY one_open_bounty (open_entry),
    KEY by_entry (entry, id),
    KEY by_collector (collector_guid, collected_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS hearsay_grudges (
    killer     BIGINT UNSIGNED NOT NULL,
    victim     BIGINT UNSIGNED NOT NULL,
    kills      INT UNSIGNED NOT NULL,
    -- 1 is Rival, 5 is Archnemesis.
    rung       TINYINT UNSIGNED NOT NULL,
    -- Whether the victim has killed the killer since the last of these kills.
    avenged    BOOLEAN NOT NULL,
    first_at   DATETIME(3) NOT NULL,
    last_at    DATETIME(3) NOT NULL,
    last_place VARCHAR(100) NULL,
    PRIMARY KEY (killer, victim)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- The place is that of the first death.
CREATE TABLE IF NOT EXISTS hearsay_incidents (
    id        BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    state     ENUM('open', 'closed') NOT NULL,
    opened_at DATETIME(3) NOT NULL,
    latest_at DATETIME(3) NOT NULL,
    closes_at DATETIME(3) NOT NULL,
    map       SMALLINT UNSIGNED NOT NULL,
    instance  INT UNSIGNED NOT NULL,
    zone      SMALLINT UNSIGNED NOT NULL,
    x         DOUBLE NOT NULL,
    y         DOUBLE NOT NULL,
    z         DOUBLE NOT NULL,
    place     VARCHAR(100) NULL,
    -- Its fact has been made. Stays set when a late death opens it again.
    was_closed BOOLEAN NOT NULL DEFAULT FALSE,
    KEY by_state (state, closes_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Deaths outside battlegrounds. Those in no incident (incident_id 0) are pruned with the events.
CREATE TABLE IF NOT EXISTS hearsay_deaths (
    id          BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    incident_id BIGINT UNSIGNED NOT NULL,
    event_id    BIGINT UNSIGNED NOT NULL,
    happened_at DATETIME(3) NOT NULL,
    recorded_at DATETIME(3) NOT NULL,
    map         SMALLINT UNSIGNED NOT NULL,
    instance    INT UNSIGNED NOT NULL,
    zone        SMALLINT UNSIGNED NOT NULL,
    x           DOUBLE NOT NULL,
    y           DOUBLE NOT NULL,
    z           DOUBLE NOT NULL,
    place       VARCHAR(100) NULL,
    persona     BIGINT UNSIGNED NOT NULL,
    victim      VARCHAR(100) NOT NULL,
    bot         BOOLEAN NOT NULL,
    party_id    INT UNSIGNED NOT NULL,
    party_size  TINYINT UNSIGNED NOT NULL,
    cause       ENUM('creature', 'character', 'environment') NOT NULL,
    killer      VARCHAR(100) NULL,
    -- The killer's persona if the cause is a character, and those of the bots that stood near.
    culprit     BIGINT UNSIGNED NOT NULL,
    onlookers   TEXT NOT NULL,
    KEY by_incident (incident_id, happened_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- One row a human and incident. The subject and body are NULL if the report was skipped. It is filed under
-- the event of their first death there, so that it follows that death when incidents merge or split.
CREATE TABLE IF NOT EXISTS hearsay_wipe_reports (
    persona     BIGINT UNSIGNED NOT NULL,
    event_id    BIGINT UNSIGNED NOT NULL,
    reader      VARCHAR(100) NOT NULL,
    closed_at   DATETIME(3) NOT NULL,
    seconds     INT UNSIGNED NOT NULL,
    killer      VARCHAR(100) NULL,
    subject     TEXT NULL,
    body        TEXT NULL,
    PRIMARY KEY (persona, event_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- The feed as a log. The servers raise an error on broken or deeply nested JSON, so such a payload
-- is read as an empty one.
CREATE OR REPLACE SQL SECURITY INVOKER VIEW hearsay_feed AS
SELECT id,
       happened_at AS `when`,
       kind,
       CASE kind WHEN 'kill' THEN killer WHEN 'death' THEN victim ELSE actor END AS who,
       CASE
           WHEN state = 'failed' THEN error
           WHEN kind = 'kill' THEN CONCAT('killed ', victim)
           WHEN kind = 'death' THEN COALESCE(CONCAT('was killed by ', killer), 'died')
           WHEN kind = 'login' THEN 'logged in'
           WHEN kind = 'logout' THEN 'logged out'
           WHEN kind = 'chat' THEN CONCAT(channel, ': ', words)
           WHEN kind = 'command' THEN CONCAT('typed ', words)
           WHEN kind = 'city' THEN CONCAT('snapshot of ', city)
       END AS what,
       COALESCE(NULLIF(place, ''), CONCAT('zone ', zone)) AS `where`,
       state
FROM (SELECT id, happened_at, kind, state, error,
             LEFT(JSON_VALUE(doc, '$.killer.name'), 255) COLLATE utf8mb4_bin AS killer,
             LEFT(JSON_VALUE(doc, '$.victim.name'), 255) COLLATE utf8mb4_bin AS victim,
             LEFT(JSON_VALUE(doc, '$.who.name'), 255) COLLATE utf8mb4_bin AS actor,
             LEFT(JSON_VALUE(doc, '$.channel'), 255) COLLATE utf8mb4_bin AS channel,
             LEFT(JSON_VALUE(doc, '$.text'), 255) COLLATE utf8mb4_bin AS words,
             LEFT(JSON_VALUE(doc, '$.name'), 255) COLLATE utf8mb4_bin AS city,
             LEFT(JSON_VALUE(doc, '$.place.name'), 255) COLLATE utf8mb4_bin AS place,
             LEFT(JSON_VALUE(doc, '$.place.zone'), 255) COLLATE utf8mb4_bin AS zone
      FROM (SELECT id, happened_at, kind, state, error,
                   CASE
                       WHEN LENGTH(payload) - LENGTH(REPLACE(REPLACE(payload, '[', ''), '{', '')) >= 100 THEN '{}'
                       WHEN JSON_VALID(payload) THEN payload
                       ELSE '{}'
                   END AS doc
            FROM hearsay_events) AS readable) AS parts;
