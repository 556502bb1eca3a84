-- Tells wipes from fights that were won, and keeps running totals of the reports.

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
