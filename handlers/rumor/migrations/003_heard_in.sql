-- The zone in which the holder saw it or first heard it, or 0.
ALTER TABLE hearsay_beliefs ADD heard_in SMALLINT UNSIGNED NOT NULL DEFAULT 0;
