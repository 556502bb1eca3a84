-- A city's baselines count from 1, and the highest is the current one. None is ever deleted.
CREATE TABLE IF NOT EXISTS hearsay_city_baselines (
    city     VARCHAR(60) NOT NULL,
    number   INT UNSIGNED NOT NULL,
    name     VARCHAR(60) NOT NULL,
    box      VARCHAR(200) NOT NULL,
    taken_at DATETIME(3) NOT NULL,
    spawns   INT UNSIGNED NOT NULL,
    PRIMARY KEY (city, number)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- A baseline's file, as `city export` writes it, in parts that fit any max_allowed_packet.
CREATE TABLE IF NOT EXISTS hearsay_city_parts (
    city   VARCHAR(60) NOT NULL,
    number INT UNSIGNED NOT NULL,
    part   INT UNSIGNED NOT NULL,
    bytes  MEDIUMBLOB NOT NULL,
    PRIMARY KEY (city, number, part)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- `city` events whose snapshot is still to be taken.
CREATE TABLE IF NOT EXISTS hearsay_city_requests (
    event_id BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    name     VARCHAR(100) NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
