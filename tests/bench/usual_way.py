"""The usual way to consume a table of events: Python, and one transaction an event.

It leaves the same bounties, gold, grudges and deaths as hearsay does for the benchmark's events, and feed.c checks
that. It has it easier: no late rows, parties, won fights, registry, notices or reports, and one wording.
"""
import json
import math
import os
import sys
from datetime import datetime, timedelta
from typing import Any

import MySQLdb

Json = dict[str, Any]

GRADES = {1: ("elite", 100), 2: ("rare elite", 400), 3: ("boss", 500), 4: ("rare", 300)}
LIFETIME, REST, DAILY_CAP = timedelta(days=7), timedelta(hours=1), 1000000
WINDOW, LONGEST, YARDS, VICTIMS = timedelta(seconds=30), timedelta(minutes=5), 100, 3
PLACE = "map, instance, zone, x, y, z, place"

connection = MySQLdb.connect(unix_socket=os.environ["SCRATCH_DB"] + "/socket", user="root", database=sys.argv[1],
                             charset="utf8mb4")
cursor = connection.cursor()


def run(statement: str, *values: object) -> list[tuple[Any, ...]]:
    cursor.execute(statement, values)
    return list(cursor.fetchall())


def persona(who: Json) -> int:
    return who["guid"] * 10000 + who["race"] * 100 + who["class"]


def pay(event_id: int, at: datetime, hunter: Json, copper: int) -> int:
    [(today,)] = run("SELECT COALESCE(SUM(paid), 0) FROM hearsay_bounties"
                     " WHERE collector_guid = %s AND collected_at >= %s", hunter["guid"], at.date())
    paid = min(copper, DAILY_CAP - int(today))
    if paid:
        run("INSERT INTO hearsay_commands (kind, target_guid, subject, text, copper, event_id)"
            " VALUES ('mail', %s, 'A bounty', 'Well hunted.', %s, %s)", hunter["guid"], paid, event_id)
    return paid


def bounty(event_id: int, at: datetime, kill: Json) -> None:
    creature, hunter = kill["victim"], kill["killer"]
    latest = run("SELECT id, state, copper, collected_at, level FROM hearsay_bounties"
                 " WHERE entry = %s ORDER BY id DESC LIMIT 1", creature["entry"])
    if latest and latest[0][1] == "open":
        due = latest[0][2] * min(latest[0][4], hunter["level"] + 5) ** 2 // latest[0][4] ** 2
        paid = 0 if hunter["bot"] else pay(event_id, at, hunter, due)
        run("UPDATE hearsay_bounties SET state = 'collected', open_entry = NULL, collected_at = %s, collected_by = %s,"
            " collector_guid = %s, paid = %s WHERE id = %s", at, hunter["name"], hunter["guid"], paid, latest[0][0])
    elif not latest or at >= latest[0][3] + REST:
        grade, percent = GRADES[creature["rank"]]
        run("INSERT INTO hearsay_bounties (id, entry, creature, level, grade, place, state, copper, posted_at,"
            " first_killer, expires_at, open_entry) SELECT COALESCE(MAX(id), 0) + 1, %s, %s, %s, %s, %s, 'open', %s,"
            " %s, %s, %s, %s FROM hearsay_bounties", creature["entry"], creature["name"], creature["level"], grade,
            kill["place"]["name"], 5 * creature["level"] ** 2 * percent // 100, at, hunter["name"], at + LIFETIME,
            creature["entry"])


def grudge(at: datetime, killer: int, victim: int, place: str) -> None:
    run("UPDATE hearsay_grudges SET avenged = TRUE WHERE killer = %s AND victim = %s", victim, killer)
    run("INSERT INTO hearsay_grudges (killer, victim, kills, rung, avenged, first_at, last_at, last_place)"
        " VALUES (%s, %s, 1, 1, FALSE, %s, %s, %s) ON DUPLICATE KEY UPDATE kills = kills + 1,"
        " rung = LEAST(rung + 1, 5), avenged = FALSE, last_at = VALUES(last_at), last_place = VALUES(last_place)",
        killer, victim, at, at, place)


