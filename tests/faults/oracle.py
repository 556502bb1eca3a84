"""docs/mechanics.md as a plain sequential program. It shares nothing with the handlers. Times are milliseconds."""
import math
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

DAY = 86400000
SHARES = {1: 100, 4: 300, 2: 400, 3: 500}  # in percent, by rank
PLAIN_ELITE, BOSS = 1, 3
TOP_RUNG = 5
WINDOW, LONGEST, YARDS, VICTIMS = 30000, 300000, 100, 3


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


def bounties(events: list[Event], rules: Rules) -> list[Bounty]:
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
                purse = hunter["guid"], at // DAY
                bounty.paid_to, bounty.paid = hunter["guid"], min(bounty.copper, rules.daily_cap - earned[purse])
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


def is_wipe(dead: list[Event]) -> bool:
    couples = {(death.payload["group"]["id"], death.payload["victim"]["guid"])
               for death in dead if (death.payload.get("group") or {}).get("size") == 2}
    return (len({death.payload["victim"]["guid"] for death in dead}) >= VICTIMS
            or len({party for party, _ in couples}) < len(couples))


def incidents(events: list[Event]) -> list[list[Event]]:
    """Each as its deaths."""
    raised: list[list[Event]] = []
    still_open: list[list[Event]] = []
    loose: list[Event] = []
    for death in sorted(deaths(events), key=lambda death: (death.at, death.id)):
        still_open = [dead for dead in still_open if death.at <= min(dead[-1].at + WINDOW, dead[0].at + LONGEST)]
        takers = [dead for dead in still_open if are_near(dead[0], death)]
        if takers:
            min(takers, key=lambda dead: (dead[0].at, dead[0].id)).append(death)
            continue
        loose = [other for other in loose if death.at <= other.at + WINDOW] + [death]
        for index, first in enumerate(loose):
            dead = [other for other in loose[index:] if are_near(first, other)] if are_near(first, death) else []
            if is_wipe(dead):
                raised.append(dead)
                still_open.append(dead)
                loose = [other for other in loose if other not in dead]
                break
    return raised
