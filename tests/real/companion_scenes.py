"""A human's play as rows, the commands that companions use, and what the sidecar makes of both."""
import json
import math
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from chat_scenes import foreign
from checks import expect, expect_equal, wait_for
from client import GENERAL, TRADE, Line
from game import Player
from realm import MEADOW, Realm

WESTFALL, STORMWIND_GRYPHONS = (-10600.0, 1050.0), (-8835.0, 490.0)
FLIGHT_TO_WESTFALL = 6
DEPUTY_WILLEM, INNKEEPER_FARLEY, HOGGER, WOLF, REVELOSH = 823, 295, 448, 299, 6910
A_THREAT_WITHIN = 783
WAVE, WAVING, EXCLAIMING = 101, 3, 5
GUILD = "The Rehearsal"
PARTY_SILENCE_SECONDS = 22


class Rows:
    """The events that are written from now on."""

    def __init__(self, realm: Realm) -> None:
        self._db, self._after = realm.db, realm.db.value("SELECT COALESCE(MAX(id), 0) FROM hearsay_events")

    def of(self, kind: str, **keys: object) -> list[Any]:
        payloads = self._db.column("SELECT payload FROM hearsay_events WHERE id > %s AND kind = %s ORDER BY id",
                                   self._after, kind)
        return [row for row in map(json.loads, payloads) if all(row.get(key) == keys[key] for key in keys)]

    def one(self, kind: str, **keys: object) -> Any:
        wait_for(f"a {kind} row with {keys}", lambda: self.of(kind, **keys), 20)
        time.sleep(0.5)
        expect_equal(len(found := self.of(kind, **keys)), 1, f"{kind} rows with {keys}")
        expect_equal(found[0]["who"]["name"], "Wren", f"who of {kind}")
        return found[0]


def names(characters: list[Any]) -> list[str]:
    return sorted(character["name"] for character in characters)


def gather(realm: Realm, count: int) -> list[Player]:
    bots = realm.borrow(realm.bots()[:count])
    realm.join_wren(bots)
    return bots


@contextmanager
def guild_with(realm: Realm, bots: list[Player]) -> Iterator[None]:
    realm.game.command(f'guild create Wren "{GUILD}"')
    try:
        for bot in bots:
            realm.game.command(f"guild uninvite {bot.name}")
            realm.game.command(f'guild invite {bot.name} "{GUILD}"')
        time.sleep(1)
        yield
    finally:
        realm.game.command(f'guild delete "{GUILD}"')


@contextmanager
def no_sidecar(realm: Realm) -> Iterator[None]:
    """So that only the scene gives commands."""
    realm.stop_sidecar()
    try:
        yield
    finally:
        realm.start_sidecar()


def read_until(realm: Realm, channel: str, seconds: float = 15) -> Line:
    """The first line of hearsay's own in that channel."""
    def arrived() -> Line | None:
        lines = [line for line in realm.wren.read() if line.channel == channel and line.speaker != realm.wren.guid]
        return next((line for line in lines if channel == "emote" or not foreign(realm, [line])), None)

    line: Line = wait_for(f"a line in {channel}", arrived, seconds)
    print(f"    {channel}: {line.text}")
    return line


def deeds_give_their_rows(realm: Realm) -> None:
    rows, wren, stage = Rows(realm), realm.wren, realm.game.stage
    stage("clear_progress", "Wren")
    wren.loot(int(stage("hunt", "Wren", REVELOSH)))
    rows.one("loot", item={"entry": 7741, "name": "The Shaft of Tsol", "quality": 3}, count=1)
    bot = gather(realm, 1)[0]
    expect_equal(((join := rows.one("join"))["member"]["name"], names(join["party"])), (bot.name, [bot.name]), "join")

    rows, level = Rows(realm), realm.game.player("Wren").level
    stage("set_level", "Wren", level + 1)
    row = rows.one("level")
    expect_equal((row["from"], row["who"]["level"], bot.name in names(row["near"])), (level, level + 1, True), "level")
    stage("set_level", "Wren", level)

    giver = int(stage("spawn", "Wren", DEPUTY_WILLEM, 100, 0))
    stage("call", "Wren", "RemoveQuest", A_THREAT_WITHIN)
    wren.accept_quest(giver, A_THREAT_WITHIN)
    rows.one("quest", quest=A_THREAT_WITHIN, step="accepted")
    wren.abandon_quest(0)
    rows.one("quest", step="abandoned")
    for method in ("AddQuest", "CompleteQuest", "RewardQuest", "RemoveQuest"):
        stage("call", "Wren", method, A_THREAT_WITHIN)
    rows.one("quest", step="rewarded")
    rows.one("quest", step="abandoned")

    wren.emote(WAVE, bot.guid)
    expect_equal(rows.one("emote", emote=WAVE)["target"]["name"], bot.name, "the emote's target")
    stage("call", "Wren", "ResetAchievements")
    stage("call", "Wren", "SetAchievement", 13)
    expect_equal(rows.one("achievement", achievement=13)["name"], "Level 80", "the achievement")
    with guild_with(realm, [bot]):
        realm.game.command(f"guild uninvite {bot.name}")
        expect_equal(rows.one("guild", news="left")["member"]["name"], bot.name, "who left the guild")
        expect_equal(names([row["member"] for row in rows.of("guild", news="joined")]), sorted(["Wren", bot.name]),
                     "who joined it")
    wren.leave_group()
    expect_equal(((leave := rows.one("leave"))["member"]["name"], leave.get("party")), (bot.name, None), "leave")


