-- A year of a realm with 6,500 bots and five humans, under schema 10, ending now. The humans have the odd guids
-- up to 9, and Ann (1) plays every day. Odd guids are of the Alliance. `n` counts from 1.
SET time_zone = '+00:00', @now = UTC_TIMESTAMP(), @ann = 10101;
CREATE TABLE ten (d INT PRIMARY KEY);
INSERT INTO ten VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
CREATE TABLE thousand (d INT PRIMARY KEY) SELECT 100 * a.d + 10 * b.d + c.d AS d FROM ten a, ten b, ten c;
CREATE TABLE counting (n BIGINT PRIMARY KEY)
SELECT 1000000 * a.d + 1000 * b.d + c.d + 1 AS n FROM ten a, thousand b, thousand c WHERE 1000 * a.d + b.d < 1600 ORDER BY n;

INSERT INTO characters (guid, account, name, race, class, level, online, creation_date)
SELECT n, n, IF(n = 1, 'Ann', CONCAT(CHAR(65 + n % 26), 'a', CHAR(97 + n DIV 26 % 26), 'o', CHAR(97 + n DIV 676), 'en')),
       2 - n % 2, 1, 20, 1, @now - INTERVAL 400 DAY
FROM counting WHERE n <= 6505;
INSERT INTO hearsay_characters (guid, name, race, class, level, bot, archetype, voice, temperament, motivation, habit, seen_at)
SELECT guid, name, race, class, level, guid > 9 OR guid % 2 = 0, '', '', '', '', '', @now FROM characters;
INSERT INTO hearsay_players SELECT persona, 0, @now - INTERVAL 1 HOUR, NULL, 0, NULL, 0, 0, 0 FROM hearsay_characters WHERE NOT bot;

-- On 5,000 creatures, of which 4,000 have one open. Ann has caused and collected 20 a day.
INSERT INTO hearsay_bounties (id, entry, creature, level, grade, place, state, copper, posted_at, first_killer, expires_at,
                              collected_at, collected_by, collector_guid, paid)
SELECT n, 1 + n % 5000, CONCAT('Dread Beast ', 1 + n % 5000), 1 + n % 5000 % 80, 'rare', 'Fen Hollow',
       IF(is_open, 'open', 'collected'), 500 + n % 5000, posted, killer.name, posted + INTERVAL 7 DAY,
       IF(is_open, NULL, posted + INTERVAL 1 HOUR), IF(is_open, NULL, hunter.name), IF(is_open, NULL, hunter.guid),
       IF(is_open OR hunter.bot, 0, 500)
FROM (SELECT n, n > 1596000 AS is_open, @now - INTERVAL (1600000 - n) * 19.7 SECOND AS posted FROM counting) AS b
STRAIGHT_JOIN hearsay_characters killer ON killer.guid = IF(n % 219 = 0, 1, 1 + n * 31 % 6505)
STRAIGHT_JOIN hearsay_characters hunter ON hunter.guid = IF(n % 219 = 9, 1, 1 + n * 37 % 6505);

-- 140,000 wipes of five, 1,400 of them Ann's, and the other deaths of 14 days.
INSERT INTO hearsay_incidents
SELECT n, 'closed', began, began + INTERVAL 5 SECOND, began + INTERVAL 35 SECOND, 0, 0, 12, n % 999, 0, 5, 'Fen Hollow', TRUE
FROM (SELECT n, @now - INTERVAL (140010 - n) * 225 SECOND AS began FROM counting WHERE n <= 140000) AS i;
INSERT INTO hearsay_deaths
SELECT n, IF(n <= 700000, (n + 4) DIV 5, 0), n, fell, fell, 0, 0, 12, n % 999, 0, 5, 'Fen Hollow', persona, name, bot, 1, 5,
       'creature', CONCAT('Dread Beast ', 1 + (n + 4) DIV 5 % 300), 0, '20201,40201'
FROM (SELECT n, @now - INTERVAL IF(n <= 700000, (140010 - (n + 4) DIV 5) * 225 - n % 5, (740100 - n) * 30) SECOND AS fell
      FROM counting WHERE n <= 740000) AS d
STRAIGHT_JOIN hearsay_characters ON guid = IF(n % 500 = 0, 1, 2 + n * 41 % 6504);
INSERT INTO hearsay_wipe_reports
SELECT persona, event_id, victim, happened_at, 5, killer, 'A wipe', REPEAT('It went badly. ', 40)
FROM hearsay_deaths WHERE NOT bot AND incident_id > 0;

