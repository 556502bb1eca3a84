-- Adds to tests/realm/world.sql what the guide's answers are made of.

ALTER TABLE creature_template ADD skinloot INT UNSIGNED NOT NULL DEFAULT 0, ADD family TINYINT NOT NULL DEFAULT 0;
UPDATE creature_template SET skinloot = 1 WHERE name = 'Thicket Wolf';
UPDATE creature_template SET family = 7 WHERE name = 'Ashwing Vulture';
INSERT INTO creature_template (entry, name, subname, minlevel, maxlevel, faction, npcflag) VALUES
    (83001, 'Delver Pitt', 'Mining Trainer', 30, 30, 11, 16), (83002, 'Ostler Bray', 'Riding Trainer', 30, 30, 11, 16),
    (83003, 'Dame Parry', 'Weapon Master', 30, 30, 11, 16), (83004, 'Wing Commander Aloft', NULL, 30, 30, 11, 8192),
    (83005, 'Groom Tansy', NULL, 30, 30, 11, 4194304), (83006, 'Bosun Keel', 'Dockmaster', 30, 30, 11, 1),
    (83007, 'Duchess Marl', 'Margravine', 40, 40, 11, 1);
INSERT INTO creature (id1, map, position_x, position_y) VALUES (83001, 0, 1100, 0), (83002, 0, 900, 0),
    (83003, 0, 1000, 100), (83004, 0, -8500, 1200), (83005, 0, 1000, -100), (83006, 0, -8641, 1331), (83007, 0, 1050, 0);
CREATE TABLE npc_trainer (ID INT UNSIGNED, SpellID INT, MoneyCost INT, ReqSkillLine INT, ReqSkillRank INT, ReqLevel INT);
INSERT INTO npc_trainer VALUES (83001, 2575, 10, 186, 0, 1), (83002, 33388, 40000, 762, 0, 20), (83003, 201, 1000, 0, 0, 0),
    (81015, 11, 500, 0, 0, 34), (81015, 12, 700, 0, 0, 36), (81015, 13, 800, 0, 0, 36), (81015, 14, 900, 0, 0, 60);

ALTER TABLE item_template ADD Quality TINYINT DEFAULT 1, ADD class TINYINT DEFAULT 15, ADD subclass TINYINT DEFAULT 0,
    ADD BuyPrice INT DEFAULT 0, ADD SellPrice INT DEFAULT 0, ADD BuyCount INT DEFAULT 1;
INSERT INTO item_template (entry, name, class, subclass) VALUES (60009, 'Roomy Satchel', 1, 0), (60010, 'Tin Ore', 7, 7),
    (60011, 'Shaggy Pelt', 7, 6), (60012, 'Sexton''s Spade', 2, 4);
UPDATE item_template SET class = 6, subclass = 2, BuyPrice = 10, BuyCount = 200 WHERE name = 'Blunt Arrow';
UPDATE item_template SET class = 0, subclass = 5, BuyPrice = 125, SellPrice = 31 WHERE name = 'Seed Cake';
UPDATE item_template SET Quality = 3 WHERE name = 'Tarnished Clapper';
INSERT INTO npc_vendor VALUES (81002, 60009);
CREATE TABLE skinning_loot_template LIKE creature_loot_template;
CREATE TABLE gameobject_loot_template LIKE creature_loot_template;
INSERT INTO skinning_loot_template VALUES (1, 60011, 0, 100);
INSERT INTO gameobject_loot_template VALUES (5, 60010, 0, 100);
CREATE TABLE gameobject_template (entry INT UNSIGNED, name VARCHAR(100), type INT, Data0 INT, Data1 INT);
CREATE TABLE gameobject (guid INT, id INT, map INT DEFAULT 0, zoneId INT DEFAULT 0, phaseMask INT DEFAULT 1,
    position_x FLOAT, position_y FLOAT, position_z FLOAT DEFAULT 0);
INSERT INTO gameobject_template VALUES (1, 'Mailbox', 19, 0, 0), (2, 'Tin Vein', 3, 0, 5);
INSERT INTO gameobject (guid, id, position_x, position_y) VALUES (1, 1, 1000, 40), (2, 2, 1000, -600);

ALTER TABLE quest_template ADD RequiredNpcOrGo1 INT DEFAULT 0, ADD RequiredNpcOrGoCount1 INT DEFAULT 0,
    ADD RequiredItemId1 INT DEFAULT 0, ADD RequiredItemCount1 INT DEFAULT 0, ADD RewardMoney INT DEFAULT 0,
    ADD RewardItem1 INT DEFAULT 0;
UPDATE quest_template SET RequiredItemId1 = 60005, RequiredItemCount1 = 8, RewardMoney = 250, RewardItem1 = 60012 WHERE ID = 70001;
UPDATE quest_template SET RequiredNpcOrGo1 = 80001, RequiredNpcOrGoCount1 = 5 WHERE ID = 70003;
INSERT INTO quest_template (ID, LogTitle, QuestLevel, MinLevel, QuestSortID, Flags) VALUES
    (70020, 'Silence the Bell', 35, 30, 9900, 0), (70021, 'Sweeping Up', 30, 25, 9001, 4096);
INSERT INTO creature_queststarter VALUES (81016, 70020), (81006, 70021);
INSERT INTO creature_questender VALUES (81016, 70020), (81006, 70021);
CREATE TABLE quest_poi (QuestID INT, id INT, ObjectiveIndex INT, MapID INT, WorldMapAreaId INT);
CREATE TABLE quest_poi_points (QuestID INT, Idx1 INT, X INT, Y INT);
INSERT INTO quest_poi VALUES (70001, 0, 4, 0, 1);
INSERT INTO quest_poi_points VALUES (70001, 0, 480, 0), (70001, 0, 520, 0);

CREATE TABLE game_tele (id INT, name VARCHAR(100), position_x FLOAT, position_y FLOAT, position_z FLOAT, map INT);
INSERT INTO game_tele VALUES (1, 'Tallowmere', 1000, 0, 0, 0), (2, 'WidowsReach', 3500, 500, 0, 0);
ALTER TABLE instance_encounters ADD lastEncounterDungeon INT DEFAULT 0, ADD comment VARCHAR(255) DEFAULT '';
DELETE FROM instance_encounters;
INSERT INTO instance_encounters SELECT entry, 0, entry, name = 'The Great Bell', name FROM creature_template
    WHERE name IN ('Abbot Undertow', 'The Great Bell');
