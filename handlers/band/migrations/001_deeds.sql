-- For the bands that were founded while a player was away.
ALTER TABLE hearsay_lineups ADD KEY by_founding (forget_at, first_seen);

-- The characters that a deed names, for `.hs forget`.
ALTER TABLE hearsay_deeds
    ADD doer_persona BIGINT UNSIGNED NULL,
    ADD object_persona BIGINT UNSIGNED NULL,
    ADD KEY by_doer (doer_persona),
    ADD KEY by_object (object_persona);

-- A sentence from before tells only whose name it holds as a whole word, and not in which part. It names two
-- characters at most, and only humans can ask to be forgotten. The facts have their earlier names.
SET @hearsay_naming = '
    STRAIGHT_JOIN (SELECT persona, name FROM hearsay_characters WHERE bot = FALSE
        UNION SELECT persona, doer FROM hearsay_characters JOIN hearsay_facts ON doer_persona = persona WHERE bot = FALSE
        UNION SELECT persona, object FROM hearsay_characters JOIN hearsay_facts ON object_persona = persona WHERE bot = FALSE
    ) AS h ON LOCATE(h.name, s.text) AND s.text REGEXP CONCAT(''(^|[^[:alnum:]])\\\\Q'', h.name, ''\\\\E([^[:alnum:]]|$)'')';
SET @hearsay_step = CONCAT('
    UPDATE (SELECT lineup_id, number, MIN(persona) AS one, MAX(persona) AS other FROM hearsay_deeds s', @hearsay_naming, '
            GROUP BY lineup_id, number) AS named
    JOIN hearsay_deeds USING (lineup_id, number) SET doer_persona = one, object_persona = NULLIF(other, one)');
PREPARE hearsay_step FROM @hearsay_step;
EXECUTE hearsay_step;
DEALLOCATE PREPARE hearsay_step;
