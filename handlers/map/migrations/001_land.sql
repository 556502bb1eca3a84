-- The land of each zone, as the squares in which some creature stands. Without the DBC files, a map's is all in zone 0.
CREATE TABLE IF NOT EXISTS hearsay_map_zones (
    map       SMALLINT UNSIGNED NOT NULL,
    zone      SMALLINT UNSIGNED NOT NULL,
    name      VARCHAR(100) NULL,
    continent VARCHAR(100) NULL,
    -- "NORTH WEST" of each, with spaces between.
    squares   MEDIUMTEXT NOT NULL,
    -- JSON: the [name, x, y] of its towns and other parts.
    places    TEXT NOT NULL,
    PRIMARY KEY (map, zone)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Where each rare, elite and boss of the open world stands.
CREATE TABLE IF NOT EXISTS hearsay_map_lairs (
    entry INT UNSIGNED NOT NULL PRIMARY KEY,
    map   SMALLINT UNSIGNED NOT NULL,
    zone  SMALLINT UNSIGNED NOT NULL,
    x     INT NOT NULL,
    y     INT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
