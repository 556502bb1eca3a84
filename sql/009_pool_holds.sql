-- The bots whose strategies the script may have changed. Playerbots saves such a change, so a row is written
-- before it and deleted only once the bot has them back. Only the script writes here; migrations may only add.
CREATE TABLE IF NOT EXISTS hearsay_pool_holds (
    bot      INT UNSIGNED NOT NULL PRIMARY KEY,
    -- New at each write, so that the script can read its write back, and a late delete misses a later hold.
    token    VARCHAR(64) NOT NULL,
    -- Its saved strategies in and out of combat, as "+a,+b". NULL gives it its defaults back.
    saved_co TEXT NULL,
    saved_nc TEXT NULL,
    -- The group that the pool put it in, or 0.
    party    INT UNSIGNED NOT NULL,
    taken_at DATETIME(3) NOT NULL DEFAULT (UTC_TIMESTAMP(3))
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
