-- The game's tables in a characters database: its own table and column names, but only those of use to us.

CREATE TABLE characters (
    guid       INT UNSIGNED NOT NULL DEFAULT 0,
    account    INT UNSIGNED NOT NULL DEFAULT 0,
    name       VARCHAR(12) COLLATE utf8mb4_bin NOT NULL,
    race       TINYINT UNSIGNED NOT NULL DEFAULT 0,
    class      TINYINT UNSIGNED NOT NULL DEFAULT 0,
    gender     TINYINT UNSIGNED NOT NULL DEFAULT 0,
    level      TINYINT UNSIGNED NOT NULL DEFAULT 0,
    money      INT UNSIGNED NOT NULL DEFAULT 0,
    position_x FLOAT NOT NULL DEFAULT 0,
    position_y FLOAT NOT NULL DEFAULT 0,
    position_z FLOAT NOT NULL DEFAULT 0,
    map        SMALLINT UNSIGNED NOT NULL DEFAULT 0,
    zone       SMALLINT UNSIGNED NOT NULL DEFAULT 0,
    online     TINYINT UNSIGNED NOT NULL DEFAULT 0,
    creation_date TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    deleteDate INT UNSIGNED NULL,
    PRIMARY KEY (guid),
    KEY idx_name (name)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE mail (
    id           INT UNSIGNED NOT NULL DEFAULT 0,
    stationery   TINYINT NOT NULL DEFAULT 41,
    sender       INT UNSIGNED NOT NULL DEFAULT 0,
    receiver     INT UNSIGNED NOT NULL DEFAULT 0,
    subject      LONGTEXT,
    body         LONGTEXT,
    expire_time  INT UNSIGNED NOT NULL DEFAULT 0,
    deliver_time INT UNSIGNED NOT NULL DEFAULT 0,
    money        INT UNSIGNED NOT NULL DEFAULT 0,
    PRIMARY KEY (id),
    KEY idx_receiver (receiver)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE `groups` (
    guid       INT UNSIGNED NOT NULL DEFAULT 0,
    leaderGuid INT UNSIGNED NOT NULL DEFAULT 0,
    groupType  TINYINT UNSIGNED NOT NULL DEFAULT 0,
    PRIMARY KEY (guid)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE group_member (
    guid       INT UNSIGNED NOT NULL DEFAULT 0,
    memberGuid INT UNSIGNED NOT NULL DEFAULT 0,
    PRIMARY KEY (memberGuid)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE guild (
    guildid    INT UNSIGNED NOT NULL DEFAULT 0,
    name       VARCHAR(24) NOT NULL DEFAULT '',
    leaderguid INT UNSIGNED NOT NULL DEFAULT 0,
    createdate INT UNSIGNED NOT NULL DEFAULT 0,
    PRIMARY KEY (guildid)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE guild_member (
    guildid INT UNSIGNED NOT NULL DEFAULT 0,
    guid    INT UNSIGNED NOT NULL DEFAULT 0,
    `rank`  TINYINT UNSIGNED NOT NULL DEFAULT 0,
    UNIQUE KEY guid_key (guid),
    KEY guildid_key (guildid)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE creature_respawn (
    guid        INT UNSIGNED NOT NULL DEFAULT 0,
    respawnTime INT UNSIGNED NOT NULL DEFAULT 0,
    mapId       SMALLINT UNSIGNED NOT NULL DEFAULT 0,
    instanceId  INT UNSIGNED NOT NULL DEFAULT 0,
    PRIMARY KEY (guid, instanceId)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE character_queststatus (
  guid INT UNSIGNED NOT NULL,
  quest INT UNSIGNED NOT NULL,
  status TINYINT UNSIGNED NOT NULL DEFAULT 3,
  PRIMARY KEY (guid, quest)
);

CREATE TABLE character_queststatus_rewarded (
  guid INT UNSIGNED NOT NULL,
  quest INT UNSIGNED NOT NULL,
  active TINYINT UNSIGNED NOT NULL DEFAULT 1,
  PRIMARY KEY (guid, quest)
);

CREATE TABLE character_homebind (guid INT UNSIGNED PRIMARY KEY, zoneId SMALLINT UNSIGNED NOT NULL DEFAULT 0,
    mapId SMALLINT UNSIGNED NOT NULL DEFAULT 0, posX FLOAT NOT NULL DEFAULT 0, posY FLOAT NOT NULL DEFAULT 0,
    posZ FLOAT NOT NULL DEFAULT 0);
CREATE TABLE character_pet (id INT UNSIGNED PRIMARY KEY, entry INT UNSIGNED NOT NULL, owner INT UNSIGNED NOT NULL,
    name VARCHAR(21) NOT NULL, slot TINYINT UNSIGNED NOT NULL DEFAULT 0, KEY owner (owner)) DEFAULT CHARSET = utf8mb4;
CREATE TABLE character_skills (guid INT UNSIGNED, skill SMALLINT UNSIGNED, value SMALLINT UNSIGNED NOT NULL,
    PRIMARY KEY (guid, skill));
CREATE TABLE character_inventory (guid INT UNSIGNED NOT NULL, bag INT UNSIGNED NOT NULL, slot TINYINT UNSIGNED NOT NULL,
    item INT UNSIGNED PRIMARY KEY, UNIQUE KEY guid (guid, bag, slot));
CREATE TABLE item_instance (guid INT UNSIGNED PRIMARY KEY, itemEntry INT UNSIGNED NOT NULL);
