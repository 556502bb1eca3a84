-- A year for the benchmark. Each day has 250 entries of five humans, each with a party of four, and 150 of others.
CREATE TABLE digits (digit INT PRIMARY KEY);
INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
CREATE TABLE numbers (n INT PRIMARY KEY)
    SELECT a.digit + 10 * b.digit + 100 * c.digit + 1000 * d.digit + 10000 * e.digit + 100000 * f.digit AS n
    FROM digits a, digits b, digits c, digits d, digits e, digits f WHERE f.digit < 2 HAVING n < 365 * 400;

INSERT INTO characters (guid, name, race, class, level) SELECT n, CONCAT('Char', n), 1, 1, 60 FROM numbers WHERE n BETWEEN 1 AND 650;
INSERT INTO hearsay_characters (guid, name, race, class, level, bot, archetype, voice, temperament, motivation, habit, seen_at, persona)
    SELECT guid, name, 1, 1, 60, guid > 5, '', '', '', '', '', UTC_TIMESTAMP(), guid * 10000 + 101 FROM characters;

INSERT INTO hearsay_chronicle
    SELECT UTC_TIMESTAMP() - INTERVAL (365 * 400 - n) * 216 SECOND, n, IF(n % 4001 = 0, 'band', ELT(1 + n % 3, 'kill', 'bounty', 'promotion')),
        IF(n % 8 < 5, 2, 1), doer * 10000 + 101, CONCAT('Char', doer), 'Stranglethorn Vale', 1 + n % 5,
        IF(n % 3 = 2, (1 + n % 70) * 10000 + 101, 0), CONCAT('Bloodsail Admiral ', n % 500), IF(n % 3 = 2, 'Nemesis', NULL),
        0, 1 + n % 40, n % 9000, n % 4000, IF(n % 4001 = 0, CONCAT('band ', n), NULL)
    FROM (SELECT n, IF(n % 8 < 5, 1 + n % 8, 6 + n % 200) AS doer FROM numbers) AS doers ORDER BY n;
INSERT IGNORE INTO hearsay_chronicle_cast
    SELECT IF(digit, (6 + (mark DIV 400 * 4 + digit) % 40) * 10000 + 101, doer_persona), happened_at, mark
    FROM hearsay_chronicle STRAIGHT_JOIN digits ON digit < IF(concern = 2, 5, 2) ORDER BY happened_at;
INSERT INTO hearsay_chronicle_tallies
    SELECT doer_persona, IF(kind = 'kill', 'trophy', 'death'), object, 0, COUNT(*), MAX(happened_at)
    FROM hearsay_chronicle WHERE concern = 2 GROUP BY 1, 2, 3;

ANALYZE TABLE hearsay_chronicle, hearsay_chronicle_cast, hearsay_chronicle_tallies;