def join_incident(at: datetime, place: Json) -> int:
    for incident, opened_at, *spot in run(
            "SELECT id, opened_at, x, y, z FROM hearsay_incidents WHERE state = 'open' AND closes_at >= %s"
            " AND map = %s AND instance = %s ORDER BY opened_at", at, place["map"], place["instance"]):
        if math.dist(spot, [place[axis] for axis in "xyz"]) <= YARDS:
            run("UPDATE hearsay_incidents SET latest_at = %s, closes_at = %s WHERE id = %s",
                at, min(at + WINDOW, opened_at + LONGEST), incident)
            return incident
    return 0


def raise_incident(at: datetime, place: Json) -> None:
    here = [place[axis] for axis in "xyz"]
    loose = run("SELECT id, persona, x, y, z FROM hearsay_deaths WHERE incident_id = 0 AND happened_at >= %s"
                " AND map = %s AND instance = %s AND ABS(x - %s) <= %s ORDER BY id",
                at - WINDOW, place["map"], place["instance"], place["x"], 2 * YARDS)
    for index, first in enumerate(loose):
        dead = [death for death in loose[index:] if math.dist(first[2:], death[2:]) <= YARDS]
        if math.dist(first[2:], here) <= YARDS and len({death[1] for death in dead}) >= VICTIMS:
            [(incident,)] = run("SELECT COALESCE(MAX(id), 0) + 1 FROM hearsay_incidents")
            run(f"INSERT INTO hearsay_incidents (id, state, opened_at, latest_at, closes_at, {PLACE})"
                f" SELECT %s, 'open', happened_at, %s, %s, {PLACE} FROM hearsay_deaths WHERE id = %s",
                incident, at, at + WINDOW, first[0])
            run("UPDATE hearsay_deaths SET incident_id = %s WHERE id IN %s", incident, [death[0] for death in dead])
            return


def wipe(event_id: int, at: datetime, death: Json, culprit: Json | None) -> None:
    victim, place = death["victim"], death["place"]
    killer = None if death["killer"].get("guid") == victim["guid"] else death["killer"]["name"]
    bots = dict.fromkeys(str(persona(who)) for who in [victim, culprit, *death["near"]] if who and who["bot"])
    incident = join_incident(at, place)
    run(f"INSERT INTO hearsay_deaths (id, incident_id, event_id, happened_at, recorded_at, {PLACE}, persona, victim,"
        " bot, party_id, party_size, cause, killer, culprit, onlookers) VALUES %s",
        (event_id, incident, event_id, at, at, *(place[key] for key in ("map", "instance", "zone", *"xyz", "name")),
         persona(victim), victim["name"], victim["bot"], 0, 0,
         "character" if culprit else "creature" if killer else "environment", killer,
         persona(culprit) if culprit else 0, ",".join(bots)))
    if not incident:
        raise_incident(at, place)


def handle(event_id: int, at: datetime, kind: str, payload: Json) -> None:
    if kind == "kill":
        bounty(event_id, at, payload)
        return
    killer, victim = payload["killer"], payload["victim"]
    culprit = killer if killer.get("guid", victim["guid"]) != victim["guid"] else None
    if culprit:
        grudge(at, persona(culprit), persona(victim), payload["place"]["name"])
    wipe(event_id, at, payload, culprit)


def main() -> None:
    run("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED")
    while rows := run("SELECT id, happened_at, kind, payload FROM hearsay_events FORCE INDEX (by_state)"
                      " WHERE state = 'pending' ORDER BY id LIMIT 500"):
        for event_id, at, kind, payload in rows:
            handle(event_id, at, kind, json.loads(payload))
            run("UPDATE hearsay_events SET state = 'done', applied = TRUE, state_since = UTC_TIMESTAMP(3)"
                " WHERE id = %s", event_id)
            connection.commit()


if __name__ == "__main__":
    main()