def fights_and_travels_give_their_rows(realm: Realm) -> None:
    stage = realm.game.stage
    rows = Rows(realm)
    stage("spawn", "Wren", WOLF, 100000, 0.01)
    wait_for("a fight", lambda: realm.game.player("Wren").in_combat)
    stage("call", "Wren", "SetHealth", 20)
    time.sleep(0.5)
    stage("reset_creatures", "Wren", WOLF, True)
    rows.one("close_call")

    bot = gather(realm, 1)[0]
    stage("slay", "Wren", HOGGER)
    kill = wait_for("the kill", lambda: rows.of("kill", credit=None))[-1]
    expect_equal(names(kill["party"]), [bot.name], "the kill's party")
    stage("spawn", bot.name, HOGGER, 100000, 5000)
    death = wait_for("the bot's death", lambda: [row for row in rows.of("death") if row["victim"]["guid"] == bot.guid])
    stage("reset_creatures", "Wren", HOGGER, True)
    expect_equal((death[0]["credit"]["name"], names(death[0]["party"])), ("Wren", [bot.name]), "the death")
    stage("call", "Wren", "KillPlayer")
    for name in ("Wren", bot.name):
        realm.game.place(name, *MEADOW)
    expect(wait_for("a resurrection", lambda: rows.of("resurrect")), "no row")

    stage("set_weather", "Wren", 0)
    time.sleep(1)
    rows = Rows(realm)
    stage("set_weather", "Wren", 1)
    rows.one("weather", weather="rain")
    realm.game.place("Wren", *WESTFALL)
    expect_equal(rows.one("zone")["place"]["name"], "Westfall", "the zone")
    stage("spawn", "Wren", INNKEEPER_FARLEY, 100, 0)
    expect_equal(wait_for("an innkeeper", lambda: rows.of("townsfolk", role="innkeeper"), 125)[0]["npc"]["entry"],
                 INNKEEPER_FARLEY, "the innkeeper")
    realm.game.place("Wren", *STORMWIND_GRYPHONS)
    stage("call", "Wren", "ModifyMoney", 10000)
    stage("call", "Wren", "StartTaxi", FLIGHT_TO_WESTFALL)
    expect_equal(names(rows.one("flight", step="began")["party"]), [bot.name], "the flight's party")
    realm.game.place("Wren", *MEADOW)
    rows.one("flight", step="ended")


def lines_at_large_give_rows_and_still_reach_the_game(realm: Realm) -> None:
    bot, rows, wren = realm.borrow(realm.bots()[:1])[0], Rows(realm), realm.wren
    with no_sidecar(realm), guild_with(realm, [bot]):
        wren.join_channel(GENERAL, "General - Elwynn Forest")
        wren.yell("well met")
        wren.tell_guild("well met")
        wren.tell_channel("General - Elwynn Forest", "well met")
        for channel in ("yell", "guild", "general"):
            expect(bot.name in names(rows.one("chat", channel=channel)["to"]), f"{channel} does not list {bot.name}")
        for name in ("Wren", bot.name):
            realm.game.place(name, *STORMWIND_GRYPHONS)
        time.sleep(2)
        wren.join_channel(TRADE, "Trade - City")
        wren.tell_channel("Trade - City", "well met")
        expect(bot.name in names(rows.one("chat", channel="trade")["to"]), f"trade does not list {bot.name}")
        expect_equal([line.channel for line in wren.read() if line.speaker == wren.guid],
                     ["yell", "guild", "General - Elwynn Forest", "Trade - City"], "what Wren read of her own")


