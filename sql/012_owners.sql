-- Files what was kept under a guid or a name under its owner, with running totals in place of scans.

-- For mail: the creation date of the character that it is meant for, which a later holder of the guid lacks.
ALTER TABLE hearsay_commands ADD target_born INT UNSIGNED NULL;

-- `pending` drops what has yet to be said or mailed to a guid that has changed hands.
ALTER TABLE hearsay_erasures MODIFY source ENUM('events', 'commands', 'pending') NOT NULL;

-- Where a question back was asked. Its answer is given there.
ALTER TABLE hearsay_conversations ADD asked_in VARCHAR(16) NULL;

-- What each hunter has collected. One who is gone keeps their row, with no persona.
CREATE TABLE IF NOT EXISTS hearsay_hunters (
    id       BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    persona  BIGINT UNSIGNED NULL,
    name     VARCHAR(100) NOT NULL,
    bounties INT UNSIGNED NOT NULL,
    paid     BIGINT UNSIGNED NOT NULL,
    last_at  DATETIME(3) NOT NULL,
    UNIQUE KEY by_persona (persona),
    KEY by_bounties (bounties)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- What the game knows of its characters, if it has these columns.
SET @hearsay_game = IF(
    (SELECT COUNT(*) FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = DATABASE()
     AND TABLE_NAME = 'characters' AND COLUMN_NAME IN ('account', 'creation_date')) = 2,
    'characters',
    '(SELECT 0 AS guid, NULL AS account, NULL AS creation_date)');

-- Bounties have only their collector's guid and name. Those under another name than the holder's are the
-- holder's if the game had made them by then, or a fact has that name for them.
DELETE FROM hearsay_hunters;
SET @hearsay_step = CONCAT('
    INSERT INTO hearsay_hunters (persona, name, bounties, paid, last_at)
    SELECT owner, MAX(name), SUM(bounties), SUM(paid), MAX(last_at) FROM (
        SELECT COALESCE(c.persona, d.persona) AS owner, COALESCE(c.name, t.name) AS name, t.guid, bounties, paid, last_at
        FROM (SELECT collector_guid AS guid, collected_by AS name, COUNT(*) AS bounties, SUM(paid) AS paid,
                     MIN(collected_at) AS first_at, MAX(collected_at) AS last_at
              FROM hearsay_bounties IGNORE INDEX (by_collector) WHERE collector_guid IS NOT NULL
              GROUP BY collector_guid, collected_by) AS t
        LEFT JOIN ', @hearsay_game, ' g ON g.guid = t.guid
        LEFT JOIN (SELECT guid, name, MAX(persona) AS persona FROM hearsay_departed GROUP BY guid, name) AS d
            ON d.guid = t.guid AND d.name = t.name
        LEFT JOIN (SELECT DISTINCT doer_persona, doer FROM hearsay_facts) AS f
            ON f.doer = t.name AND f.doer_persona = (SELECT persona FROM hearsay_characters WHERE guid = t.guid)
        LEFT JOIN hearsay_characters c ON c.guid = t.guid AND d.persona IS NULL
            AND (c.name = t.name OR g.creation_date <= t.first_at OR f.doer IS NOT NULL)) AS owned
    GROUP BY guid, owner, IF(owner IS NULL, name, NULL)');
PREPARE hearsay_step FROM @hearsay_step;
EXECUTE hearsay_step;

-- What was paid today counts against the account's cap.
SET @hearsay_step = CONCAT('
    UPDATE hearsay_bounties b IGNORE INDEX (by_collector) STRAIGHT_JOIN ', @hearsay_game, ' g ON g.guid = b.collector_guid
    SET b.account = NULLIF(g.account, 0) WHERE b.paid > 0 AND b.collected_at >= UTC_DATE() - INTERVAL 1 DAY');
PREPARE hearsay_step FROM @hearsay_step;
EXECUTE hearsay_step;
DEALLOCATE PREPARE hearsay_step;

UPDATE hearsay_bounties b STRAIGHT_JOIN hearsay_characters c ON c.name = b.first_killer AND NOT c.bot
SET b.poster = c.persona;

-- `averted` is a run of deaths that is no wipe as it stands. It is kept for the minutes in which a late row
-- could change that.
ALTER TABLE hearsay_incidents MODIFY state ENUM('open', 'closed', 'averted') NOT NULL;

-- Kills that may have won a fight in which characters died, for as long as that is undecided.
CREATE TABLE IF NOT EXISTS hearsay_victories (
    event_id    BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    happened_at DATETIME(3) NOT NULL,
    slain       VARCHAR(100) NOT NULL,
    boss        BOOLEAN NOT NULL,
    victor      BIGINT UNSIGNED NOT NULL,
    party_id    INT UNSIGNED NOT NULL,
    map         SMALLINT UNSIGNED NOT NULL,
    instance    INT UNSIGNED NOT NULL,
    zone        SMALLINT UNSIGNED NOT NULL,
    x           DOUBLE NOT NULL,
    y           DOUBLE NOT NULL,
    z           DOUBLE NOT NULL,
    place       VARCHAR(100) NULL,
    KEY by_time (happened_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

ALTER TABLE hearsay_deaths ADD by_boss BOOLEAN NOT NULL DEFAULT FALSE, ADD KEY by_persona (persona, happened_at);

-- How many wipes the reader had had by then, and how many reports.
ALTER TABLE hearsay_wipe_reports
    ADD number INT UNSIGNED NOT NULL DEFAULT 0,
    ADD mailed INT UNSIGNED NOT NULL DEFAULT 0,
    ADD KEY by_number (persona, number),
    ADD KEY by_killer (persona, killer);

UPDATE (SELECT persona, event_id, ROW_NUMBER() OVER so_far AS number, SUM(body IS NOT NULL) OVER so_far AS mailed
        FROM hearsay_wipe_reports WINDOW so_far AS (PARTITION BY persona ORDER BY closed_at, event_id)) AS counted
JOIN hearsay_wipe_reports r USING (persona, event_id) SET r.number = counted.number, r.mailed = counted.mailed;

-- For what is filed about one character.
ALTER TABLE hearsay_facts
    ADD KEY by_doer (doer_persona, happened_at),
    ADD KEY by_object (object_persona, happened_at),
    ADD KEY by_kind (kind, happened_at);
ALTER TABLE hearsay_beliefs ADD KEY by_fact (fact_id, hops), ADD KEY by_doer (doer_persona);
ALTER TABLE hearsay_grudges DROP KEY by_victim, ADD KEY by_victim (victim, kills, last_at, rung);
ALTER TABLE hearsay_lineups ADD KEY by_founding (forget_at, first_seen);

-- How far each fact has got that someone holds at second hand. `buzz` is the freshest belief in it, and ten minutes
-- more for each believer.
CREATE TABLE IF NOT EXISTS hearsay_spread (
    fact_id   BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    secret    BOOLEAN NOT NULL,
    believers INT UNSIGNED NOT NULL,
    hearers   INT UNSIGNED NOT NULL,
    hops      TINYINT UNSIGNED NOT NULL,
    buzz      DATETIME NOT NULL,
    KEY by_hearers (hearers),
    KEY by_buzz (buzz)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

DELETE FROM hearsay_spread;
INSERT INTO hearsay_spread (fact_id, secret, believers, hearers, hops, buzz)
SELECT fact_id, secret, believers, hearers, hops, buzz
FROM (SELECT fact_id, COUNT(*) AS believers, SUM(hops > 0) AS hearers, MAX(hops) AS hops,
             MAX(freshness) + INTERVAL 10 * COUNT(*) MINUTE AS buzz
      FROM hearsay_beliefs IGNORE INDEX (by_fact) GROUP BY fact_id HAVING hearers > 0) AS retold
JOIN hearsay_facts ON id = fact_id;

-- The characters that a sentence names, for `.hs forget`.
ALTER TABLE hearsay_memories
    ADD doer_persona BIGINT UNSIGNED NULL,
    ADD object_persona BIGINT UNSIGNED NULL,
    ADD KEY by_human (human),
    ADD KEY by_doer (doer_persona),
    ADD KEY by_object (object_persona);
ALTER TABLE hearsay_deeds
    ADD doer_persona BIGINT UNSIGNED NULL,
    ADD object_persona BIGINT UNSIGNED NULL,
    ADD KEY by_doer (doer_persona),
    ADD KEY by_object (object_persona);

-- A sentence from before tells only whose name it holds as a whole word, and not in which part. It names two
-- characters at most, and only humans can ask to be forgotten. The facts have their earlier names.
SET @hearsay_naming = '
    STRAIGHT_JOIN (SELECT persona, name FROM hearsay_characters WHERE bot = FALSE
        UNION SELECT persona, doer FROM hearsay_characters JOIN hearsay_facts ON doer_persona = persona WHERE bot = FALSE
        UNION SELECT persona, object FROM hearsay_characters JOIN hearsay_facts ON object_persona = persona WHERE bot = FALSE
    ) AS h ON LOCATE(h.name, s.text) AND s.text REGEXP CONCAT(''(^|[^[:alnum:]])\\\\Q'', h.name, ''\\\\E([^[:alnum:]]|$)'')';
SET @hearsay_step = CONCAT('
    UPDATE (SELECT id, MIN(persona) AS one, MAX(persona) AS other FROM hearsay_memories s', @hearsay_naming, '
            WHERE kind = ''deed'' GROUP BY id) AS named
    JOIN hearsay_memories USING (id) SET doer_persona = one, object_persona = NULLIF(other, one)');
PREPARE hearsay_step FROM @hearsay_step;
EXECUTE hearsay_step;
SET @hearsay_step = CONCAT('
    UPDATE (SELECT lineup_id, number, MIN(persona) AS one, MAX(persona) AS other FROM hearsay_deeds s', @hearsay_naming, '
            GROUP BY lineup_id, number) AS named
    JOIN hearsay_deeds USING (lineup_id, number) SET doer_persona = one, object_persona = NULLIF(other, one)');
PREPARE hearsay_step FROM @hearsay_step;
EXECUTE hearsay_step;
DEALLOCATE PREPARE hearsay_step;
