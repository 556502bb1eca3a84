-- For a victim's worst grudge.
ALTER TABLE hearsay_grudges DROP KEY by_victim, ADD KEY by_victim (victim, kills, last_at, rung);