-- 60 for each character. Ann has one each way with 2,000 of the Horde's 3,252.
INSERT INTO hearsay_grudges
SELECT k.persona, v.persona, 1 + (k.guid + d) % 7, 1 + (k.guid + d) % 5, d % 2, @now - INTERVAL 300 DAY,
       @now - INTERVAL k.guid + d * 7000 MINUTE, 'Fen Hollow'
FROM hearsay_characters k STRAIGHT_JOIN thousand ON d < 60
STRAIGHT_JOIN hearsay_characters v ON v.guid = 1 + (k.guid + d * 106) % 6504;
INSERT IGNORE INTO hearsay_grudges
SELECT IF(d, @ann, persona), IF(d, persona, @ann), 1 + guid % 23, 1 + guid % 5, 0, @now - INTERVAL 300 DAY,
       @now - INTERVAL guid HOUR, 'Fen Hollow'
FROM hearsay_characters, ten WHERE d < 2 AND race = 2 AND guid <= 4000;

-- 14 days of the feed. Ann whispers 200 times a day, and the others as often together.
INSERT INTO hearsay_events (id, happened_at, kind, payload, state, state_since, applied)
SELECT n, @now - INTERVAL (600000 - n) * 2 SECOND, IF(n % 107 = 0, 'chat', IF(n % 3, 'death', 'kill')),
       CONCAT('{"', IF(n % 107 = 0, 'who', IF(n % 3, 'victim', 'killer')), '":{"guid":', guid, ',"name":"', name,
              '","race":', race, ',"class":1,"level":20,"bot":', IF(bot, 'true', 'false'), '},',
              IF(n % 107 = 0, CONCAT('"channel":"', IF(n % 5, 'whisper', 'say'), '","text":"well met","to":[]'),
                 CONCAT('"', IF(n % 3, 'killer', 'victim'), '":{"entry":7,"name":"Dread Beast 7","rank":4,"level":20}')),
              ',"place":{"map":0,"instance":0,"zone":12,"x":1,"y":2,"z":5,"name":"Fen Hollow"}}'),
       'done', @now - INTERVAL (600000 - n) * 2 SECOND, TRUE
FROM counting STRAIGHT_JOIN hearsay_characters ON guid = IF(n % 107, 1 + n * 43 % 6505, IF(n % 2, 1, 3 + n % 8))
WHERE n <= 600000;
INSERT INTO hearsay_requests (id, kind, speaker_guid, target_guid, template, event_id, purpose, listener, brief, created_at,
                              deadline, state, said)
SELECT n, IF(n % 5, 'say', 'whisper'), 11, IF(n % 10, 3 + n % 4 * 2, 1), 'Well met.', n * 20, 'talk',
       IF(n % 10, 3 + n % 4 * 2, 1) * 10000 + 101, CONCAT('{"cast":[{"name":"Laaoaen"}],"rows":["', REPEAT('word ', 60), '"]}'),
       @now - INTERVAL (30000 - n) * 40 SECOND, @now, 'done', 'Well met.'
FROM counting WHERE n <= 30000;
INSERT INTO hearsay_commands (id, kind, speaker_guid, target_guid, text, event_id, state, created_at)
SELECT n, IF(n % 3, 'notice', 'say'), 11, 1 + n % 5 * 2, 'Well met.', n * 6, IF(n % 8, 'done', 'dropped'),
       @now - INTERVAL (100000 - n) * 12 SECOND
FROM counting WHERE n <= 100000;

-- Four days of facts, 500 of them about Ann. Each bot holds 40 beliefs: 32 seen, 7 heard, and one of the 20
-- stories that everyone is telling.
INSERT INTO hearsay_facts
SELECT n, ELT(1 + n % 7, 'kill', 'kill', 'pvp', 'pvp', 'promotion', 'bounty', IF(n % 5, 'wipe', 'guild')),
       @now - INTERVAL (232000 - n) * 1.45 SECOND, n, FALSE, persona, name, 'Fen Hollow', 1 + n % 4, 0,
       CONCAT('Dread Beast ', 1 + n % 5000), 'Rival'
FROM counting STRAIGHT_JOIN hearsay_characters ON guid = IF(n % 464 = 0, 1, 2 + n * 47 % 6504) WHERE n <= 232000;
INSERT IGNORE INTO hearsay_beliefs (holder, fact_id, freshness, confidence, hops, lineage)
SELECT persona, f.id, f.happened_at, IF(d < 32, 1, 0.36), IF(d < 32, 0, 2), IF(d < 32, NULL, '20201,40201')
FROM hearsay_characters STRAIGHT_JOIN thousand ON d < 40
STRAIGHT_JOIN hearsay_facts f ON f.id = 232000 - IF(d = 39, guid % 20 * 50, (guid * 7 + d * 1009) % IF(d < 32, 40000, 12000))
WHERE bot;

