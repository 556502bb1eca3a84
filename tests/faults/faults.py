"""The faults. Most do not wait for the recovery, so the next one may fall into it."""
import math
import signal
import time
from collections.abc import Callable
from random import Random

from bad_model import garbage
from rig import Rig
from servers import Sidecar

Fault = Callable[[Rig, Random], None]


def time_takeover(rig: Rig, chance: Random, cause: str, strike: Callable[[Sidecar], None]) -> Sidecar:
    leader, standby = rig.roles()
    rig.sleep(chance.uniform(0, 0.1))
    struck_at = time.monotonic()
    strike(leader)
    rig.wait_busily(f"a takeover after a {cause}", lambda: standby.proxy.committed_at > struck_at)
    rig.takeovers[cause].append(standby.proxy.committed_at - struck_at)
    return leader


def kill_leader(rig: Rig, chance: Random) -> None:
    time_takeover(rig, chance, "kill", Sidecar.kill).start()


def kill_standby(rig: Rig, _: Random) -> None:
    standby = rig.roles()[1]
    standby.kill()
    standby.start()


def freeze_leader(rig: Rig, chance: Random) -> None:
    """It wakes up deposed, perhaps in the middle of a batch."""
    time_takeover(rig, chance, "freeze", lambda leader: leader.freeze(math.inf)).thaw()


def pause_leader(rig: Rig, chance: Random) -> None:
    leader = rig.roles()[0]
    rig.sleep(chance.uniform(0, 0.1))
    leader.freeze(chance.uniform(0.2, 3))


def freeze_standby(rig: Rig, chance: Random) -> None:
    rig.roles()[1].freeze(chance.uniform(1, 5))


def drop_connections(rig: Rig, chance: Random) -> None:
    leader, standby = rig.roles()
    rig.sleep(chance.uniform(0, 0.1))
    for sidecar in chance.choice([[leader], [leader, standby]]):
        sidecar.proxy.drop_all()


def drop_at_commit(rig: Rig, moment: str) -> None:
    rig.trap.armed = moment
    rig.wait_busily("a COMMIT to cut", lambda: not rig.trap.armed)


def drop_before_commit(rig: Rig, _: Random) -> None:
    drop_at_commit(rig, "before")


def drop_after_commit(rig: Rig, _: Random) -> None:
    drop_at_commit(rig, "after")


def restart_database(rig: Rig, _: Random) -> None:
    rig.database.restart(signal.SIGTERM)


def kill_database(rig: Rig, _: Random) -> None:
    rig.database.restart(signal.SIGKILL)


def restart_redis(rig: Rig, chance: Random) -> None:
    rig.redis.kill()
    time.sleep(chance.uniform(0, 1))
    rig.redis.start()


def fill_disk(rig: Rig, _: Random) -> None:
    """The game's writes fail too, so the sidecars are held back until they have a backlog to fail on."""
    def refusals() -> int:
        return sum(sidecar.proxy.refusals_for_space for sidecar in rig.sidecars)
    before = refusals()
    for sidecar in rig.roles():
        sidecar.freeze(math.inf)
    rig.game.play(300)
    rig.wait("a backlog", rig.game.is_idle)
    rig.database.fill_disk()
    rig.thaw()
    rig.wait_busily("the database to refuse a sidecar's write", lambda: refusals() > before)
    rig.database.free_disk()


def reload_script(rig: Rig, _: Random) -> None:
    rig.tell_game("reload")


def crash_game(rig: Rig, _: Random) -> None:
    rig.tell_game("crash")


def hang_model(rig: Rig, _: Random) -> None:
    rig.model.spoiled.append(None)


def garble_model(rig: Rig, chance: Random) -> None:
    rig.model.spoiled.append(garbage(chance))


def replay_rows(rig: Rig, chance: Random) -> None:
    """Someone sets handled rows back to pending."""
    rig.roles()
    last = rig.database.number("SELECT MAX(id) FROM hearsay_events WHERE state = 'done'")
    first = int(chance.random() * max(0, last - 200))
    rig.database.rows("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;"
                      " UPDATE hearsay_events FORCE INDEX (PRIMARY) SET state = 'pending'"
                      f" WHERE id BETWEEN {first} AND {first + 200} AND state = 'done'")


def restore_dump(rig: Rig, chance: Random) -> None:
    """The game is stopped for it, as the manual says. The dump has a backlog, which is handled before the restore."""
    for sidecar in rig.roles():
        sidecar.freeze(math.inf)
    rig.game.play(chance.randrange(1, 60))
    rig.wait("a backlog", rig.game.is_idle)
    rig.tell_game("stop")
    dump = rig.database.dump()
    rig.thaw()
    rig.sleep(chance.uniform(0, 1))
    rig.database.restore(dump)
    rig.tell_game("start")


# How often each is drawn. Those that take many seconds are the rarer.
WEIGHTS: dict[Fault, int] = {
    kill_leader: 10, kill_standby: 4, freeze_leader: 1, pause_leader: 5, freeze_standby: 4, drop_connections: 8,
    drop_before_commit: 8, drop_after_commit: 8, restart_database: 2, kill_database: 2, restart_redis: 4,
    fill_disk: 2, reload_script: 8, crash_game: 8, hang_model: 3, garble_model: 4, replay_rows: 4,
    restore_dump: 2,
}

# Those that the lock, the fence and the replay guard are there for, and that are quick.
AGAINST_THE_GUARDS: dict[Fault, int] = {replay_rows: 1, pause_leader: 1, drop_after_commit: 1}


def draw(weights: dict[Fault, int], count: int, chance: Random) -> list[Fault]:
    """Every kind once, and the rest by weight."""
    drawn = list(weights) + chance.choices(list(weights), list(weights.values()), k=max(0, count - len(weights)))
    chance.shuffle(drawn)
    return drawn
