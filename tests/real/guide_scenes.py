"""Links, map pins and the live quest log. The scenes named "by hand" need no answer from the sidecar."""
import json
import math
from typing import Any

from checks import expect, expect_equal, wait_for
from client import Line, Pin, without_markup
from realm import MEADOW, Realm

GOLDSHIRE, HOGGER = (-9460.0, 60.0), (-10107.0, 618.0)
JERKY = "|cffffffff|Hitem:117:0:0:0:0:0:0:0:0|h[Tough Jerky]|h|r"
CANDLES = "|cff40c040|Hquest:60:7|h[Kobold Candles]|h|r"  # green at level 10
WANTED = '|cffffff00|Hquest:176:11|h[Wanted:  "Hogger"]|h|r'
GOLD_DUST_EXCHANGE, PROTECT_THE_FRONTIER = 47, 52
GOLD_DUST, KEY, POUCH, YOUNG_FOREST_BEAR = 773, 5396, 4496, 822
GUARDS_LOOK = (99, 7, 0)  # flags, icon, importance


def go_to_goldshire(realm: Realm) -> None:
    realm.game.stage("set_level", "Wren", 10)
    realm.game.stage("clear_progress", "Wren")
    realm.game.place("Wren", *GOLDSHIRE)
    realm.wren.read(2), realm.wren.read_pins()


def read_from(realm: Realm, channel: str, speaker: int) -> list[str]:
    def arrived(seconds: float = 0) -> list[str]:
        return [line.text for line in realm.wren.read(seconds) if (line.channel, line.speaker) == (channel, speaker)]

    first: list[str] = wait_for(f"a line in {channel}", arrived, 15)
    return first + arrived(1)


def ask_a_bot(realm: Realm, question: str) -> str:
    bot = realm.bots()[0]
    realm.wren.whisper(bot.name, question)
    return " ".join(read_from(realm, "whisper", bot.guid))


def expect_pin(realm: Realm, near: tuple[float, float], yards: float) -> None:
    pins = realm.wren.read_pins()
    expect_equal([(pin.flags, pin.icon, pin.importance) for pin in pins], [GUARDS_LOOK], f"the look of {pins}")
    expect(pins[0].label and math.dist((pins[0].x, pins[0].y), near) < yards, f"the pin was {pins[0]}")


def payload_of(realm: Realm, line: str) -> Any:
    """Wren whispers the line to a bot, which makes an event whether it is talk or a `.hs` command."""
    before = realm.db.value("SELECT COALESCE(MAX(id), 0) FROM hearsay_events")
    realm.wren.whisper(realm.bots()[0].name, line)
    state, payload = wait_for("its event to be handled", lambda: realm.db.rows(
        "SELECT state, payload FROM hearsay_events WHERE id > %s AND kind IN ('chat', 'command')"
        " AND state <> 'pending'", before))[0]
    expect_equal(state, "done", f"the event of {line!r}")
    return json.loads(payload)


def a_row_by_hand_is_linked_split_and_pinned(realm: Realm) -> None:
    start = "Well met, and mind the road, for it is long and the gnolls are bold. Innkeeper Farley sells {}, "
    start += "and William Pestle has {} for you."
    end = "After that there is {}, if you have friends."
    text = f"{start} {end}".format("Tough Jerky", '"Kobold Candles"', 'Wanted: "Hogger"')
    links = ('item 117 1 Tough Jerky\nquest 60 7 Kobold Candles\nquest 176 11 Wanted:  "Hogger"\n'
             "pin 1 5 5 Kalimdor\npin 0 -9463 16 Innkeeper Farley\n")
    bot = realm.borrow(realm.bots()[:1])[0]
    realm.join_wren([bot])
    realm.game.stage("set_level", "Wren", 10)
    realm.wren.read(5), realm.wren.read_pins()
    for kind, channel, speaker in (("whisper", "whisper", bot.guid), ("say", "say", bot.guid),
                                   ("party", "party", bot.guid), ("notice", "system", 0),
                                   ("announce", "announcement", 0)):
        realm.db.rows("INSERT INTO hearsay_commands (kind, speaker_guid, target_guid, text, links)"
                      " VALUES (%s, %s, %s, %s, %s)", kind, bot.guid, realm.wren.guid, text, links)
        is_heard_by_all = kind == "announce"
        lines = [start.format(JERKY, CANDLES.replace("40c040", "ffff00") if is_heard_by_all else CANDLES),
                 end.format(WANTED)]
        expect_equal(realm.wren.read(3), [Line(channel, speaker, line) for line in lines], f"all that {kind} drew")
        expect_equal(realm.wren.read_pins(), [] if is_heard_by_all else [Pin(99, -9463, 16, 7, 0, "Innkeeper Farley")],
                     f"the pins of {kind}")
    # The server drops a client's line if it finds fault with a link.
    realm.wren.say(line := f"look at {JERKY} and {CANDLES}")
    expect(line in read_from(realm, "say", realm.wren.guid), "the server refused our links from a client")


