-- A small invented world, in some of the columns of the game's own world database. atlas.lua has its zones.
-- The town of Tallowmere is the 40 spawns on map 0 with x from 1000 to 1200 and y from 400 to 600.

CREATE TABLE creature_template (
    entry      INT UNSIGNED NOT NULL DEFAULT 0,
    name       CHAR(100) NOT NULL,
    subname    CHAR(100) NULL,
    minlevel   TINYINT UNSIGNED NOT NULL DEFAULT 0,
    maxlevel   TINYINT UNSIGNED NOT NULL DEFAULT 0,
    faction    SMALLINT UNSIGNED NOT NULL DEFAULT 0,
    npcflag    INT UNSIGNED NOT NULL DEFAULT 0,
    `rank`     TINYINT UNSIGNED NOT NULL DEFAULT 0,
    type       TINYINT UNSIGNED NOT NULL DEFAULT 0,
    type_flags INT UNSIGNED NOT NULL DEFAULT 0,
    trainer_type  TINYINT NOT NULL DEFAULT 0,
    trainer_class TINYINT UNSIGNED NOT NULL DEFAULT 0,
    lootid        INT UNSIGNED NOT NULL DEFAULT 0,
    flags_extra   INT UNSIGNED NOT NULL DEFAULT 0,
    PRIMARY KEY (entry)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE creature (
    guid            INT UNSIGNED NOT NULL AUTO_INCREMENT,
    id1             INT UNSIGNED NOT NULL DEFAULT 0,
    id2             INT UNSIGNED NOT NULL DEFAULT 0,
    id3             INT UNSIGNED NOT NULL DEFAULT 0,
    map             SMALLINT UNSIGNED NOT NULL DEFAULT 0,
    zoneId          SMALLINT UNSIGNED NOT NULL DEFAULT 0,
    areaId          SMALLINT UNSIGNED NOT NULL DEFAULT 0,
    spawnMask       TINYINT UNSIGNED NOT NULL DEFAULT 1,
    phaseMask       INT UNSIGNED NOT NULL DEFAULT 1,
    position_x      FLOAT NOT NULL DEFAULT 0,
    position_y      FLOAT NOT NULL DEFAULT 0,
    position_z      FLOAT NOT NULL DEFAULT 0,
    orientation     FLOAT NOT NULL DEFAULT 0,
    spawntimesecs   INT UNSIGNED NOT NULL DEFAULT 120,
    wander_distance FLOAT NOT NULL DEFAULT 0,
    MovementType    TINYINT UNSIGNED NOT NULL DEFAULT 0,
    Comment         TEXT,
    PRIMARY KEY (guid),
    KEY idx_map (map),
    KEY idx_id (id1)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE creature_addon (
    guid    INT UNSIGNED NOT NULL DEFAULT 0,
    path_id INT UNSIGNED NOT NULL DEFAULT 0,
    mount   INT UNSIGNED NOT NULL DEFAULT 0,
    emote   INT UNSIGNED NOT NULL DEFAULT 0,
    auras   TEXT,
    PRIMARY KEY (guid)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE game_event_creature (
    eventEntry SMALLINT NOT NULL,
    guid       INT UNSIGNED NOT NULL DEFAULT 0,
    PRIMARY KEY (guid, eventEntry)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE pool_creature (
    guid        INT UNSIGNED NOT NULL DEFAULT 0,
    pool_entry  INT UNSIGNED NOT NULL DEFAULT 0,
    chance      FLOAT NOT NULL DEFAULT 0,
    description VARCHAR(255) NULL,
    PRIMARY KEY (guid)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE creature_formations (
    leaderGUID INT UNSIGNED NOT NULL DEFAULT 0,
    memberGUID INT UNSIGNED NOT NULL DEFAULT 0,
    dist       FLOAT NOT NULL DEFAULT 0,
    angle      FLOAT NOT NULL DEFAULT 0,
    groupAI    INT UNSIGNED NOT NULL DEFAULT 0,
    PRIMARY KEY (memberGUID)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE instance_encounters (
    entry       INT UNSIGNED NOT NULL DEFAULT 0,
    creditType  TINYINT UNSIGNED NOT NULL DEFAULT 0,
    creditEntry INT UNSIGNED NOT NULL DEFAULT 0,
    PRIMARY KEY (entry)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE updates (
    name      VARCHAR(200) NOT NULL,
    hash      CHAR(40) NULL DEFAULT '',
    state     ENUM('RELEASED', 'CUSTOM', 'MODULE', 'ARCHIVED', 'PENDING') NOT NULL DEFAULT 'RELEASED',
    timestamp TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    speed     INT UNSIGNED NOT NULL DEFAULT 0,
    PRIMARY KEY (name)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

-- rank: 0 normal, 1 elite, 2 rare elite, 3 boss, 4 rare. type: 1 beast, 7 humanoid, 8 critter, 11 totem.
INSERT INTO creature_template
    (entry, name, subname, minlevel, maxlevel, faction, npcflag, `rank`, type, type_flags) VALUES
    (80001, 'Burdock Boar', NULL, 12, 12, 14, 0, 0, 1, 0),
    (80002, 'Thicket Wolf', NULL, 14, 14, 14, 0, 0, 1, 0),
    (80003, 'Fen Leech', NULL, 22, 22, 14, 0, 0, 1, 0),
    (80004, 'Hedge Bandit', NULL, 18, 18, 14, 0, 0, 7, 0),
    (80005, 'Ashwing Vulture', NULL, 34, 34, 14, 0, 0, 1, 0),
    (80006, 'Scree Goat', NULL, 28, 28, 14, 0, 0, 1, 0),
    (80007, 'Mirkwater Smuggler', NULL, 41, 41, 14, 0, 0, 7, 0),
    (80008, 'Dust Skitterer', NULL, 37, 37, 14, 0, 0, 1, 0),
    (80009, 'Moss-Grown Ogre', NULL, 30, 30, 14, 0, 1, 7, 0),
    (80010, 'Steppe Thunderhoof', NULL, 42, 42, 14, 0, 1, 1, 0),
    (80011, 'Bandit Quartermaster', NULL, 24, 24, 14, 0, 1, 7, 0),
    (80012, 'Reach Matriarch', NULL, 48, 48, 14, 0, 1, 1, 0),
    (80013, 'Old Gristlejaw', NULL, 32, 32, 14, 0, 4, 1, 0),
    (80014, 'Gor''mak the Unwashed', NULL, 27, 27, 14, 0, 4, 7, 0),
    (80015, 'Duchess Pinch', NULL, 38, 38, 14, 0, 4, 1, 0),
    (80016, 'The Tax Collector', NULL, 44, 44, 14, 0, 4, 7, 0),
    (80017, 'Lesser Gerald', NULL, 19, 19, 14, 0, 4, 1, 0),
    (80018, 'Sootmane', NULL, 51, 51, 14, 0, 4, 1, 0),
    (80019, 'Mother Midge', NULL, 23, 23, 14, 0, 4, 1, 0),
    (80020, 'Baron Mudlark', NULL, 40, 40, 14, 0, 2, 7, 0),
    (80021, 'Vorrowmaw the Long', NULL, 63, 63, 14, 0, 3, 2, 4),
    (80022, 'Belfry Bat', NULL, 31, 31, 14, 0, 0, 6, 0),
    (80023, 'Belfry Sexton', NULL, 33, 33, 14, 0, 1, 6, 0),
    (80024, 'Abbot Undertow', NULL, 35, 35, 14, 0, 1, 6, 0),
    (80025, 'The Great Bell', NULL, 36, 36, 14, 0, 1, 4, 0),
    (80026, 'Clockwork Standard-Bearer', NULL, 40, 40, 14, 0, 1, 9, 0),
    (80027, 'Field Vole', NULL, 1, 1, 14, 0, 0, 8, 0),
    (80028, 'Kettle Totem', NULL, 30, 30, 14, 0, 0, 11, 0),
    (81001, 'Odile Wickmaker', 'Innkeeper', 30, 30, 35, 65537, 0, 7, 0),
    (81002, 'Barnaby Tuck', 'General Goods', 30, 30, 35, 128, 0, 7, 0),
    (81003, 'Hesper Anvilly', 'Blacksmith', 30, 30, 35, 4224, 0, 7, 0),
    (81004, 'Corwin Ledger', 'Banker', 30, 30, 35, 131072, 0, 7, 0),
    (81005, 'Pim Featherstone', 'Flight Master', 30, 30, 35, 8192, 0, 7, 0),
    (81006, 'Mayor Applewhite', NULL, 30, 30, 35, 3, 0, 7, 0),
    (81007, 'Sister Maud', 'Priest Trainer', 30, 30, 35, 48, 0, 7, 0),
    (81008, 'Sergeant Oakum', 'Warrior Trainer', 30, 30, 35, 48, 0, 7, 0),
    (81009, 'Nan Dimity', 'Baker', 30, 30, 35, 640, 0, 7, 0),
    (81010, 'Silas Gavel', 'Auctioneer', 30, 30, 35, 2097152, 0, 7, 0),
    (81011, 'Tallowmere Watchman', NULL, 30, 30, 35, 1, 0, 7, 0),
    (81012, 'Tallowmere Villager', NULL, 30, 30, 35, 1, 0, 7, 0),
    (81013, 'Tallowmere Chandler', NULL, 30, 30, 35, 1, 0, 7, 0),
    (81014, 'Lantern Fair Juggler', NULL, 30, 30, 35, 1, 0, 7, 0);

INSERT INTO instance_encounters (entry, creditEntry) VALUES (1, 80024), (2, 80025);

-- Tallowmere.
INSERT INTO creature (guid, id1, id2, id3, map, position_x, position_y, orientation) VALUES
    (5001, 81001, 0, 0, 0, 1049.8, 424.6, 2.5), (5002, 81002, 0, 0, 0, 1034.4, 417.6, 2.5),
    (5003, 81003, 0, 0, 0, 1179.4, 557.1, 4.7), (5004, 81004, 0, 0, 0, 1047.2, 507.0, 1.7),
    (5005, 81005, 0, 0, 0, 1037.8, 425.2, 1.3), (5006, 81006, 0, 0, 0, 1181.2, 562.5, 5.0),
    (5007, 81007, 0, 0, 0, 1157.1, 441.8, 1.9), (5008, 81008, 0, 0, 0, 1124.1, 544.1, 5.3),
    (5009, 81009, 0, 0, 0, 1172.2, 421.5, 3.8), (5010, 81010, 0, 0, 0, 1132.6, 501.1, 1.1),
    (5011, 81011, 0, 0, 0, 1095.0, 422.0, 5.8), (5012, 81011, 0, 0, 0, 1169.4, 509.1, 1.9),
    (5013, 81011, 0, 0, 0, 1177.7, 513.7, 5.5), (5014, 81011, 0, 0, 0, 1166.1, 501.6, 2.6),
    (5015, 81011, 0, 0, 0, 1118.8, 486.9, 1.0), (5016, 81011, 0, 0, 0, 1063.0, 559.4, 0.3),
    (5017, 81011, 0, 0, 0, 1013.8, 524.0, 1.7), (5018, 81011, 0, 0, 0, 1106.6, 494.5, 2.1),
    (5019, 81011, 0, 0, 0, 1194.5, 442.2, 2.6), (5020, 81011, 0, 0, 0, 1043.5, 525.2, 1.7),
    (5021, 81011, 0, 0, 0, 1072.6, 546.9, 2.0), (5022, 81011, 0, 0, 0, 1111.1, 576.8, 0.6),
    (5023, 81012, 0, 0, 0, 1016.7, 448.5, 4.7), (5024, 81012, 0, 0, 0, 1121.9, 450.1, 2.1),
    (5025, 81012, 0, 0, 0, 1038.7, 492.2, 0.3), (5026, 81012, 0, 0, 0, 1137.5, 575.2, 5.9),
    (5027, 81012, 0, 0, 0, 1144.6, 587.4, 0.1), (5028, 81012, 0, 0, 0, 1059.9, 588.5, 4.8),
    (5029, 81012, 0, 0, 0, 1083.0, 584.2, 3.8), (5030, 81012, 0, 0, 0, 1160.4, 460.7, 1.2),
    (5031, 81012, 0, 0, 0, 1089.4, 430.9, 2.4), (5032, 81012, 0, 0, 0, 1187.7, 467.9, 0.1),
    (5033, 81012, 81013, 0, 0, 1013.5, 437.2, 4.9), (5034, 81012, 81013, 0, 0, 1073.9, 460.2, 0.6),
    (5035, 81012, 81013, 0, 0, 1191.5, 485.6, 1.3), (5036, 81012, 81013, 81011, 0, 1016.3, 415.5, 1.0),
    (5037, 81013, 0, 0, 0, 1133.6, 433.4, 0.3), (5038, 81013, 0, 0, 0, 1098.2, 452.3, 6.2),
    (5039, 81014, 0, 0, 0, 1028.2, 505.6, 4.8), (5040, 81014, 0, 0, 0, 1082.8, 592.7, 3.0);

-- The wilds. The last two lie just outside the town's box, and inside it on another map.
INSERT INTO creature (guid, id1, id2, id3, map, position_x, position_y, orientation) VALUES
    (6001, 80001, 0, 0, 0, 1502.8, -407.3, 0.2), (6002, 80002, 0, 0, 1, 2543.1, -601.7, 5.5),
    (6003, 80003, 0, 0, 0, 4920.1, -301.7, 0.2), (6004, 80004, 0, 0, 1, 1575.5, -609.1, 1.3),
    (6005, 80005, 0, 0, 0, 1442.5, 143.7, 0.9), (6006, 80006, 0, 0, 1, 397.4, 213.6, 3.5),
    (6007, 80007, 0, 0, 0, 5845.3, -416.4, 5.6), (6008, 80008, 0, 0, 1, 3893.0, 49.0, 4.6),
    (6009, 80009, 0, 0, 0, 2966.9, -788.5, 1.3), (6010, 80010, 0, 0, 1, 5168.1, 179.7, 5.7),
    (6011, 80011, 0, 0, 0, 2052.2, -111.7, 5.0), (6012, 80012, 0, 0, 1, 3826.5, 77.8, 3.3),
    (6013, 80013, 0, 0, 0, 3897.4, -76.8, 1.7), (6014, 80014, 0, 0, 1, 5452.2, 247.5, 0.5),
    (6015, 80015, 0, 0, 0, 5732.3, 254.1, 4.1), (6016, 80016, 0, 0, 1, 358.4, 178.8, 0.8),
    (6017, 80017, 0, 0, 0, 5717.5, -99.4, 0.4), (6018, 80018, 0, 0, 1, 1070.1, -137.8, 3.5),
    (6019, 80019, 0, 0, 0, 4429.7, 213.0, 1.4), (6020, 80020, 0, 0, 1, 119.0, 206.8, 0.1),
    (6021, 80021, 0, 0, 0, 5183.3, -760.9, 5.0), (6022, 80022, 0, 0, 900, 1056.6, 37.8, 3.4),
    (6023, 80023, 0, 0, 900, 1075.7, -29.8, 4.2), (6024, 80024, 0, 0, 900, 966.1, 39.2, 4.8),
    (6025, 80025, 0, 0, 900, 994.3, 2.6, 0.2), (6026, 80026, 0, 0, 901, 906.8, 9.4, 3.0),
    (6027, 80027, 0, 0, 0, 995.0, 500.0, 0.0), (6028, 80002, 0, 0, 1, 1100.0, 500.0, 0.0);

INSERT INTO creature_addon (guid, emote, auras) VALUES (5003, 233, NULL), (5011, 333, ''), (5012, 333, '');
INSERT INTO game_event_creature (eventEntry, guid) VALUES (90, 5039), (90, 5040);
INSERT INTO pool_creature (guid, pool_entry, description) VALUES
    (5037, 700, 'Chandler'), (5038, 700, 'Chandler');
INSERT INTO creature_formations (leaderGUID, memberGUID, dist, angle, groupAI) VALUES
    (5011, 5011, 0, 0, 515), (5011, 5012, 3, 90, 515), (5011, 5013, 3, 270, 515);
INSERT INTO updates (name, hash) VALUES ('2025_01_01_00.sql', SHA1('the invented world'));

-- What questions are answered from. These tables have no spawn's guid, so city snapshots pass them by.

CREATE TABLE factiontemplate_dbc (ID INT PRIMARY KEY, Faction INT NOT NULL, Flags INT NOT NULL DEFAULT 0,
    FactionGroup INT NOT NULL, FriendGroup INT NOT NULL, EnemyGroup INT NOT NULL,
    Enemies_1 INT DEFAULT 0, Enemies_2 INT DEFAULT 0, Enemies_3 INT DEFAULT 0, Enemies_4 INT DEFAULT 0,
    Friend_1 INT DEFAULT 0, Friend_2 INT DEFAULT 0, Friend_3 INT DEFAULT 0, Friend_4 INT DEFAULT 0);
CREATE TABLE quest_template (ID INT UNSIGNED PRIMARY KEY, LogTitle TEXT, QuestLevel SMALLINT NOT NULL,
    MinLevel TINYINT UNSIGNED NOT NULL, QuestSortID SMALLINT NOT NULL, AllowableRaces INT UNSIGNED DEFAULT 0,
    QuestInfoID SMALLINT UNSIGNED DEFAULT 0, RewardNextQuest INT UNSIGNED DEFAULT 0, Flags INT UNSIGNED DEFAULT 0)
    DEFAULT CHARSET = utf8mb4;
CREATE TABLE quest_template_addon (ID INT UNSIGNED PRIMARY KEY, MaxLevel TINYINT UNSIGNED DEFAULT 0,
    AllowableClasses INT UNSIGNED DEFAULT 0, PrevQuestID INT DEFAULT 0, NextQuestID INT UNSIGNED DEFAULT 0,
    ExclusiveGroup INT DEFAULT 0, RequiredSkillID SMALLINT UNSIGNED DEFAULT 0,
    RequiredMinRepFaction SMALLINT UNSIGNED DEFAULT 0, RequiredMaxRepFaction SMALLINT UNSIGNED DEFAULT 0,
    SpecialFlags INT UNSIGNED DEFAULT 0);
CREATE TABLE creature_queststarter (id INT UNSIGNED, quest INT UNSIGNED, PRIMARY KEY (id, quest));
CREATE TABLE creature_questender LIKE creature_queststarter;
CREATE TABLE disables (sourceType INT UNSIGNED, entry INT UNSIGNED, PRIMARY KEY (sourceType, entry));
CREATE TABLE game_event_creature_quest (eventEntry TINYINT UNSIGNED, id INT UNSIGNED, quest INT UNSIGNED,
    PRIMARY KEY (id, quest));
CREATE TABLE game_event_seasonal_questrelation (questId INT UNSIGNED, eventEntry INT UNSIGNED,
    PRIMARY KEY (questId, eventEntry));
CREATE TABLE item_template (entry INT UNSIGNED PRIMARY KEY, name VARCHAR(255) NOT NULL) DEFAULT CHARSET = utf8mb4;
CREATE TABLE npc_vendor (entry INT UNSIGNED, item INT, PRIMARY KEY (entry, item));
CREATE TABLE creature_loot_template (Entry INT UNSIGNED, Item INT UNSIGNED, Reference INT NOT NULL,
    Chance FLOAT NOT NULL, PRIMARY KEY (Entry, Item));
CREATE TABLE reference_loot_template LIKE creature_loot_template;
CREATE TABLE dungeon_access_template (map_id INT UNSIGNED PRIMARY KEY, difficulty TINYINT UNSIGNED DEFAULT 0,
    min_level TINYINT UNSIGNED, min_avg_item_level SMALLINT UNSIGNED DEFAULT 0, comment VARCHAR(255));

-- Groups: 1 players, 2 Alliance, 4 Horde, 8 monsters. First the races, then the Alliance's people, monsters,
-- those who like everyone, and the Horde's people.
INSERT INTO factiontemplate_dbc (ID, Faction, FactionGroup, FriendGroup, EnemyGroup) VALUES
    (1, 1, 3, 2, 12), (3, 3, 3, 2, 12), (4, 4, 3, 2, 12), (115, 8, 3, 2, 12), (1629, 11, 3, 2, 12),
    (2, 2, 5, 4, 10), (5, 5, 5, 4, 10), (6, 6, 5, 4, 10), (116, 9, 5, 4, 10), (1610, 10, 5, 4, 10),
    (11, 20, 2, 2, 4), (14, 21, 8, 0, 1), (35, 22, 0, 1, 0), (85, 23, 4, 4, 2);

INSERT INTO creature_template (entry, name, subname, minlevel, maxlevel, faction, npcflag, type) VALUES
    (81015, 'Hollis Longstride', 'Hunter Trainer', 40, 40, 11, 48, 7),
    (81016, 'Warden Isolde', NULL, 40, 40, 11, 3, 7),
    (81017, 'Doctor Quillfeather', NULL, 35, 35, 35, 3, 7),
    (81018, 'Ebenezer Damp', 'Innkeeper', 30, 30, 35, 65665, 7),
    (81019, 'Chief Ulgra', NULL, 45, 45, 85, 3, 7),
    (81020, 'Tarn Emberhoof', 'Hunter Trainer', 40, 40, 85, 48, 7);
UPDATE creature_template SET trainer_class = CASE subname
    WHEN 'Warrior Trainer' THEN 1 WHEN 'Hunter Trainer' THEN 3 WHEN 'Priest Trainer' THEN 5 ELSE 0 END;
UPDATE creature_template SET lootid = entry WHERE faction = 14;

-- Two in Thistledown Vale, two in the Sallow Fens, and the Horde's two on the Cinder Steppe.
INSERT INTO creature (guid, id1, map, position_x, position_y) VALUES
    (7001, 81015, 0, 760, 240), (7002, 81016, 0, 1210, -30), (7003, 81017, 0, 2900, 120),
    (7004, 81018, 0, 2940, 150), (7005, 81019, 1, 900, 300), (7006, 81020, 1, 930, 310);

-- The first five suit a level 34 dwarf hunter, the second of them after the first. The others do not.
INSERT INTO quest_template (ID, LogTitle, QuestLevel, MinLevel, QuestSortID, AllowableRaces) VALUES
    (70001, 'A Word with the Vultures', 34, 30, 9001, 0), (70002, 'The Last Word', 35, 30, 9001, 0),
    (70003, 'Wax and Means', 33, 28, 9001, 0), (70004, 'Leeches on Account', 32, 28, 9002, 0),
    (70005, 'A Second Opinion', 35, 30, 9002, 1101),
    (70006, 'Ashes to Order', 34, 30, 9004, 0), (70007, 'Strictly Horde Business', 34, 30, 9001, 690),
    (70008, 'A Light for the Lamps', 34, 30, 9001, 0), (70009, 'The Cancelled Parade', 34, 30, 9001, 0),
    (70010, '<UNUSED> Turnips', 34, 30, 9001, 0), (70011, 'Lanterns Aloft', 34, 30, 9001, 0),
    (70012, 'Keep Them in the Air', 34, 30, 9001, 0), (70013, 'Boars Again', 12, 8, 9001, 0),
    (70014, 'The Long Worm', 60, 55, 9002, 0), (70015, 'A Letter for the Chief', 34, 30, 9001, 0);
INSERT INTO quest_template_addon (ID, PrevQuestID, AllowableClasses) VALUES (70002, 70001, 0), (70008, 0, 128);
INSERT INTO disables VALUES (1, 70009);
INSERT INTO game_event_seasonal_questrelation VALUES (70011, 90);
INSERT INTO creature_queststarter VALUES
    (81016, 70001), (81016, 70002), (81006, 70003), (81017, 70004), (81017, 70005), (81019, 70006),
    (81006, 70007), (81006, 70008), (81006, 70009), (81006, 70010), (81006, 70011), (81014, 70012),
    (81006, 70013), (81017, 70014), (81006, 70015);
INSERT INTO creature_questender
    SELECT CASE quest WHEN 70005 THEN 81006 WHEN 70015 THEN 81019 ELSE id END, quest FROM creature_queststarter;

INSERT INTO item_template VALUES
    (60001, 'Tallow Candle'), (60002, 'Beeswax Candle'), (60003, 'Blunt Arrow'), (60004, 'Seed Cake'),
    (60005, 'Vulture Feather'), (60006, 'Boar Bristle'), (60007, 'Tarnished Clapper'), (60008, 'Mayoral Chain');
-- A negative item, or a Reference, stands for another list.
INSERT INTO npc_vendor VALUES
    (81002, 60001), (81002, 60002), (81002, 60003), (81009, 60004), (81018, -81009);
INSERT INTO creature_loot_template VALUES (80005, 60005, 0, 40), (80001, 60006, 0, 60), (80025, 1, 500, 100);
INSERT INTO reference_loot_template VALUES (500, 60007, 0, 0);
INSERT INTO dungeon_access_template (map_id, min_level, comment) VALUES (900, 25, 'The Drowned Belfry');
