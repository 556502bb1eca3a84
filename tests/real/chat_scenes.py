"""One line, one answer; and when and how bots speak."""
import math
import re
import time

from checks import Skipped, expect, expect_equal, wait_for
from client import Client, Line, without_markup
from realm import MEADOW, Realm

LINK = "|cffffffff|Hitem:2589:0:0:0:0:0:0:0:10|h[Linen Cloth]|h|r"
TALK = ["anyone got some food?", "who sells bread", "do you like this place?", "help me find the inn",
        "stay close, this could get rough", f"where do i get {LINK}"]
ANSWER_SECONDS = 4  # a bot that nobody leads thinks every 3 s at the slowest
CANNED_REPLY_SECONDS = 17


def words_of(text: str) -> str:
    """What a command and its lines on the screen have in common: a link takes the place of quotes too."""
    return " ".join(without_markup(text).replace('"', "").split())


def foreign(realm: Realm, lines: list[Line], *humans: Client) -> list[Line]:
    """What neither a human nor hearsay has said. A line of ours may arrive in parts."""
    ours, guids = [words_of(text) for text in realm.said()], [human.guid for human in (realm.wren, *humans)]
    return [line for line in lines if line.speaker not in guids and line.channel != "whisper to"
            and not (line.text and any(words_of(line.text) in words for words in ours))]


def chat_rows(realm: Realm) -> int:
    return int(realm.db.value("SELECT COUNT(*) FROM hearsay_events WHERE kind = 'chat'"))


def no_scene_starts_at_a_login_and_its_cast_stays_for_it(realm: Realm) -> None:
    def scene_lines() -> list[tuple[str, str]]:
        return realm.db.rows("SELECT state, outcome FROM hearsay_commands WHERE subject LIKE 'scene %%' AND id > %s",
                             before)

    realm.wren.log_out()
    bots = realm.bots()[:3]
    realm.borrow(bots)
    before = realm.db.value("SELECT COALESCE(MAX(id), 0) FROM hearsay_commands")
    realm.wren = Client(realm.install, "Wren")
    time.sleep(40)
    expect_equal(scene_lines(), [], "lines of a scene within 40 s of the login")
    wait_for("a scene", scene_lines, 120)
    for bot in bots:
        realm.game.stage("keep_still", bot.name, False)
    time.sleep(11)
    expect(len(scene_lines()) >= 2 and set(scene_lines()) == {("done", "said")}, f"the scene went {scene_lines()}")


def a_whisper_to_a_stranger_is_shown_and_answered_once(realm: Realm) -> None:
    for bot, text in zip(realm.bots(), ["where is hogger", *TALK]):
        realm.wren.whisper(bot.name, text)
        lines = [line for line in realm.wren.read(ANSWER_SECONDS) if line.speaker == bot.guid]
        expect_equal([line.channel for line in lines[:2]], ["whisper to", "whisper"], f"after {text!r} came {lines}")
        answer = words_of(" ".join(line.text for line in lines[1:]))
        expect(answer in map(words_of, realm.said()), f"after {text!r} came more than one answer: {lines}")
        expect_equal((lines[0].text, foreign(realm, lines)), (text, []), "the echo, and playerbots' lines")
        expect("hogger" not in text or "Hogger" in answer, f"the answer was {answer!r}")


def a_say_is_answered_and_draws_no_canned_reply(realm: Realm) -> None:
    bots, lines = realm.borrow(realm.bots()[3:7]), []
    realm.wren.read()
    for turn in range(8):
        bot = bots[turn % len(bots)]
        realm.wren.say(f"{bot.name}, where is the inn")
        lines += (read := realm.wren.read(2))
        expect_equal([line.speaker for line in read if line.channel == "say"], [realm.wren.guid, bot.guid],
                     f"the speakers of {read}")
    expect_equal(foreign(realm, lines + realm.wren.read(CANNED_REPLY_SECONDS)), [], "playerbots' lines")


def a_bot_that_is_named_stops_and_turns(realm: Realm) -> None:
    def walker() -> str | None:
        before = realm.game.players()
        time.sleep(0.5)
        near = (bot for bot in realm.bots() if bot.yards_to(*MEADOW) < 30 and not bot.in_combat and bot.name in before)
        return next((bot.name for bot in near if bot.yards_to(before[bot.name].x, before[bot.name].y) > 2), None)

    for bot in realm.borrow(realm.bots()[7:13]):
        realm.game.stage("keep_still", bot.name, False)
    name = wait_for("a bot to walk off", walker, 90)
    realm.wren.say(f"{name}, a word?")
    time.sleep(1)
    start = realm.game.player(name)
    looks = []
    for _ in range(11):
        time.sleep(0.5)
        looks.append(realm.game.player(name))
    expect((yards := looks[-1].yards_to(start.x, start.y)) < 5, f"it went {yards:.0f} yards further")
    facing = sum(math.cos(bot.facing - math.atan2(MEADOW[1] - bot.y, MEADOW[0] - bot.x)) > 0.9 for bot in looks)
    expect(facing >= 8, f"it faced Wren in {facing} looks of {len(looks)}")