def a_log_filled_by_hand_goes_with_a_question_and_is_cheap(realm: Realm) -> None:
    def print_cost(what: str) -> None:
        cost = realm.game.stage("cost_of_progress", "Wren")
        print(f"    {what}: {cost['ms']} ms, {cost['bytes']} bytes")
        expect(cost["ms"] < 10, "that holds up the world")

    go_to_goldshire(realm)
    try:
        payload = payload_of(realm, "hello there")
        expect_equal((payload["log"], payload.get("bags")), ([], None), "an empty log, and its bags")
        print_cost("an empty log")
        realm.game.stage("take_quests", "Wren", [GOLD_DUST_EXCHANGE, PROTECT_THE_FRONTIER])
        realm.game.stage("credit_kill", "Wren", YOUNG_FOREST_BEAR)
        realm.game.stage("wear_bags", "Wren", POUCH)
        realm.game.stage("give", "Wren", [KEY, *[GOLD_DUST] * 20])  # in data where they do not stack, into a bag
        question = f".hs ask where is {JERKY} "
        for line in ("what is left to do", question.ljust(255, "?")):
            payload = payload_of(realm, line)
            expect_equal((payload["text"], payload["place"]["map"]), (line, 0), "the line and its map")
            expect_equal(payload["log"], [{"quest": GOLD_DUST_EXCHANGE, "complete": True, "kills": [0, 0, 0, 0]},
                                          {"quest": PROTECT_THE_FRONTIER, "complete": False, "kills": [0, 1, 0, 0]}],
                         "the log")
            expect_equal(sorted(payload["bags"]), [[GOLD_DUST, 20], [KEY, 1]], "the bags")
        realm.game.stage("take_quests", "Wren", list(range(5, 47)))
        realm.game.stage("give", "Wren", list(range(750, 1500)))
        payload = payload_of(realm, "and what now")
        print_cost(f"{len(payload['log'])} quests and {len(payload['bags'])} kinds of item")
    finally:
        realm.game.stage("clear_progress", "Wren")


def answers_have_links_and_pins(realm: Realm) -> None:
    go_to_goldshire(realm)
    for question, link in (("who sells tough jerky", JERKY), ("who gives kobold candles", CANDLES)):
        expect(link in (answer := ask_a_bot(realm, question)), f"{question!r} drew {answer!r}")
        expect("|" not in without_markup(answer), f"{answer!r} has a stray bar")
        expect_pin(realm, GOLDSHIRE, 150)
    expect("Hogger" in (answer := ask_a_bot(realm, "where is hogger")), f"the answer was {answer!r}")
    expect_pin(realm, HOGGER, 300)


def a_quest_that_is_not_saved_yet_is_known(realm: Realm) -> None:
    def is_saved() -> bool:
        return bool(realm.db.rows("SELECT 1 FROM character_queststatus WHERE guid = %s AND quest = %s",
                                  realm.wren.guid, GOLD_DUST_EXCHANGE))

    go_to_goldshire(realm)
    wait_for("the empty log to be saved", lambda: not is_saved())
    try:
        realm.game.stage("take_quests", "Wren", [GOLD_DUST_EXCHANGE])
        answer = ask_a_bot(realm, "what is in my quest log")
        expect(not is_saved(), "the game has saved the quest, so this shows nothing")
        expect("[Gold Dust Exchange]" in answer, f"the answer was {answer!r}")
    finally:
        realm.game.stage("clear_progress", "Wren")


def hs_ask_is_answered_with_no_bot_near(realm: Realm) -> None:
    for stray in realm.bots():
        if stray.yards_to(*MEADOW) <= 45:
            realm.game.place(stray.name, -9700, 400)
    wait_for("the meadow to empty", lambda: all(bot.yards_to(*MEADOW) > 45 for bot in realm.bots()))
    realm.wren.read_pins()
    realm.wren.say(".hs ask where is hogger")
    expect("Hogger" in (answer := " ".join(read_from(realm, "system", 0))), f"the answer was {answer!r}")
    expect_pin(realm, HOGGER, 300)


SCENES = [a_row_by_hand_is_linked_split_and_pinned, a_log_filled_by_hand_goes_with_a_question_and_is_cheap,
          answers_have_links_and_pins, a_quest_that_is_not_saved_yet_is_known, hs_ask_is_answered_with_no_bot_near]