def each_command_reaches_the_client(realm: Realm) -> None:
    def carried_out(kind: str, text: str, subject: str | None = None, links: str | None = None) -> list[Line]:
        wren.read()
        realm.db.rows("INSERT INTO hearsay_commands (kind, speaker_guid, target_guid, subject, text, links)"
                      " VALUES (%s, %s, %s, %s, %s, %s)", kind, bot.guid, wren.guid, subject, text, links)
        return [line for line in wren.read(1.5) if line.text == text or line.channel == "emote"]

    bot, wren = realm.borrow(realm.bots()[:1])[0], realm.wren
    with no_sidecar(realm), guild_with(realm, [bot]):
        wren.read_animations()
        for kind in ("guild", "yell"):
            expect_equal(carried_out(kind, "Over here!"), [Line(kind, bot.guid, "Over here!")], kind)
        expect_equal(carried_out("emote", "wave"), [Line("emote", bot.guid, f"{WAVE} Wren")], "the emote")
        expect_equal([made for by, made in wren.read_animations() if by == bot.guid], [EXCLAIMING, WAVING], "gestures")
        turned = realm.game.player(bot.name)
        to_wren = math.atan2(MEADOW[1] - turned.y, MEADOW[0] - turned.x)
        expect(math.cos(turned.facing - to_wren) > 0.9, "it did not turn")

        wren.join_channel(GENERAL, name := "Allgemein - Elwynn Forest")
        time.sleep(0.5)
        expect_equal(carried_out("channel", "Hail.", "general"), [Line(name, bot.guid, "Hail.")], "General")
        wren.leave_channel(name)
        time.sleep(0.5)
        expect_equal(carried_out("channel", "Hail.", "general"), [], "General, after leaving it")
        wren.join_channel(GENERAL, "General - Elwynn Forest")

        innkeeper = int(realm.game.stage("spawn", "Wren", INNKEEPER_FARLEY, 100, 0))
        expect_equal(carried_out("townsfolk", "Hail.", str(INNKEEPER_FARLEY)), [Line("townsfolk", innkeeper, "Hail.")],
                     "the innkeeper")
        realm.game.stage("reset_creatures", "Wren", INNKEEPER_FARLEY, True)
        expect_equal(carried_out("say", "Hush.", links=f"except {wren.guid}"), [], "a line that is not for Wren")
        expect_equal(carried_out("whisper", "Late.", links="after 2500"), [], "a line before its time")
        expect(Line("whisper", bot.guid, "Late.") in wren.read(2), "the late line never came")

        realm.join_wren([bot])
        time.sleep(3)
        rows = Rows(realm)
        for word, reply in (("wait", "Staying"), ("retreat", "Fleeing"), ("follow", "Following")):
            realm.db.rows("INSERT INTO hearsay_commands (kind, speaker_guid, target_guid, text)"
                          " VALUES ('order', %s, %s, %s)", bot.guid, wren.guid, word)
            expect(reply in str(lines := wren.read(3)), f"{word!r} drew {lines}")
        expect_equal(rows.of("chat"), [], "chat rows")


def a_level_and_a_death_draw_a_party_line(realm: Realm) -> None:
    gather(realm, 2)
    level = realm.game.player("Wren").level
    realm.wren.read(PARTY_SILENCE_SECONDS + 8)
    realm.game.stage("set_level", "Wren", level + 1)
    read_until(realm, "party")
    realm.game.stage("set_level", "Wren", level)
    realm.wren.read(PARTY_SILENCE_SECONDS + 8)
    realm.game.stage("spawn", "Wren", HOGGER, 100000, 5000)
    wait_for("Wren to die", lambda: not realm.game.player("Wren").is_alive)
    realm.game.stage("reset_creatures", "Wren", HOGGER, True)
    read_until(realm, "party")


def a_greeting_in_the_guild_and_in_general_draws_a_reply(realm: Realm) -> None:
    with guild_with(realm, realm.borrow(realm.bots()[:2])):
        realm.wren.join_channel(GENERAL, general := "General - Elwynn Forest")
        realm.wren.read(12)
        realm.wren.tell_guild("hello everyone")
        read_until(realm, "guild")
        realm.wren.read(8)
        realm.wren.tell_channel(general, "hello everyone")
        read_until(realm, general)


