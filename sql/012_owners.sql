-- Files what was kept under a guid or a name under its owner, with running totals in place of scans.

-- For mail: the creation date of the character that it is meant for, which a later holder of the guid lacks.
ALTER TABLE hearsay_commands ADD target_born INT UNSIGNED NULL;

-- `pending` drops what has yet to be said or mailed to a guid that has changed hands.
ALTER TABLE hearsay_erasures MODIFY source ENUM('events', 'commands', 'pending') NOT NULL;

-- Where a question back was asked. Its answer is given there.
ALTER TABLE hearsay_conversations ADD asked_in VARCHAR(16) NULL;

-- For what is filed about one character.
ALTER TABLE hearsay_facts
    ADD KEY by_doer (doer_persona, happened_at),
    ADD KEY by_object (object_persona, happened_at),
    ADD KEY by_kind (kind, happened_at);

-- The characters that a sentence names, for `.hs forget`.
ALTER TABLE hearsay_memories
    ADD doer_persona BIGINT UNSIGNED NULL,
    ADD object_persona BIGINT UNSIGNED NULL,
    ADD KEY by_human (human),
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
    UPDATE (SELECT id, MIN(persona) AS one, MAX(persona) AS other FROM hearsay_memories s', @hearsay_naming, '
            WHERE kind = ''deed'' GROUP BY id) AS named
    JOIN hearsay_memories USING (id) SET doer_persona = one, object_persona = NULLIF(other, one)');
PREPARE hearsay_step FROM @hearsay_step;
EXECUTE hearsay_step;
DEALLOCATE PREPARE hearsay_step;
