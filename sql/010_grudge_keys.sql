-- For the ladder, and for the grudges against one victim. MySQL has no ADD KEY IF NOT EXISTS.
SET @hearsay_step = IF(
    EXISTS (SELECT 1 FROM information_schema.STATISTICS
            WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'hearsay_grudges' AND INDEX_NAME = 'by_kills'),
    'DO 0',
    'ALTER TABLE hearsay_grudges ADD KEY by_kills (kills), ADD KEY by_victim (victim)');
PREPARE hearsay_step FROM @hearsay_step;
EXECUTE hearsay_step;
DEALLOCATE PREPARE hearsay_step;
