"""Compares the tables with what the oracle makes of the rows that reached hearsay_events."""
import json
from collections import Counter, defaultdict
from typing import NamedTuple

import oracle
from servers import Database


class Ledger(NamedTuple):
    name: str
    expected: Counter[tuple[str, ...]]
    found: Counter[tuple[str, ...]]


def milliseconds(column: str) -> str:
    return f"COALESCE(TIMESTAMPDIFF(MICROSECOND, '1970-01-01', {column}) DIV 1000, 0)"


def ledger(name: str, expected: list[tuple[object, ...]], found: list[list[str]]) -> Ledger:
    return Ledger(name, Counter(tuple(map(str, row)) for row in expected), Counter(map(tuple, found)))


def incidents_in(database: Database) -> list[list[str]]:
    """Each as its state and its deaths' events. Deaths whose incident is gone have no state."""
    states = dict(database.rows("SELECT id, state FROM hearsay_incidents"))
    dead = defaultdict(list, {incident: [] for incident in states})
    for incident, event in database.rows("SELECT incident_id, event_id FROM hearsay_deaths WHERE incident_id <> 0"
                                         " ORDER BY happened_at, event_id"):
        dead[incident].append(event)
    return [[states.get(incident, ""), *events] for incident, events in dead.items()]


def raid_rewards(database: Database) -> list[tuple[object, ...]]:
    """What each raid's record says that its defenders are owed: in full if the town held, and else half for its
    defence and half for the hunt."""
    owed: list[tuple[object, ...]] = []
    for state, text in database.rows("SELECT state, HEX(notes) FROM hearsay_stories WHERE kind = 'raid'"):
        notes = json.loads(bytes.fromhex(text))
        full = 25 * int(notes["level"]) ** 2
        shares = {"paid_at_fall": full // 2, "defenders": {"held": full, "avenged": full // 2}.get(state)}
        owed += [(int(persona) // 10000, copper) for key, copper in shares.items() if copper and key in notes
                 for persona in notes[key].split(",")]
    return owed


def ledgers(database: Database, rules: oracle.Rules) -> list[Ledger]:
    events = [oracle.Event(int(id), int(at), kind, json.loads(payload)) for id, at, kind, payload in database.rows(
        f"SELECT id, {milliseconds('happened_at')}, kind, payload FROM hearsay_events ORDER BY id")]
    accounts = {int(guid): int(account) for guid, account in database.rows("SELECT guid, account FROM characters")}
    bounties = oracle.bounties(events, rules, accounts)
    return [
        ledger("bounties",
               [(b.entry, b.posted_at, b.copper, b.state, b.collected_at, b.collected_by, b.paid) for b in bounties],
               database.rows(f"SELECT entry, {milliseconds('posted_at')}, copper, state,"
                             f" {milliseconds('collected_at')}, COALESCE(collected_by, ''), paid"
                             " FROM hearsay_bounties")),
        ledger("hunters", list(Counter(b.collected_by for b in bounties if b.collected_by).items()),
               database.rows("SELECT name, bounties FROM hearsay_hunters")),
        ledger("grudges", oracle.grudges(events),
               database.rows("SELECT killer DIV 10000, victim DIV 10000, kills, rung FROM hearsay_grudges")),
        ledger("incidents", [("closed", *(death.id for death in dead)) for dead in oracle.incidents(events)],
               incidents_in(database)),
        ledger("payments", [(bounty.paid_to, bounty.paid) for bounty in bounties if bounty.paid],
               database.rows("SELECT receiver, money FROM mail WHERE money > 0"
                             " AND CONCAT(subject, body) NOT LIKE '%Tallowmere%'")),
        ledger("raid rewards", raid_rewards(database),
               database.rows("SELECT receiver, money FROM mail WHERE money > 0"
                             " AND CONCAT(subject, body) LIKE '%Tallowmere%'")),
    ]
