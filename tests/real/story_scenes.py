"""The stormy stories, each to its end through a reload of the script and a kill -9 of the sidecar."""
import contextlib
import json
import math
import time
from collections.abc import Iterator
from typing import Any

from checks import expect, expect_equal, wait_for
from game import Player
from mechanics_scenes import await_mail, last_mail
from pool_scenes import FAR_OFF, PALADIN, ROGUE, WARRIOR, cast
from realm import MEADOW, Realm

STORMY = {"HEARSAY_STORY_PACE": "stormy", "HEARSAY_AMBUSH_WARNING": "5s", "HEARSAY_AMBUSH_PATIENCE": "30s",
          "HEARSAY_RACE_HEAD_START": "20s", "HEARSAY_RAID_WARNING": "5s", "HEARSAY_POOL_ABANDON_AFTER": "25s"}
NARG, NARGS_CAMP = 79, (-9733.0, 115.0)
TARREN_MILL = (-30.0, -920.0)  # where no guard sets on the Horde
GATE, INN = (-9448.5, 68.2), (-9462.0, 22.0)
GNOLLS, GNOLL_LEADER = [97, 478], [117]


class Story:
    def __init__(self, realm: Realm, kind: str, name: str) -> None:
        self._realm = realm
        time.sleep(3)  # for Wren's presence
        self.id = realm.json("story", "start", kind, name)[0]["id"]

    def row(self) -> Any:
        return next(story for story in self._realm.json("story", "list") if story["id"] == self.id)

    def reach(self, state: str, seconds: float) -> None:
        wait_for(f"the story to be {state}", lambda: (row := self.row())["state"] == state or not row["live"], seconds)
        row = self.row()
        expect_equal(row["state"], state, f"the story ({row['reason']})")

    def survive(self) -> None:
        self._realm.game.command(self._realm.reload_command)
        time.sleep(4)
        self._realm.kill_sidecar()


@contextlib.contextmanager
def storm(realm: Realm, **settings: str) -> Iterator[None]:
    """Afterwards, whatever has happened, every bot has to be free."""
    realm.db.rows("DELETE FROM hearsay_stories")
    realm.game.stage("set_level", "Wren", 10)
    realm.start_sidecar(**STORMY, **settings)
    try:
        yield
        wait_for("every bot to be given back", lambda: not realm.db.value("SELECT COUNT(*) FROM hearsay_pool_holds")
                 and not realm.db.value("SELECT COUNT(*) FROM hearsay_pool_leases WHERE live"), 90)
    finally:
        realm.game.stage("call", "Wren", "SetPvP", False)
        realm.start_sidecar()


def fighters(realm: Realm, is_alliance: bool) -> list[Player]:
    """The server may have no spells."""
    return [bot for bot in realm.bots(is_alliance) if bot.class_id in (WARRIOR, PALADIN, ROGUE)]


def make_nemesis(realm: Realm) -> Player:
    foe = fighters(realm, is_alliance=False)[0]
    cast(realm, [foe], 11)
    realm.db.rows("DELETE FROM hearsay_grudges")
    for _ in range(4):
        realm.game.place(foe.name, *MEADOW)
        realm.game.stage("strike_down", foe.name, "Wren")
        realm.game.place(foe.name, *TARREN_MILL)
        realm.game.place("Wren", *MEADOW)
    realm.game.stage("call", foe.name, "SaveToDB")
    wait_for("a Nemesis", lambda: "Nemesis" in realm.hearsay("grudge", "list"))
    realm.wren.read()
    return foe


def expect_sent_away(realm: Realm, foe: Player) -> None:
    wait_for("it to go away", lambda: realm.game.player(foe.name).yards_to(*MEADOW) > 250, 15)


def an_ambush_never_strikes_the_unflagged(realm: Realm) -> None:
    def is_over() -> bool:
        expect(not realm.game.player(foe.name).is_attacking, "it attacked")
        expect_equal(realm.game.stage("health", "Wren"), 100, "Wren's health")
        return not story.row()["live"]

    with storm(realm):
        foe = make_nemesis(realm)
        story = Story(realm, "ambush", "Wren")
        story.reach("challenging", 90)
        expect(realm.game.player(foe.name).yards_to(*MEADOW) < 13, "it did not walk up")
        wait_for("it to give up", is_over, 70)
        expect_equal(story.row()["state"], "ignored", "the story")
        expect_sent_away(realm, foe)


