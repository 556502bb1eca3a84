"""docs/reference/rules.md as a sequential program that shares nothing with the handlers. Times are milliseconds."""
import math
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

DAY = 86400000
SHARES = {1: 100, 4: 300, 2: 400, 3: 500}  # in percent, by rank
PLAIN_ELITE, BOSS = 1, 3
TOP_RUNG, LEVELS_ABOVE = 5, 5
WINDOW, LONGEST, AFTERMATH, YARDS, VICTIMS = 30000, 300000, 5000, 100, 3
LULL = 3 * WINDOW
ALLIANCE = {1, 3, 4, 7, 11}


class Rules(NamedTuple):
    lifetime_ms: int
    rest_ms: int
    daily_cap: int


class Event(NamedTuple):
    id: int
    at: int
    kind: str
    payload: dict[str, Any]


@dataclass
class Bounty:
    entry: int
    posted_at: int
    copper: int
    state: str = "open"
    collected_at: int = 0
    collected_by: str = ""
    paid_to: int = 0
    paid: int = 0


def bounties(events: list[Event], rules: Rules, accounts: dict[int, int]) -> list[Bounty]:
    """As they stand once the last deadline has passed."""
    posted: list[Bounty] = []
    latest: dict[int, Bounty] = {}
    earned: Counter[tuple[int, int]] = Counter()
    for _, at, kind, kill in events:
        if kind != "kill":
            continue
        creature = kill["victim"]
        rank = BOSS if creature.get("boss") else creature["rank"]
        if rank not in SHARES or rank == PLAIN_ELITE and kill["place"]["instance"]:
            continue
        bounty = latest.get(creature["entry"])
        if bounty and bounty.state == "open" and at < bounty.posted_at + rules.lifetime_ms:
            hunter = kill.get("credit") or kill["killer"]
            bounty.state, bounty.collected_at, bounty.collected_by = "collected", at, hunter["name"]
            if not hunter["bot"]:
                purse = accounts[hunter["guid"]], at // DAY
                level = min(creature["level"], hunter["level"] + LEVELS_ABOVE)
                due = bounty.copper * level ** 2 // creature["level"] ** 2
                bounty.paid_to, bounty.paid = hunter["guid"], min(due, rules.daily_cap - earned[purse])
                earned[purse] += bounty.paid
        elif not bounty or bounty.state == "open" or at >= bounty.collected_at + rules.rest_ms:
            posted.append(Bounty(creature["entry"], at, 5 * creature["level"] ** 2 * SHARES[rank] // 100))
            latest[creature["entry"]] = posted[-1]
    for bounty in posted:
        if bounty.state == "open":
            bounty.state = "expired"
    return posted


def deaths(events: list[Event]) -> list[Event]:
    return [event for event in events if event.kind == "death" and not event.payload["place"].get("battleground")]


def grudges(events: list[Event]) -> list[tuple[int, int, int, int]]:
    """The killer's guid, the victim's, the kills and the rung."""
    kills: Counter[tuple[int, int]] = Counter()
    for death in deaths(events):
        killer, victim = (death.payload.get("killer") or {}).get("guid"), death.payload["victim"]["guid"]
        if killer and killer != victim:
            kills[killer, victim] += 1
    return [(*pair, count, min(count, TOP_RUNG)) for pair, count in kills.items()]


def are_near(first: Event, other: Event) -> bool:
    here, there = first.payload["place"], other.payload["place"]
    return (here["map"] == there["map"] and here["instance"] == there["instance"]
            and math.dist([here[axis] for axis in "xyz"], [there[axis] for axis in "xyz"]) <= YARDS)


def is_incident(dead: list[Event]) -> bool:
    couples = {(death.payload["group"]["id"], death.payload["victim"]["guid"])
               for death in dead if (death.payload.get("group") or {}).get("size") == 2}
    return (len({death.payload["victim"]["guid"] for death in dead}) >= VICTIMS
            or len({party for party, _ in couples}) < len(couples))


def is_wipe(dead: list[Event], kills: list[Event]) -> bool:
    """`kills` are in order of time."""
    groups = {death.payload["victim"]["guid"]: death.payload.get("group") for death in dead}
    parties = Counter((group["id"], group["size"]) for group in groups.values() if group)
    routed = sum(not group or 2 * parties[group["id"], group["size"]] > group["size"] for group in groups.values())
    if routed < VICTIMS and all(fallen < size for (_, size), fallen in parties.items()):
        return False
    has_survivors = any(fallen < size for (_, size), fallen in parties.items())
    last, last_killer = dead[-1], dead[-1].payload.get("killer") or {}

    def is_theirs(kill: dict[str, Any], death: dict[str, Any]) -> bool:
        if kill["killer"]["guid"] == death["victim"]["guid"]:
            return True
        if not death.get("group"):
            return (kill["killer"]["race"] in ALLIANCE) == (death["victim"]["race"] in ALLIANCE)
        return bool(kill["group"]["id"] == death["group"]["id"]) if kill.get("group") else has_survivors

    def wins(kill: Event) -> bool:
        slain = kill.payload["victim"]
        if not are_near(last, kill) or not any(is_theirs(kill.payload, death.payload) for death in dead):
            return False
        if not is_boss(slain):
            patience = WINDOW if kill.payload["killer"]["guid"] in groups else LULL
            return has_survivors and 0 <= kill.at - last.at <= patience and slain["name"] == last_killer.get("name")
        later = sum(death.at > kill.at + AFTERMATH for death in dead)
        return not later or has_survivors and 2 * later < len(dead)

    may_face_a_boss = any(is_by_boss(death) or death.payload["place"]["instance"] for death in dead)
    patience = WINDOW if not has_survivors else 2 * LULL if may_face_a_boss else LULL
    first = bisect_left(kills, dead[0].at - AFTERMATH, key=time_of)
    return not any(map(wins, kills[first:bisect_right(kills, last.at + patience, key=time_of)]))


def is_by_boss(death: Event) -> bool:
    return is_boss(death.payload.get("killer") or {})


def are_of_one_boss_fight(earlier: Event, later: Event) -> bool:
    groups = [death.payload.get("group") for death in (earlier, later)]
    return all(groups) and len({group["id"] for group in groups if group}) == 1 \
        and is_by_boss(later) and later.at <= earlier.at + LULL


def takes(dead: list[Event], death: Event) -> bool:
    is_new = all(other.payload["victim"]["guid"] != death.payload["victim"]["guid"] for other in dead)
    return are_near(dead[0], death) and (
        death.at <= dead[-1].at + WINDOW or is_new and any(are_of_one_boss_fight(other, death) for other in dead))


def opening(loose: list[Event], death: Event) -> list[Event]:
    """The deaths with which this one opens an incident, or none."""
    for index, first in enumerate(loose):
        dead = [other for other in loose[index:] if are_near(first, other)] if are_near(first, death) else []
        if is_incident(dead):
            return dead
    return []


def is_boss(creature: dict[str, Any]) -> bool:
    return bool(creature.get("boss")) or creature.get("rank") == BOSS


def time_of(event: Event) -> int:
    return event.at


def incidents(events: list[Event]) -> list[list[Event]]:
    """The wipes, each as its deaths."""
    raised: list[list[Event]] = []
    still_open: list[list[Event]] = []
    loose: list[Event] = []
    for death in sorted(deaths(events), key=lambda death: (death.at, death.id)):
        still_open = [dead for dead in still_open if death.at <= min(dead[-1].at + LULL, dead[0].at + LONGEST)]
        takers = [dead for dead in still_open if takes(dead, death)]
        if takers:
            min(takers, key=lambda dead: (dead[0].at, dead[0].id)).append(death)
            continue
        loose = [other for other in loose if death.at <= other.at + LULL] + [death]
        by_the_boss = [other for other in loose if is_by_boss(other) and are_of_one_boss_fight(other, death)]
        dead = opening([other for other in loose if death.at <= other.at + WINDOW], death) \
            or opening(by_the_boss, death)
        if dead:
            raised.append(dead)
            still_open.append(dead)
            loose = [other for other in loose if other not in dead]
    kills = sorted((event for event in events if event.kind == "kill"), key=time_of)
    return [dead for dead in raised if is_wipe(dead, kills)]
