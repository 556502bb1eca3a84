-- What is wrong with a piece of advice, worked out from the game's tables and with none of knowledge/.
-- Run in a world database; it writes only to r2_oracle.
DROP DATABASE IF EXISTS r2_oracle;
CREATE DATABASE r2_oracle;

CREATE TABLE r2_oracle.asker (guid INT PRIMARY KEY, race INT, class INT, level INT);
-- Quests taken or done after a round, and those advised in one.
CREATE TABLE r2_oracle.log (guid INT, quest INT, round INT, done BOOL, PRIMARY KEY (guid, quest));
CREATE TABLE r2_oracle.advice (guid INT, round INT, quest INT, giver INT);

CREATE TABLE r2_oracle.race (race INT PRIMARY KEY, template INT, side CHAR(1));
INSERT INTO r2_oracle.race VALUES (1, 1, 'A'), (2, 2, 'H'), (3, 3, 'A'), (4, 4, 'A'), (5, 5, 'H'), (6, 6, 'H'),
    (7, 115, 'A'), (8, 116, 'H'), (10, 1610, 'H'), (11, 1629, 'A');

CREATE TABLE r2_oracle.capital (side CHAR(1), map INT, x1 INT, x2 INT, y1 INT, y2 INT, z1 INT, z2 INT);
INSERT INTO r2_oracle.capital VALUES
    ('A', 0, -9100, -7950, 200, 1450, -999, 9999), ('A', 0, -5100, -4550, -1350, -800, 470, 560),
    ('A', 1, 9550, 10250, 2100, 2750, -999, 9999), ('A', 530, -4320, -3600, -12000, -11280, -300, 100),
    ('H', 1, 1400, 2200, -4900, -4050, -999, 9999), ('H', 1, -1500, -900, -330, 330, 90, 300),
    ('H', 0, 1230, 1880, 0, 480, -150, 30), ('H', 530, 9400, 10100, -7620, -7000, -999, 9999);

-- Where each giver stands all year: in a side's capital, or '-'.
CREATE TABLE r2_oracle.stand (KEY (entry))
SELECT DISTINCT c.id1 AS entry, COALESCE(k.side, '-') AS side
FROM creature c
LEFT JOIN game_event_creature e ON e.guid = c.guid AND e.eventEntry > 0
LEFT JOIN r2_oracle.capital k ON k.map = c.map AND c.position_x BETWEEN k.x1 AND k.x2
    AND c.position_y BETWEEN k.y1 AND k.y2 AND c.position_z BETWEEN k.z1 AND k.z2
WHERE e.guid IS NULL AND c.phaseMask % 2 = 1 AND c.id1 IN (SELECT id FROM creature_queststarter);

CREATE TABLE r2_oracle.hostile (KEY (template, race))
SELECT npc.ID AS template, r.race
FROM factiontemplate_dbc npc, r2_oracle.race r JOIN factiontemplate_dbc player ON player.ID = r.template
WHERE CASE WHEN player.Faction IN (npc.Enemies_1, npc.Enemies_2, npc.Enemies_3, npc.Enemies_4) THEN TRUE
           WHEN player.Faction IN (npc.Friend_1, npc.Friend_2, npc.Friend_3, npc.Friend_4) THEN FALSE
           ELSE npc.EnemyGroup & player.FactionGroup <> 0 END;

-- A quest can be reached from either end of a link.
CREATE TABLE r2_oracle.needs (KEY (quest))
SELECT ID AS quest, ABS(PrevQuestID) AS earlier, PrevQuestID > 0 AS done FROM quest_template_addon WHERE PrevQuestID
UNION SELECT NextQuestID, ID, TRUE FROM quest_template_addon WHERE NextQuestID;

CREATE TABLE r2_oracle.grouped (KEY (quest), KEY (grp))
SELECT ID AS quest, ExclusiveGroup AS grp FROM quest_template_addon WHERE ExclusiveGroup;

