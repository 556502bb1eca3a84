"""Bounties, grudges and wipes, from real fights."""
from checks import expect, wait_for
from realm import Realm

MOTHER_FANG, HOGGER, PRIEST = 471, 448, 5


def last_mail(realm: Realm) -> int:
    return int(realm.db.value("SELECT COALESCE(MAX(id), 0) FROM mail"))


def await_mail(realm: Realm, what: str, after: int, words: str, seconds: float) -> int:
    """The copper in a new letter to Wren."""
    query = "SELECT money FROM mail WHERE receiver = %s AND id > %s AND INSTR(CONCAT(subject, body), %s)"
    return int(wait_for(what, lambda: realm.db.column(query, realm.wren.guid, after, words), seconds)[0])


def a_bounty_is_posted_and_paid_for_a_companions_kill(realm: Realm) -> None:
    def kill_until(state: str) -> None:
        realm.wren.select(int(realm.game.stage("spawn", "Wren", MOTHER_FANG, 10, 0)))
        realm.wren.tell_party("attack")
        wait_for(f"the bounty to be {state}", lambda: realm.db.value(
            "SELECT 1 FROM hearsay_bounties WHERE entry = %s AND state = %s", MOTHER_FANG, state), 60)

    realm.join_wren(realm.borrow(realm.bots()[:2]))
    before = last_mail(realm)
    kill_until("open")
    kill_until("collected")
    copper = await_mail(realm, "the reward", before, "Mother Fang", 15)
    expect(copper > 0, "the letter has no money")


def a_gank_makes_a_grudge(realm: Realm) -> None:
    foe = realm.borrow([bot for bot in realm.bots(is_alliance=False) if bot.class_id != PRIEST][:1])[0]
    wait_for("Wren to die", lambda: realm.game.stage("assault", foe.name, "Wren")
             or not realm.game.player("Wren").is_alive, 60)
    lines = realm.wren.read(3)
    expect(any(foe.name in line.text and line.text in realm.said() for line in lines), f"Wren read {lines}")
    expect(foe.name in realm.hearsay("grudge", "list"), "it is not in `grudge list`")


def a_wipe_is_reported(realm: Realm) -> None:
    def all_have_fallen() -> bool:
        """A monster forgets those who have not hurt it, so each gets one."""
        players = realm.game.players()
        living = [name for name in names if name not in fallen and players[name].is_alive]
        fallen.update(set(names) - set(living))
        for name in living:
            if not players[name].in_combat:
                realm.game.stage("spawn", name, HOGGER, 100000, 5000)
        return not living

    bots = realm.borrow(realm.bots()[:2])
    realm.join_wren(bots)
    names, before = ["Wren", *(bot.name for bot in bots)], last_mail(realm)
    fallen: set[str] = set()
    try:
        wait_for("the party to fall", all_have_fallen)
    finally:
        realm.game.stage("reset_creatures", "Wren", HOGGER, True)
    await_mail(realm, "the report", before, "Hogger", 120)


def mail_goes_only_to_the_character_that_it_was_written_for(realm: Realm) -> None:
    born = realm.db.value("SELECT born FROM hearsay_characters WHERE guid = %s", realm.wren.guid)
    expect(born > 0, "the sidecar has not learned Wren's creation date")
    for date, outcome in ((born, "done"), (born - 1, "dropped")):
        realm.db.rows("INSERT INTO hearsay_commands (kind, target_guid, text, target_born)"
                      " VALUES ('mail', %s, 'A test', %s)", realm.wren.guid, date)
        wait_for(f"the mail to be {outcome}", lambda: outcome == realm.db.value(
            "SELECT state FROM hearsay_commands WHERE text = 'A test' ORDER BY id DESC LIMIT 1"))


def an_invisible_gm_is_nowhere_to_be_seen(realm: Realm) -> None:
    def is_present() -> bool:
        return "Wren" in str(realm.json("status")["dialogue"]["humans"])

    wait_for("Wren to be present", is_present)
    realm.game.stage("set_visible", "Wren", False)
    try:
        last = realm.db.value("SELECT MAX(id) FROM hearsay_events")
        realm.game.stage("slay", "Wren", MOTHER_FANG)
        wait_for("Wren to be gone", lambda: not is_present())
        expect(not realm.db.value("SELECT 1 FROM hearsay_events WHERE id > %s AND INSTR(payload, 'Wren')", last),
               "her kill was recorded")
    finally:
        realm.game.stage("set_visible", "Wren", True)


SCENES = [a_bounty_is_posted_and_paid_for_a_companions_kill, a_gank_makes_a_grudge, a_wipe_is_reported,
          mail_goes_only_to_the_character_that_it_was_written_for, an_invisible_gm_is_nowhere_to_be_seen]
