-- Whether the holder was in the party that the fact is about, and so says "we".
ALTER TABLE hearsay_beliefs ADD took_part BOOLEAN NOT NULL DEFAULT FALSE;
