"""The shipped profiles on real bots, and what playerbots and humans do to a bot that is held."""
import itertools
import json
import math
import time
from collections.abc import Callable

from checks import Failure, expect, expect_equal, wait_for
from game import Player
from realm import MEADOW, Realm

WARRIOR, PALADIN, ROGUE, PRIEST = 1, 2, 4, 5
KOBOLD, BOAR = 6, 113
# Entries and levels of Elwynn's Narg, Morgaine and Mother Fang. No elite, as the server may have no spells.
QUARRIES = [(79, 10), (99, 10), (471, 10)]
CAMP = (-8785.46, -171.23)
GOLDSHIRE_ENDS = ((-9496.32, 72.83), (-9371.22, 52.44))
FAR_OFF = (-10600.0, 1100.0)  # playerbots teleports no bot that a human is near
LEAST_SUCCESS = 0.8


class Match:
    def __init__(self, realm: Realm, profile: str) -> None:
        self._realm = realm
        realm.hearsay("pool", "start", profile)
        self._id = realm.db.value("SELECT MAX(id) FROM hearsay_pool_matches")

    def state(self) -> str:
        return ": ".join(self._realm.db.rows("SELECT state, reason FROM hearsay_pool_matches WHERE id = %s",
                                             self._id)[0]).strip(": ")

    def is_over(self) -> bool:
        return bool(self._realm.db.value("SELECT ended_at FROM hearsay_pool_matches WHERE id = %s", self._id))

    def names(self) -> list[str]:
        return self._realm.db.column("SELECT DISTINCT name FROM hearsay_pool_orders JOIN characters ON guid = bot"
                                     " WHERE match_id = %s", self._id)

    def await_running(self) -> None:
        wait_for("the match to run", lambda: self.state() == "running" or self.is_over(), 120)
        expect_equal(self.state(), "running", "the match")

    def watch(self, prey: int = 0) -> list[list[Player]]:
        """Each member as the game had it, again and again until the match is over. What an earlier run has killed
        of `prey` comes back first."""
        self.await_running()
        if prey:
            self._realm.game.stage("reset_creatures", self.names()[0], prey, False)
        looks, deadline = [], time.monotonic() + 1200
        while not self.is_over():
            expect(time.monotonic() < deadline, f"the match does not end: {self.state()}")
            looks.append(self._realm.game.players())
        expect(self.state().startswith("done"), self.state())
        return [[look[name] for look in looks if name in look] for name in self.names()]


def end_matches(realm: Realm) -> None:
    realm.hearsay("pool", "stop")
    wait_for("every bot to be given back", lambda: not realm.db.value("SELECT COUNT(*) FROM hearsay_pool_holds")
             and not realm.db.value("SELECT COUNT(*) FROM hearsay_pool_leases WHERE live"), 90)


def cast(realm: Realm, bots: list[Player], level: int) -> None:
    """They get the level that the profile asks for, and playerbots then teleports them wherever it likes. Name more
    than it needs: some will be on a flight."""
    for bot in bots:
        if not realm.game.player(bot.name).is_alive:
            realm.game.place(bot.name, *MEADOW)
        realm.game.stage("set_level", bot.name, level)
    time.sleep(5)


def expect_success(realm: Realm, attempt: Callable[[], None]) -> None:
    realm.game.place("Wren", *FAR_OFF)
    successes = 0
    for run in range(realm.runs):
        started = time.monotonic()
        try:
            attempt()
            successes += 1
            print(f"    run {run + 1}: done in {time.monotonic() - started:.0f} s", flush=True)
        except Failure as failure:
            print(f"    run {run + 1}: {failure}", flush=True)
        end_matches(realm)
    expect(successes >= math.ceil(LEAST_SUCCESS * realm.runs), f"{successes} of {realm.runs} runs succeeded")


def patrol_is_walked(realm: Realm) -> None:
    def attempt() -> None:
        cast(realm, realm.bots()[-4:], 10)
        for track in Match(realm, "patrol").watch():
            ends = [end for look in track for end in GOLDSHIRE_ENDS if look.yards_to(*end) < 6]
            turns = sum(one != other for one, other in zip(ends, ends[1:]))
            expect(turns >= 5, f"{track[0].name} went from end to end {turns} times")

    expect_success(realm, attempt)


def party_clears_the_camp_together(realm: Realm) -> None:
    def attempt() -> None:
        cast(realm, [*warriors[:2], *priests[:2], *others[:5]], 5)
        tracks = Match(realm, "party").watch(KOBOLD)
        expect_equal([track[-1].level for track in tracks], [6] * 5, "levels")
        for track in tracks:
            expect(any(look.in_combat and look.yards_to(*CAMP) < 60 for look in track), f"{track[0].name} never fought")
            expect(track[-1].yards_to(-8869.22, -163.24) < 25, f"{track[0].name} did not come back")

    bots = realm.bots()
    warriors, priests = ([bot for bot in bots if bot.class_id == wanted] for wanted in (WARRIOR, PRIEST))
    others = [bot for bot in bots if bot.class_id not in (WARRIOR, PRIEST)]
    expect(warriors and priests, "no Alliance warrior or no Alliance priest is online")
    expect_success(realm, attempt)