def party_talk_reaches_a_friend_and_sets_no_bot_off(realm: Realm) -> None:
    friend = Client(realm.install, "Tansy")
    try:
        realm.game.place("Tansy", MEADOW[0], MEADOW[1] + 60)
        realm.join_wren(realm.borrow(realm.bots()[:2]))
        realm.wren.invite("Tansy")
        time.sleep(1)
        friend.accept_invitation()
        realm.wren.read(8), friend.read()
        for text in TALK:
            realm.wren.tell_party(text)
            for reader, lines in ((realm.wren, realm.wren.read(3)), (friend, friend.read())):
                expect_equal([line for line in lines if line.speaker == realm.wren.guid],
                             [Line("party", realm.wren.guid, text)], f"what {reader.name} read of Wren's")
                expect_equal(foreign(realm, lines, friend), [], f"playerbots' lines after {text!r}")
    finally:
        friend.leave_group()
        friend.log_out()


def orders_are_obeyed_and_they_and_reports_cost_no_row(realm: Realm) -> None:
    bot = realm.borrow(realm.bots()[:1])[0]
    realm.join_wren([bot])
    realm.wren.read(5)
    rows = chat_rows(realm)
    for order, reply in (("stay", "Staying"), ("@1-80 follow", "Following"), ("co ,?", "Strategies")):
        realm.wren.tell_party(order)
        expect(reply in str(lines := realm.wren.read(2)), f"{order!r} drew {lines}")
    realm.wren.whisper(bot.name, "nc ?")
    expect("Strategies" in str(lines := realm.wren.read(2)), f"a whispered order drew {lines}")
    realm.wren.say(f"Asked {bot.name} for Combat-Strategies.")
    for report in ("<DBM> Pull in 5 sec", f"1. {bot.name} 12034 (310.2, 41.0%)", "Kobold Vermin slain: 3/10"):
        realm.wren.tell_party(report)
    expect_equal(sum(line.speaker == realm.wren.guid for line in realm.wren.read(2)), 4, "reports shown")
    expect_equal(chat_rows(realm), rows, "chat rows")


def no_order_in_the_source_is_taken_for_talk(realm: Realm) -> None:
    def names_in(files: str, pattern: str) -> set[str]:
        assert source
        return {name for path in source.rglob(files) for name in re.findall(pattern, path.read_text(errors="replace"))}

    source = realm.install.playerbots_source()
    if not source:
        raise Skipped(f"{realm.install.root} has no modules/mod-playerbots/src")
    orders = names_in("ChatTriggerContext.h", r'creators\["([^"]+)"\]')
    actions = names_in("*ActionContext.h", r'creators\["([^"]+)"\]')
    filters = names_in("ChatFilter.cpp", r'"@(\w+)"') | names_in("ChatFilter.cpp", r'\] = "(\w+)"')
    expect(min(map(len, (orders, actions, filters))) > 30, "the search for orders has stopped finding them")
    forms = ("{}", "{} ?", "{} 5", "{} camp", "{} " + LINK, "#p {}", "queue {}")
    lines = [form.format(order) for order in orders for form in forms]
    lines += [f"do {action}" for action in actions] + [f"@{name} follow" for name in filters - {"aggroby"}]
    print(f"    {len(lines)} lines from {len(orders)} orders, {len(actions)} actions and {len(filters)} filters")
    # Playerbots would pass over what follows these, which a player adds only to ask about it.
    questions = ["help camp", "help " + LINK, "quests camp", "repair camp", "trainer camp"]
    expect_equal(sorted(realm.game.stage("talk_among", lines)), questions, "orders taken for talk")


def talk_passes_with_withholding_off_or_the_sidecar_gone(realm: Realm) -> None:
    """This also shows that the scenes above would notice playerbots' reactions."""
    def expect_reactions(stranger: str) -> None:
        realm.wren.read()
        realm.wren.tell_party(TALK[0])
        realm.wren.whisper(stranger, "hello there")
        channels = {line.channel for line in foreign(realm, realm.wren.read(ANSWER_SECONDS))}
        expect(channels >= {"trade", "whisper"}, f"playerbots reacted only with {channels}")

    bots = realm.bots()
    realm.join_wren(realm.borrow(bots[:1]))
    try:
        realm.start_sidecar(HEARSAY_CHAT_WITHHOLD="off")
        expect_reactions(bots[1].name)
        realm.start_sidecar()
        realm.stop_sidecar()
        time.sleep(16)
        expect_reactions(bots[2].name)
    finally:
        realm.start_sidecar()


SCENES = [no_scene_starts_at_a_login_and_its_cast_stays_for_it, a_whisper_to_a_stranger_is_shown_and_answered_once,
          a_say_is_answered_and_draws_no_canned_reply, a_bot_that_is_named_stops_and_turns,
          party_talk_reaches_a_friend_and_sets_no_bot_off, orders_are_obeyed_and_they_and_reports_cost_no_row,
          no_order_in_the_source_is_taken_for_talk, talk_passes_with_withholding_off_or_the_sidecar_gone]