def an_ambush_is_won(realm: Realm) -> None:
    with storm(realm):
        foe, before = make_nemesis(realm), last_mail(realm)
        story = Story(realm, "ambush", "Wren")
        story.reach("meeting", 90)
        story.survive()
        realm.game.stage("call", "Wren", "SetPvP", True)
        story.reach("fighting", 60)
        wait_for("its blows to land", lambda: realm.game.stage("health", "Wren") < 100)
        realm.game.stage("strike_down", "Wren", foe.name)
        story.reach("won", 15)
        expect_equal(await_mail(realm, "the bounty", before, foe.name, 15), 25 * 11 * 11, "the bounty")
        expect("Scourge" in realm.hearsay("grudge", "list"), "it has lost no rank")
        expect_sent_away(realm, foe)


def an_ambush_is_lost_and_no_corpse_is_camped(realm: Realm) -> None:
    with storm(realm):
        foe = make_nemesis(realm)
        realm.game.stage("call", "Wren", "SetPvP", True)
        story = Story(realm, "ambush", "Wren")
        story.reach("fighting", 120)
        story.survive()
        story.reach("lost", 240)
        expect_sent_away(realm, foe)


def enrol_band(realm: Realm, bots: list[Player], sittings: int) -> None:
    realm.db.rows("DELETE FROM hearsay_lineups")
    realm.db.rows("DELETE FROM hearsay_attendance")
    realm.db.rows("INSERT INTO hearsay_lineups (id, name, sittings, last_snapshot, was_playing, first_seen, last_seen)"
                  " VALUES (9000, 'The Muddy Kettles', %s, 0, FALSE, UTC_TIMESTAMP(), UTC_TIMESTAMP())", sittings)
    for bot in bots:
        realm.db.rows("INSERT INTO hearsay_attendance (lineup_id, persona, attended, last_sitting)"
                      " SELECT 9000, persona, %s, %s FROM hearsay_characters WHERE guid = %s", sittings, sittings,
                      bot.guid)


def a_band_wins_the_race(realm: Realm) -> None:
    with storm(realm):
        band = fighters(realm, is_alliance=True)[:3]
        cast(realm, band, 13)
        for bot in band:
            realm.game.place(bot.name, *FAR_OFF)
            realm.game.stage("call", bot.name, "SaveToDB")  # a band is cast by the levels in the game's table
        time.sleep(2)
        enrol_band(realm, band, 3)
        realm.db.rows("UPDATE hearsay_bounties SET state = 'expired', open_entry = NULL WHERE state = 'open'")
        realm.game.stage("slay", band[0].name, NARG)
        realm.game.place("Wren", NARGS_CAMP[0] + 250, NARGS_CAMP[1])
        realm.game.stage("call", "Wren", "SetGameMaster", True)  # or the wolves would have a say
        try:
            story = Story(realm, "race", "Wren")
            story.reach("racing", 90)
            realm.game.stage("reset_creatures", band[0].name, NARG, False)
            story.survive()
            story.reach("lost", 300)
        finally:
            realm.game.stage("call", "Wren", "SetGameMaster", False)
        expect("The Muddy Kettles" in realm.hearsay("rumor", "list", "--all"), "nobody talks of it")


def begin_raid(realm: Realm) -> Story:
    realm.game.place("Wren", *INN)
    realm.hearsay("city", "snapshot", "Goldshire", "--force")
    story = Story(realm, "raid", "Goldshire")
    story.reach("attacking", 30)
    return story


def raiders(realm: Realm, entries: list[int]) -> Any:
    return realm.game.stage("raiders", "Wren", entries)


def a_raid_is_beaten_off(realm: Realm) -> None:
    def has_only_the_leader() -> bool:
        realm.game.stage("slay_raiders", "Wren", GNOLLS)
        return bool(raiders(realm, GNOLL_LEADER))

    with storm(realm):
        cast(realm, realm.bots()[-5:], 12)
        realm.game.place("Wren", *INN)
        always_immune = set(realm.game.stage("immune_to_creatures", "Wren"))
        before, story = last_mail(realm), begin_raid(realm)
        wait_for("the first wave", lambda: len(raiders(realm, GNOLLS)) == 4, 10)
        realm.game.command(realm.reload_command)
        time.sleep(4)
        expect_equal(len(raiders(realm, GNOLLS)), 4, "raiders after a reload")
        wait_for("them to reach the town", lambda: any(math.dist((one["x"], one["y"]), GATE) < 60
                                                       for one in raiders(realm, GNOLLS)), 60)
        wait_for("guards or bots to fight them", lambda: any(one["in_combat"] for one in raiders(realm, GNOLLS))
                 or len(raiders(realm, GNOLLS)) < 4, 60)
        shielded = set(realm.game.stage("immune_to_creatures", "Wren")) - always_immune
        expect(bool(shielded), "nobody in town is shielded from the raiders")
        wait_for("the militia", lambda: realm.db.value("SELECT 1 FROM hearsay_stories WHERE troupe = 'ready'"), 30)
        story.survive()
        wait_for("the leader", has_only_the_leader, 120)
        realm.game.stage("slay_raiders", "Wren", GNOLL_LEADER)
        story.reach("held", 15)
        expect(await_mail(realm, "the town's thanks", before, "Goldshire", 15) > 0, "the letter has no money")
        expect_equal(raiders(realm, GNOLLS + GNOLL_LEADER), [], "raiders left")
        expect_equal(shielded & set(realm.game.stage("immune_to_creatures", "Wren")), set(), "those still shielded")