def hunt_collects_a_bounty(realm: Realm) -> None:
    def bounty_on(entry: int) -> object:
        return realm.db.value("SELECT state FROM hearsay_bounties WHERE entry = %s ORDER BY id DESC", entry)

    def attempt() -> None:
        (entry, level), bots = next(quarries), realm.bots()[-6:]
        cast(realm, bots, level + 1)
        realm.db.rows("UPDATE hearsay_bounties SET state = 'expired', open_entry = NULL WHERE state = 'open'")
        realm.game.stage("slay", realm.game.player(bots[0].name).name, entry)
        wait_for("a bounty", lambda: bounty_on(entry) == "open")
        tracks = Match(realm, "hunt").watch(entry)
        expect(all(any(look.in_combat for look in track) for track in tracks), "not all of them fought")
        wait_for("the bounty to be collected", lambda: bounty_on(entry) == "collected", 5)

    quarries = itertools.cycle(QUARRIES)
    expect_success(realm, attempt)


def rest_in_the_meadow(realm: Realm, bots: list[Player], *setup: dict[str, object]) -> Match:
    for bot in bots:
        realm.game.place(bot.name, *MEADOW)
    path = realm.folder / "rest.json"
    path.write_text(json.dumps({"map": 0, "roster": [{"name": bot.name} for bot in bots], "setup": setup,
                                "tasks": [{"do": "rest", "for": "10m"}]}))
    return Match(realm, str(path))


def a_level_sends_nobody_away(realm: Realm) -> None:
    realm.game.place("Wren", *FAR_OFF)
    bots = realm.bots()[:5]
    level = max(bot.level for bot in bots) % 20 + 1
    match = rest_in_the_meadow(realm, bots, {"do": "party"}, {"do": "level", "to": level})
    try:
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline:
            players = realm.game.players()
            for bot in bots:
                expect(bot.name in players and players[bot.name].yards_to(*MEADOW) < 150,
                       f"{deadline - time.monotonic():.0f} s before the end, with the match {match.state()},"
                       f" {bot.name} was {players.get(bot.name, 'gone')}")
        match.await_running()
        expect_equal({players[bot.name].level for bot in bots}, {level}, "levels")
    finally:
        end_matches(realm)


def a_bot_that_playerbots_teleports_is_fetched_back(realm: Realm) -> None:
    """Playerbots may find no place for the bot, and says nothing, so it is asked again. Up to level 16 it would
    also refuse every place that is far from where the bot's race starts."""
    def is_sent_off_and_fetched() -> bool:
        before = realm.game.stage("counters")["fetched"]
        realm.game.command(f"playerbots rndbot teleport {bot.name}")
        time.sleep(8)
        return bool(realm.game.stage("counters")["fetched"] > before)

    realm.game.place("Wren", *FAR_OFF)
    bot = realm.bots()[0]
    match = rest_in_the_meadow(realm, [bot], {"do": "level", "to": 17})
    try:
        match.await_running()
        spot = realm.game.player(bot.name)
        for _ in range(3):
            wait_for("it to be fetched", is_sent_off_and_fetched)
            expect(realm.game.player(bot.name).yards_to(spot.x, spot.y) < 15, "it is not where it was")
        expect_equal(match.state(), "running", "the match")
    finally:
        end_matches(realm)


def a_resting_bot_defends_itself(realm: Realm) -> None:
    """The beast attacks first, and then the pool takes the bot and tells it to wait. Another comes later."""
    fighters = [bot for bot in realm.bots() if bot.class_id in (WARRIOR, PALADIN, ROGUE)]
    expect(fighters, "no Alliance warrior, paladin or rogue is online")
    bot = fighters[0]
    realm.game.place(bot.name, *MEADOW)
    boar = realm.game.stage("spawn", bot.name, BOAR, 150, 0.1)
    match = rest_in_the_meadow(realm, [bot])
    try:
        match.await_running()
        wait_for("the first boar to die", lambda: realm.game.stage("is_dead", boar), 90)
        boar = realm.game.stage("spawn", bot.name, BOAR, 30, 0.1)
        wait_for("the second boar to die", lambda: realm.game.stage("is_dead", boar), 60)
    finally:
        realm.game.stage("reset_creatures", bot.name, BOAR, True)
        end_matches(realm)


def a_human_who_invites_a_held_bot_reads_no_housekeeping(realm: Realm) -> None:
    bot = realm.bots()[1]
    match = rest_in_the_meadow(realm, [bot])
    try:
        match.await_running()
        realm.join_wren([bot])
        lines = realm.wren.read(20)
        expect("human" in match.state(), f"the match is {match.state()}")
        realm.game.place("Wren", MEADOW[0] + 25, MEADOW[1])
        wait_for("it to follow", lambda: realm.game.player(bot.name).yards_to(MEADOW[0] + 25, MEADOW[1]) < 8)
    finally:
        realm.wren.leave_group()
        end_matches(realm)
    lines += realm.wren.read()
    expect_equal([line for line in lines if "reset" in line.text or "trateg" in line.text], [], "housekeeping")


SCENES = [a_level_sends_nobody_away, a_bot_that_playerbots_teleports_is_fetched_back, a_resting_bot_defends_itself,
          a_human_who_invites_a_held_bot_reads_no_housekeeping, patrol_is_walked, party_clears_the_camp_together,
          hunt_collects_a_bounty]
