-- For the believers of one fact, and for what is believed of one character.
ALTER TABLE hearsay_beliefs ADD KEY by_fact (fact_id, hops), ADD KEY by_doer (doer_persona);

-- How far each fact has got that someone holds at second hand. `buzz` is the freshest belief in it, and ten minutes
-- more for each believer.
CREATE TABLE IF NOT EXISTS hearsay_spread (
    fact_id   BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    secret    BOOLEAN NOT NULL,
    believers INT UNSIGNED NOT NULL,
    hearers   INT UNSIGNED NOT NULL,
    hops      TINYINT UNSIGNED NOT NULL,
    buzz      DATETIME NOT NULL,
    KEY by_hearers (hearers),
    KEY by_buzz (buzz)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

DELETE FROM hearsay_spread;
INSERT INTO hearsay_spread (fact_id, secret, believers, hearers, hops, buzz)
SELECT fact_id, secret, believers, hearers, hops, buzz
FROM (SELECT fact_id, COUNT(*) AS believers, SUM(hops > 0) AS hearers, MAX(hops) AS hops,
             MAX(freshness) + INTERVAL 10 * COUNT(*) MINUTE AS buzz
      FROM hearsay_beliefs IGNORE INDEX (by_fact) GROUP BY fact_id HAVING hearers > 0) AS retold
JOIN hearsay_facts ON id = fact_id;
