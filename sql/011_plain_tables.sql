-- Leaves only plain tables, which every mysqldump can save and restore: the view becomes a table, and the
-- generated columns become columns that the sidecar fills. Each table is rebuilt once, so its new columns and
-- keys come in the same statement.

SET @hearsay_step = IF(
    EXISTS (SELECT 1 FROM information_schema.TABLES
            WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'hearsay_feed' AND TABLE_TYPE = 'VIEW'),
    'DROP VIEW hearsay_feed',
    'DO 0');
PREPARE hearsay_step FROM @hearsay_step;
EXECUTE hearsay_step;
DEALLOCATE PREPARE hearsay_step;

-- The feed as a log: one row for each event that has been handled or set aside, pruned with it.
CREATE TABLE IF NOT EXISTS hearsay_feed (
    id      BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    `when`  DATETIME(3) NOT NULL,
    kind    VARCHAR(64) NOT NULL,
    who     VARCHAR(255) NULL,
    what    TEXT NULL,
    `where` VARCHAR(255) NULL,
    state   ENUM('done', 'failed') NOT NULL,
    KEY by_kind (kind)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- An id counter that had fallen behind its table got these blamed, though nothing is wrong with them.
UPDATE hearsay_events FORCE INDEX (by_state) SET state = 'pending', error = NULL
WHERE state = 'failed' AND error LIKE '%database error 1062:%';

-- The servers raise an error on broken or deeply nested JSON, so such a payload is read as an empty one.
INSERT IGNORE INTO hearsay_feed (id, `when`, kind, who, what, `where`, state)
SELECT id, happened_at, kind,
       CASE kind WHEN 'kill' THEN killer WHEN 'death' THEN victim ELSE actor END,
       CASE
           WHEN state = 'failed' THEN error
           WHEN kind = 'kill' THEN CONCAT('killed ', victim)
           WHEN kind = 'death' THEN COALESCE(CONCAT('was killed by ', killer), 'died')
           WHEN kind = 'login' THEN 'logged in'
           WHEN kind = 'logout' THEN 'logged out'
           WHEN kind = 'chat' THEN CONCAT(channel, ': ', words)
           WHEN kind = 'command' THEN CONCAT('typed ', words)
           WHEN kind = 'city' THEN CONCAT('snapshot of ', city)
       END,
       COALESCE(NULLIF(place, ''), CONCAT('zone ', zone)),
       CONCAT(state)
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
            FROM hearsay_events WHERE state <> 'pending') AS readable) AS parts;

-- `account` and `born` are the game's account and creation date, in Unix time. 0 while it has not told us.
ALTER TABLE hearsay_characters
    MODIFY persona BIGINT UNSIGNED NOT NULL,
    ADD account INT UNSIGNED NOT NULL DEFAULT 0,
    ADD born INT UNSIGNED NOT NULL DEFAULT 0,
    ADD KEY by_name (name),
    ADD KEY by_bot (bot);

ALTER TABLE hearsay_departed
    MODIFY guid INT UNSIGNED NOT NULL,
    ADD account INT UNSIGNED NOT NULL DEFAULT 0,
    ADD born INT UNSIGNED NOT NULL DEFAULT 0;

-- `liking` is the sum of the four reasons, rounded, from -100 to 100.
ALTER TABLE hearsay_relations MODIFY liking SMALLINT NOT NULL DEFAULT 0, ADD KEY by_other (other, liking);