-- 20 for each character, and 2,000 bots have a feeling about Ann.
INSERT INTO hearsay_relations (holder, other, from_kills, from_wipes, from_party, from_talk)
SELECT h.persona, o.persona, 0, 0, 5 + (h.guid + d) % 50, 0
FROM hearsay_characters h STRAIGHT_JOIN thousand ON d < 19
STRAIGHT_JOIN hearsay_characters o ON o.guid = 2 + (h.guid + d * 211) % 6504;
INSERT INTO hearsay_relations (holder, other, from_kills, from_wipes, from_party, from_talk)
SELECT persona, @ann, -CAST(guid % 60 AS SIGNED), 0, 0, 9 FROM hearsay_characters WHERE bot AND guid <= 2005;

-- Half a year of memories: 5,000 of Ann, 100 of them her companion's, and 5,000 of each other human.
INSERT INTO hearsay_memories (holder, human, kind, happened_at, event_id, importance, text)
SELECT b.persona, h.persona, IF(n % 3, 'deed', 'whisper'), @now - INTERVAL (25000 - n) * 10 MINUTE, n * 20, 1 + n % 9,
       IF(n % 3, CONCAT(h.name, ' killed Dread Beast ', n % 5000, ' in Fen Hollow.'), 'well met')
FROM counting STRAIGHT_JOIN hearsay_characters h ON h.guid = 1 + n % 5 * 2
STRAIGHT_JOIN hearsay_characters b ON b.guid = IF(n % 250 = 0, 11, 13 + n % 701 * 2) WHERE n <= 25000;
INSERT INTO hearsay_conversations (human, bot, spoke_at)
SELECT h.persona, b.persona, @now - INTERVAL b.guid * 20 MINUTE
FROM hearsay_characters h, hearsay_characters b WHERE NOT h.bot AND b.bot AND b.race = 1 AND b.guid < 600;

-- 20,000 passing lineups with a deed each, and 4,000 bands with 20.
INSERT INTO hearsay_lineups
SELECT n, IF(n <= 4000, CONCAT('The Company of ', n), NULL), IF(n <= 4000, 6, 1), 1, FALSE,
       @now - INTERVAL IF(n <= 4000, (4000 - n) * 130, n % 2000) MINUTE, @now - INTERVAL 1 HOUR,
       IF(n <= 4000, NULL, @now + INTERVAL 2 DAY), 20, 0
FROM counting WHERE n <= 24000;
INSERT INTO hearsay_attendance
SELECT id, persona, sittings, sittings FROM hearsay_lineups STRAIGHT_JOIN ten ON d < 5
STRAIGHT_JOIN hearsay_characters ON guid = IF(d = 0 AND id % 200 = 0, 1, 2 + (id * 10 + d * 2) % 6503);
INSERT INTO hearsay_lineup_keys SELECT lineup_id * 100000007 + persona, lineup_id FROM hearsay_attendance;
INSERT INTO hearsay_deeds
SELECT id, d + 1, last_seen, 'kill', CONCAT(c.name, ' killed Dread Beast ', d, ' in Fen Hollow.')
FROM hearsay_lineups l STRAIGHT_JOIN thousand ON d < IF(l.name IS NULL, 1, 20)
STRAIGHT_JOIN hearsay_characters c ON guid = IF(id % 200 = 0, 1, 2 + id * 10 % 6503) WHERE d < 20;

-- 14 days of the pool.
INSERT INTO hearsay_pool_matches (id, profile, plan, seed, bots, tasks, state, created_at, ended_at)
SELECT n, 'patrol', '', 1, 2, 9, 'done', @now, @now FROM counting WHERE n <= 300;
INSERT INTO hearsay_pool_orders
SELECT n, 1 + n % 300, 11 + n % 650, 1, 1, 1, 'move', 1, 2, 3, 0, 0, 'local-1', NULL, @now, @now FROM counting WHERE n <= 60000;
INSERT INTO hearsay_pool_stuck (match_id, bot, map, x, y, z, remedy, happened_at)
SELECT 1 + n % 300, 11 + n % 650, 0, n % 997, n % 89, 0, 'retry', @now FROM counting WHERE n <= 1500;

DROP TABLE ten, thousand, counting;
