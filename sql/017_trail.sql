-- hearsay_presence as the sidecar saw it every few seconds, for `hearsay replay`. The script does not use it.
CREATE TABLE IF NOT EXISTS hearsay_trail (
    noted_at      DATETIME(3) NOT NULL,
    persona       BIGINT UNSIGNED NOT NULL,
    weather       VARCHAR(16) NULL,
    combat_at     DATETIME(3) NULL,
    quest_text_at DATETIME(3) NULL,
    scene         TEXT NOT NULL,
    PRIMARY KEY (noted_at, persona),
    KEY by_persona (persona)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
