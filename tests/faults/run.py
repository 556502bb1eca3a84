"""The fault test of docs/reference/faults.md. Run it through `tools/scratch-db.sh with`, from the root."""
import argparse
import contextlib
import os
import signal
import statistics
import sys
import time
from collections import Counter
from random import Random

import faults
import verdict
from oracle import Rules
from rig import Rig
from waiting import Failure

AIMS = {"kill": 1, "freeze": 35}  # seconds to take over
LONGER_THAN_ANY_DEADLINE_MS = 900000


def storm(rig: Rig, drawn: list[faults.Fault], events: int, chance: Random) -> None:
    rig.roles()
    for number, fault in enumerate(drawn, 1):
        rig.game.play(max(0, events * number // len(drawn) - rig.game.deeds_wanted))
        rig.sleep(chance.uniform(0, 0.3))
        began = time.monotonic()
        try:
            fault(rig, chance)
            rig.wait("the game to play", rig.game.is_idle)
        except Failure as failure:
            raise Failure(f"fault {number}, {fault.__name__}: {failure}") from None
        if sys.stdout.isatty() or os.environ.get("VERBOSE"):
            print(f"  {number}/{len(drawn)} {fault.__name__}, {time.monotonic() - began:.1f} s")
    # Crashes and the full disk lose rows on their way, and the script filters some deeds out.
    while (missing := events - rig.database.number("SELECT COUNT(*) FROM hearsay_events")) > 0:
        rig.game.play(missing)
        rig.wait("the game to play", rig.game.is_idle)
    rig.wait_calmly("a raid to be paid for", lambda: rig.database.number(
        "SELECT COUNT(*) FROM hearsay_commands WHERE event_id IS NULL AND copper > 0"))
    rig.wait("the model's faults to be met", lambda: not rig.model.spoiled or rig.tell_game("chat"), pause=0.5)


def settle(rig: Rig) -> None:
    def wait_for_none(what: str, rows: str) -> None:
        rig.wait(what, lambda: not rig.database.number(f"SELECT COUNT(*) FROM {rows}"), pause=0.3)
    unsent = "hearsay_commands WHERE kind = 'mail' AND state IN ('pending', 'claimed')"
    rig.tell_game("leftovers")
    for _ in range(5):  # empties the script's buffer and the game's queue
        rig.tell_game("tick 1000 0")
    rig.drain()
    rig.tell_game(f"tick {LONGER_THAN_ANY_DEADLINE_MS} 0")
    wait_for_none("bounties to expire", "hearsay_bounties WHERE state = 'open'")
    wait_for_none("incidents to close", "hearsay_incidents WHERE state <> 'closed'")
    wait_for_none("raids to end", "hearsay_stories WHERE live AND kind = 'raid'")
    rig.wait("the town to be whole", lambda: rig.tell_game("leftovers") == "0", pause=0.3)
    wait_for_none("mail to be sent", unsent)
    # What the manual tells an admin to do, and only for mail that the game itself failed to write.
    for command in rig.tell_game("refused_mail").split():
        if rig.database.number("UPDATE hearsay_commands SET state = 'pending', outcome = NULL"
                               f" WHERE id = {command} AND state = 'doubt'; SELECT ROW_COUNT()"):
            print(f"faults: the database refused the game's mail for command {command}; sent again from doubt")
    wait_for_none("mail to be sent again", unsent)


def report(rig: Rig, ledgers: list[verdict.Ledger], examples: int) -> None:
    for cause, seconds in rig.takeovers.items():
        if seconds:
            print(f"faults: takeover after a {cause}: median {statistics.median(seconds):.2f} s,"
                  f" worst {max(seconds):.2f} s, of {len(seconds)} (aim {AIMS[cause]} s)")
    for name, expected, found in ledgers:
        missing, extra = expected - found, found - expected
        print(f"faults: {expected.total()} {name} expected: {missing.total()} missing, {extra.total()} extra")
        for label, rows in (("missing", missing), ("extra", extra)):
            for row in list(rows)[:examples]:
                print(f"  {label}: {' '.join(row)}")


def run(options: argparse.Namespace, rig: Rig, rules: Rules) -> bool:
    began, chance = time.monotonic(), Random(options.seed)
    drawn = faults.draw(faults.AGAINST_THE_GUARDS if options.unguarded else faults.WEIGHTS, options.faults, chance)
    storm(rig, drawn, options.events, chance)
    settle(rig)
    ledgers = verdict.ledgers(rig.database, rules)
    events = rig.database.number("SELECT COUNT(*) FROM hearsay_events")
    failed = rig.database.number("SELECT COUNT(*) FROM hearsay_events WHERE state = 'failed'")
    kinds = ", ".join(f"{count} {name}" for name, count in Counter(fault.__name__ for fault in drawn).most_common())
    print(f"faults: {events} events ({failed} set aside), {len(drawn)} faults in {time.monotonic() - began:.0f} s:"
          f" {kinds}")
    report(rig, ledgers, 0 if options.unguarded else 5)
    print("faults: raids:", ", ".join(" ".join(row) for row in rig.database.rows(
        "SELECT COUNT(*), state FROM hearsay_stories WHERE kind = 'raid' GROUP BY state ORDER BY state")))
    if not all(ledger.expected for ledger in ledgers):
        raise Failure("too few events to exercise every mechanic")
    # Two unguarded leaders may each start the raid that was asked for.
    if not options.unguarded and rig.tell_game("doubled") != "no":
        raise Failure("a raider was summoned twice")
    are_equal = all(ledger.expected == ledger.found for ledger in ledgers)
    return not are_equal if options.unguarded else are_equal and not failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--seed", "--events", "--faults"):
        parser.add_argument(name, type=int, required=True)
    parser.add_argument("--unguarded", action="store_true", help="run hearsay-unguarded, and pass only if it differs")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    for variable in [name for name in os.environ if name.startswith(("HEARSAY_", "AC_"))]:
        del os.environ[variable]
    # Short enough for bounties to expire and rest, and for the cap to be reached, at any size.
    rules = Rules(lifetime_ms=120000, rest_ms=30000, daily_cap=options.events * 100)
    program = "hearsay-unguarded" if options.unguarded else "hearsay"
    print(f"faults: {program}, seed {options.seed}" + (", which must differ" if options.unguarded else ""))
    with contextlib.ExitStack() as stack:
        rig = Rig(stack, program, options.seed, options.events, rules)
        try:
            has_passed = run(options, rig, rules)
        except Failure as failure:
            print(f"faults: {failure}")
            has_passed = False
        print("faults: passed" if has_passed else f"{rig.logs()}\nfaults: FAILED with seed {options.seed}")
    return 0 if has_passed else 1


if __name__ == "__main__":
    sys.exit(main())