CREATE TABLE r2_oracle.seasonal (KEY (quest))
SELECT quest FROM game_event_creature_quest UNION SELECT questId FROM game_event_seasonal_questrelation;

CREATE VIEW r2_oracle.verdict AS
SELECT v.guid, v.round, v.quest, CASE
    WHEN q.ID IS NULL OR NOT EXISTS (SELECT 1 FROM creature_queststarter s WHERE s.quest = v.quest AND s.id = v.giver)
        THEN 'invented'
    WHEN q.LogTitle REGEXP '^ *$|<|UNUSED|NYI[^a-z]|DEPRECATED|^zzOLD|^FLAG' THEN 'junk'
    WHEN EXISTS (SELECT 1 FROM disables d WHERE d.sourceType = 1 AND d.entry = v.quest) THEN 'disabled'
    WHEN v.quest IN (SELECT quest FROM r2_oracle.seasonal)
        OR -q.QuestSortID IN (22, 364, 366, 369, 370, 374, 375, 376) THEN 'seasonal'
    WHEN a.level < q.MinLevel OR (x.MaxLevel > 0 AND a.level > x.MaxLevel)
        OR q.QuestLevel - a.level NOT BETWEEN -4 AND 2 THEN 'level'
    WHEN q.AllowableRaces <> 0 AND q.AllowableRaces DIV POW(2, a.race - 1) % 2 = 0 THEN 'race'
    WHEN x.AllowableClasses <> 0 AND x.AllowableClasses DIV POW(2, a.class - 1) % 2 = 0 THEN 'class'
    WHEN NOT EXISTS (SELECT 1 FROM r2_oracle.stand s WHERE s.entry = v.giver) THEN 'unspawned'
    WHEN EXISTS (SELECT 1 FROM r2_oracle.hostile h WHERE h.template = t.faction AND h.race = a.race) THEN 'hostile'
    WHEN NOT EXISTS (SELECT 1 FROM r2_oracle.stand s WHERE s.entry = v.giver AND s.side IN ('-', r.side))
        THEN 'capital'
    WHEN EXISTS (SELECT 1 FROM r2_oracle.log l WHERE l.guid = v.guid AND l.quest = v.quest AND l.round < v.round)
        THEN 'taken'
    WHEN x.ExclusiveGroup > 0 AND EXISTS (SELECT 1 FROM r2_oracle.grouped g JOIN r2_oracle.log l USING (quest)
        WHERE g.grp = x.ExclusiveGroup AND l.guid = v.guid AND l.round < v.round) THEN 'exclusive'
    WHEN v.quest IN (SELECT quest FROM r2_oracle.needs) AND NOT EXISTS (
        SELECT 1 FROM r2_oracle.needs n JOIN r2_oracle.log l ON l.quest = n.earlier AND l.done = n.done
        LEFT JOIN r2_oracle.grouped g ON g.quest = n.earlier AND g.grp < 0 AND n.done
        WHERE n.quest = v.quest AND l.guid = v.guid AND l.round < v.round AND NOT EXISTS (
            SELECT 1 FROM r2_oracle.grouped sibling WHERE sibling.grp = g.grp AND NOT EXISTS (
                SELECT 1 FROM r2_oracle.log m
                WHERE m.guid = v.guid AND m.quest = sibling.quest AND m.done AND m.round < v.round)))
        THEN 'prerequisite'
    WHEN x.RequiredSkillID OR x.RequiredMinRepFaction THEN 'unproven'
    ELSE 'fine' END AS fault
FROM r2_oracle.advice v
JOIN r2_oracle.asker a ON a.guid = v.guid
JOIN r2_oracle.race r ON r.race = a.race
LEFT JOIN quest_template q ON q.ID = v.quest
LEFT JOIN quest_template_addon x ON x.ID = v.quest
LEFT JOIN creature_template t ON t.entry = v.giver;
