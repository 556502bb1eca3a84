-- Makes hearsay_bounties a plain table, and files bounties and pay under their owners.

-- A creature is looked up by name in any letter case.
ALTER TABLE hearsay_bounties MODIFY creature VARCHAR(100) COLLATE utf8mb4_general_ci NOT NULL;

-- `open_entry` is the entry while the bounty is open. `poster` is the first killer's persona if they are a
-- human, and `account` is that of a collector who was paid. `closed_to` is a mask of the races that cannot
-- attack the creature, and NULL until the world's data has been asked.
-- MODIFY would have MySQL fill every key row by row, which takes several times as long.
ALTER TABLE hearsay_bounties
    DROP KEY one_open_bounty,
    DROP open_entry,
    ADD open_entry INT UNSIGNED NULL,
    ADD poster BIGINT UNSIGNED NULL,
    ADD account INT UNSIGNED NULL,
    ADD closed_to INT UNSIGNED NULL,
    ADD UNIQUE KEY one_open_bounty (open_entry),
    ADD KEY by_poster (poster, collected_at),
    ADD KEY by_account (account, collected_at),
    ADD KEY by_creature (creature),
    ADD KEY by_expiry (state, expires_at),
    ADD KEY by_closed_to (closed_to, open_entry);
UPDATE hearsay_bounties FORCE INDEX (by_expiry) SET open_entry = entry WHERE state = 'open';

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
