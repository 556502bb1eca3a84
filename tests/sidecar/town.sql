-- Adds to tests/realm/world.sql: every other kind of side row, and values that are easy to spoil.

CREATE TABLE waypoint_data (id INT UNSIGNED, point INT UNSIGNED, position_x FLOAT NOT NULL, orientation FLOAT NULL,
    PRIMARY KEY (id, point));
CREATE TABLE smart_scripts (entryorguid INT, source_type TINYINT UNSIGNED, id SMALLINT UNSIGNED, comment TEXT,
    PRIMARY KEY (entryorguid, source_type, id));
CREATE TABLE linked_respawn (guid INT UNSIGNED, linkedGuid INT UNSIGNED NOT NULL, linkType TINYINT UNSIGNED,
    PRIMARY KEY (guid, linkType));
CREATE TABLE creature_sparring (GUID INT UNSIGNED PRIMARY KEY, SparringPCT FLOAT NOT NULL,
    FOREIGN KEY (GUID) REFERENCES creature (guid));
CREATE TABLE creature_movement_override (SpawnId INT UNSIGNED PRIMARY KEY, Swim TINYINT UNSIGNED NULL);
CREATE TABLE game_event_model_equip (eventEntry TINYINT, guid INT UNSIGNED PRIMARY KEY);
CREATE TABLE game_event_npcflag (eventEntry TINYINT, guid INT UNSIGNED, PRIMARY KEY (guid, eventEntry));
CREATE TABLE game_event_npc_vendor (eventEntry SMALLINT, guid INT UNSIGNED, item INT UNSIGNED,
    PRIMARY KEY (eventEntry, guid, item));
-- No key, and columns that no release of the game has.
CREATE TABLE vehicle_accessory (guid INT UNSIGNED, `odd ``name?` VARBINARY(8), bits BIT(9), exact DOUBLE,
    latin VARCHAR(8) CHARACTER SET latin1, seen DATETIME(3), twice BIGINT AS (guid * 2));

UPDATE creature SET position_x = position_x + 1 / 7, position_z = SIN(guid) * 1000, wander_distance = EXP(-guid % 80);
UPDATE creature SET orientation = -1e-300, position_z = 3.4028234663852886e38 WHERE guid = 5001;
UPDATE creature SET Comment = CONCAT('it''s \\ "🐺" ?', CHAR(0 USING utf8mb4), '\r\n ') WHERE guid = 5002;
UPDATE creature SET Comment = '' WHERE guid = 5003;
UPDATE creature SET id2 = 0, id3 = 0;
UPDATE creature SET id2 = 81012, id3 = 81013 WHERE guid = 5004;
UPDATE creature SET id2 = 81012, id3 = 81012 WHERE guid = 5005;
UPDATE creature_addon SET path_id = 50110 WHERE guid = 5011;

INSERT INTO waypoint_data VALUES (50110, 1, 1095.123456, NULL), (50110, 2, 1096.654321, 0.1), (7, 1, 1, 1);
INSERT INTO smart_scripts VALUES (-5006, 0, 0, 'greets'), (-5006, 0, 1, 'bows'), (-5006, 1, 0, 'an object''s'),
    (5006, 0, 0, 'an entry''s');
-- 6001 stands outside the town. The last row ties two game objects.
INSERT INTO linked_respawn VALUES (5007, 6001, 0), (6002, 5008, 0), (5009, 77, 1), (77, 5009, 3), (5010, 5009, 2);
INSERT INTO creature_sparring VALUES (5008, 33.333333);
INSERT INTO creature_movement_override VALUES (5005, NULL);
INSERT INTO game_event_model_equip VALUES (90, 5001);
INSERT INTO game_event_npcflag VALUES (90, 5001), (91, 5001);
INSERT INTO game_event_npc_vendor VALUES (90, 5002, 1), (90, 5002, 2);
INSERT INTO vehicle_accessory (guid, `odd ``name?`, bits, exact, latin, seen)
    VALUES (5010, x'00ff80', b'100000001', 0.1e0 + 0.2e0, 'é', '2030-01-01 00:00:00.001');
