-- Small values that a handler or the leader carries from one transaction to the next.
CREATE TABLE IF NOT EXISTS hearsay_state (
    name  VARCHAR(64) NOT NULL PRIMARY KEY,
    value BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Each guid's holder, as last seen. Other tables refer to a persona, so that a guid that comes back
-- as another race or class inherits nothing.
CREATE TABLE IF NOT EXISTS hearsay_characters (
    guid    INT UNSIGNED NOT NULL PRIMARY KEY,
    name    VARCHAR(100) NOT NULL,
    race    TINYINT UNSIGNED NOT NULL,
    class   TINYINT UNSIGNED NOT NULL,
    level   TINYINT UNSIGNED NOT NULL,
    bot     BOOLEAN NOT NULL,
    persona BIGINT UNSIGNED AS (guid * 10000 + race * 100 + class) STORED,
    UNIQUE KEY by_persona (persona)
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
    KEY by_incident (incident_id, happened_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- One row a human and incident. The subject and body are NULL if the report was skipped.
CREATE TABLE IF NOT EXISTS hearsay_wipe_reports (
    persona     BIGINT UNSIGNED NOT NULL,
    incident_id BIGINT UNSIGNED NOT NULL,
    reader      VARCHAR(100) NOT NULL,
    closed_at   DATETIME(3) NOT NULL,
    seconds     INT UNSIGNED NOT NULL,
    killer      VARCHAR(100) NULL,
    subject     TEXT NULL,
    body        TEXT NULL,
    PRIMARY KEY (persona, incident_id),
    KEY by_incident (incident_id)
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
             JSON_VALUE(doc, '$.killer.name') COLLATE utf8mb4_bin AS killer,
             JSON_VALUE(doc, '$.victim.name') COLLATE utf8mb4_bin AS victim,
             JSON_VALUE(doc, '$.who.name') COLLATE utf8mb4_bin AS actor,
             JSON_VALUE(doc, '$.channel') COLLATE utf8mb4_bin AS channel,
             JSON_VALUE(doc, '$.text') COLLATE utf8mb4_bin AS words,
             JSON_VALUE(doc, '$.name') COLLATE utf8mb4_bin AS city,
             JSON_VALUE(doc, '$.place.name') COLLATE utf8mb4_bin AS place,
             JSON_VALUE(doc, '$.place.zone') COLLATE utf8mb4_bin AS zone
      FROM (SELECT id, happened_at, kind, state, error,
                   CASE
                       WHEN LENGTH(payload) - LENGTH(REPLACE(REPLACE(payload, '[', ''), '{', '')) >= 100 THEN '{}'
                       WHEN JSON_VALID(payload) THEN payload
                       ELSE '{}'
                   END AS doc
            FROM hearsay_events) AS readable) AS parts;