def out_of_sight(realm: Realm, townsfolk: Any) -> list[str]:
    return [one["name"] for one in townsfolk
            if one["guid"] not in realm.game.stage("spawns_in_sight", "Wren", one["entry"])]


def let_the_town_fall(realm: Realm) -> tuple[Story, Any]:
    story = begin_raid(realm)
    story.reach("fallen", 40)
    away = wait_for("`city diff` to show it", lambda: realm.json("city", "diff", "Goldshire")["away"])
    wait_for(f"all of {json.dumps(away)} to go", lambda: len(out_of_sight(realm, away)) == len(away), 15)
    return story, away


def expect_whole(realm: Realm, townsfolk: Any, seconds: float) -> None:
    wait_for("everyone to be back, and no raider left", lambda: not out_of_sight(realm, townsfolk)
             and not raiders(realm, GNOLLS + GNOLL_LEADER), seconds)


def a_town_falls_and_recovers_when_the_leader_is_hunted(realm: Realm) -> None:
    with storm(realm, HEARSAY_RAID_LENGTH="20s"):
        story, away = let_the_town_fall(realm)
        story.survive()
        expect_equal(len(out_of_sight(realm, away)), len(away), "townsfolk away after a reload")
        expect_equal(len(raiders(realm, GNOLLS + GNOLL_LEADER)), 1, "raiders")
        expect_equal(realm.json("city", "diff", "Goldshire")["missing"], 0, "spawns missing in the world database")
        realm.game.stage("slay_raiders", "Wren", GNOLL_LEADER)
        story.reach("avenged", 15)
        expect_whole(realm, away, 10)


def a_fallen_town_is_whole_after_a_restore_and_after_the_sidecars_silence(realm: Realm) -> None:
    with storm(realm, HEARSAY_RAID_LENGTH="20s"):
        _, away = let_the_town_fall(realm)
        realm.hearsay("city", "restore", "Goldshire")
        expect_whole(realm, away, 10)
        story, away = let_the_town_fall(realm)
        realm.kill_sidecar(comes_back=False)
        expect_whole(realm, away, 40)
        realm.kill_sidecar()
        story.reach("called off", 15)


def a_lasting_band_founds_a_guild(realm: Realm) -> None:
    def fight_side_by_side() -> Any:
        for bot in band:
            realm.game.stage("slay", bot.name, 113)
        time.sleep(8)
        return realm.db.rows("SELECT g.name, COUNT(*) FROM guild g JOIN guild_member USING (guildid)"
                             " WHERE leaderguid = %s GROUP BY g.name", band[0].guid)

    band = realm.borrow(realm.bots()[2:5])
    for bot in band:
        realm.game.command(f"guild uninvite {bot.name}")
    realm.start_sidecar(HEARSAY_BAND_FOUND_GUILDS="on", HEARSAY_BAND_SNAPSHOT_EVERY="3s", HEARSAY_BAND_SITTINGS="2")
    try:
        guild, members = wait_for("a guild", fight_side_by_side, 120)[0]
        expect(guild.split()[-1] in realm.hearsay("band", "list"), f"no band is called {guild}")
        expect_equal(members, 3, "members")
        realm.game.command(f'guild delete "{guild}"')
    finally:
        realm.start_sidecar()


SCENES = [an_ambush_never_strikes_the_unflagged, an_ambush_is_won, an_ambush_is_lost_and_no_corpse_is_camped,
          a_band_wins_the_race, a_raid_is_beaten_off, a_town_falls_and_recovers_when_the_leader_is_hunted,
          a_fallen_town_is_whole_after_a_restore_and_after_the_sidecars_silence, a_lasting_band_founds_a_guild]
