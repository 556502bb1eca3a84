"""What the admin does, and the script's own health."""
import json
import time

from checks import expect, expect_equal, wait_for
from realm import Realm

RELOADS = 10
FEATS = """
hearsay.on("feat", function(e)
    hearsay.notice(e.who, "A feat worth " .. hearsay.count("score", e.who, e.score) .. ".")
end)
hearsay.verb("feats", "your score", function(who) return "Your score: " .. hearsay.total("score", who) end)
"""


def doctor_passes(realm: Realm) -> None:
    report = realm.hearsay("doctor")
    expect("+group" not in report and "CommandPrefix =" not in report, f"it gives harmful advice: {report}")


def ten_reloads_by_the_command_that_init_names_lose_no_answer(realm: Realm) -> None:
    bot, boots = realm.bots()[0], set()
    for _ in range(RELOADS):
        for step in range(3):
            realm.wren.whisper(bot.name, "where is hogger")
            if step == 1:
                realm.game.command(realm.reload_command)
            time.sleep(0.7)
        boots.add(realm.db.value("SELECT boot FROM hearsay_heartbeat"))
    lines = [line for line in realm.wren.read(5) if line.speaker == bot.guid]
    expect_equal(len(boots), RELOADS, f"loads after `{realm.reload_command}`")
    expect_equal(sum(line.channel == "whisper" and "Hogger" in line.text for line in lines), 3 * RELOADS, "answers")


def the_script_has_logged_no_trouble(realm: Realm) -> None:
    """Its counters start again at a reload, and the log does not."""
    log = realm.game.log.read_text(errors="replace").splitlines()
    expect(any("logged in" in line for line in log), "the game's log is not being written")
    expect_equal([line for line in log if "hearsay_" in line or "[hearsay]" in line and "running" not in line], [],
                 "lines in the game's log")


def another_scripts_event_reaches_a_lua_handler_and_the_player(realm: Realm) -> None:
    """This scene comes last, since its mistake is trouble in the log."""
    (realm.folder / "handlers").mkdir()
    (realm.folder / "handlers/feats.lua").write_text(FEATS)
    realm.start_sidecar(HEARSAY_HANDLERS_FOLDER=str(realm.folder / "handlers"))
    expect_equal(realm.game.stage("own_events", "Wren"), [True, False], "what hearsay_event returns")
    rows = wait_for("the row", lambda: realm.db.column("SELECT payload FROM hearsay_events WHERE kind = 'feat'"))
    feats = [(feat["who"]["name"], feat["who"]["bot"], feat["place"]["map"], feat["score"])
             for feat in map(json.loads, rows)]
    expect_equal(feats, [("Wren", False, 0, 7)], "the events")
    expect(any("A feat worth 7." in line.text for line in realm.wren.read(5)), "the handler's notice did not come")
    realm.wren.say(".hs feats")
    expect(any("Your score: 7" in line.text for line in realm.wren.read(5)), "its verb was not answered")
    wait_for("the mistake in the log", lambda: "payload.map is not" in realm.game.log.read_text(errors="replace"))


SCENES = [doctor_passes, ten_reloads_by_the_command_that_init_names_lose_no_answer, the_script_has_logged_no_trouble,
          another_scripts_event_reaches_a_lua_handler_and_the_player]