def quiet_stops_a_line_that_is_waiting_out_its_delay(realm: Realm) -> None:
    words = "A remark that comes too late."
    realm.db.rows("INSERT INTO hearsay_commands (kind, speaker_guid, target_guid, text, links)"
                  " VALUES ('whisper', %s, %s, %s, 'after 10000')", realm.bots()[0].guid, realm.wren.guid, words)
    lines = realm.wren.read(2)
    try:
        realm.wren.say(".hs quiet on")
        lines += realm.wren.read(14)
    finally:
        realm.wren.say(".hs quiet off")
    outcome = realm.db.value("SELECT outcome FROM hearsay_commands WHERE text = %s ORDER BY id DESC LIMIT 1", words)
    expect(outcome == "the listener is excepted" and all(line.text != words for line in lines),
           f"the line's outcome is {outcome!r}, and Wren read {lines}")


def plain_requests_work_and_an_emote_is_returned(realm: Realm) -> None:
    def yards_after_moving(x: float) -> float:
        time.sleep(4)
        realm.game.place("Wren", x, MEADOW[1])
        time.sleep(8)
        return realm.game.player(bot.name).yards_to(x, MEADOW[1])

    bot = gather(realm, 1)[0]
    realm.wren.read(8)
    realm.wren.emote(WAVE, bot.guid)
    expect_equal(read_until(realm, "emote").speaker, bot.guid, "who emoted")
    for follow in ("follow me", "Follow me!"):
        realm.wren.tell_party("wait here")
        expect((yards := yards_after_moving(MEADOW[0] + 35)) > 25, f"told to wait, it came within {yards:.0f} yards")
        realm.wren.tell_party(follow)
        expect((yards := yards_after_moving(MEADOW[0] + 35)) < 10, f"after {follow!r} it is {yards:.0f} yards away")
        expect(yards_after_moving(MEADOW[0]) < 10, "it did not follow back")


def the_tick_with_every_bot_fighting_is_hardly_longer(realm: Realm) -> None:
    """Short turns in the order A B B A, since the machine's other work drifts."""
    def tick_ms(has_script: bool) -> float:
        if has_script != main.exists():
            (aside if has_script else main).rename(main if has_script else aside)
        realm.game.command(realm.reload_command)
        time.sleep(1)
        realm.game.stage("start_brawl")
        time.sleep(1)
        first = realm.game.stage("read_meter")
        time.sleep(6)
        last = realm.game.stage("read_meter")
        expect_equal(last["has_script"], has_script, "whether the script is loaded")
        kills.append(last["kills"] - first["kills"])
        return float((last["ms"] - first["ms"]) / (last["ticks"] - first["ticks"]))

    main = next(realm.game.scripts.rglob("hearsay_main.lua"))
    aside = main.with_suffix(".aside")
    kills: list[int] = []
    gather(realm, 4)
    try:
        turns = [{has: tick_ms(has) for has in (turn % 2 == 0, turn % 2 == 1)} for turn in range(12)]
    finally:
        if aside.exists():
            aside.rename(main)
        realm.game.command(realm.reload_command)
        time.sleep(20)  # in which the last creatures go
    ratios = sorted(turn[True] / turn[False] for turn in turns)
    with_script, without = (statistics.median(turn[has] for turn in turns) for has in (True, False))
    print(f"    {len(realm.game.players()) - 1} bots, {statistics.mean(kills) / 6:.1f} kills a second: a tick of"
          f" {with_script:.2f} ms with the script and {without:.2f} ms without. The median ratio of {len(ratios)} pairs"
          f" is {statistics.median(ratios):.3f}, from {ratios[0]:.2f} to {ratios[-1]:.2f}")
    expect(statistics.median(ratios) <= 1.05, "that is over 1.05")


SCENES = [deeds_give_their_rows, fights_and_travels_give_their_rows, lines_at_large_give_rows_and_still_reach_the_game,
          each_command_reaches_the_client, a_level_and_a_death_draw_a_party_line,
          a_greeting_in_the_guild_and_in_general_draws_a_reply, quiet_stops_a_line_that_is_waiting_out_its_delay,
          plain_requests_work_and_an_emote_is_returned, the_tick_with_every_bot_fighting_is_hardly_longer]
