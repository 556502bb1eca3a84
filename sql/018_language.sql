-- Set by `.hs language`: the name of a language's folder. Empty follows the realm.
ALTER TABLE hearsay_players ADD language VARCHAR(32) NOT NULL DEFAULT '';
