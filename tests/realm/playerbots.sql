-- The one table of playerbots' own database that the script reads.

CREATE TABLE playerbots_db_store (
    guid    INT NOT NULL,
    `key`   VARCHAR(32) NOT NULL,
    `value` VARCHAR(255) NULL,
    KEY by_guid (guid)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;
