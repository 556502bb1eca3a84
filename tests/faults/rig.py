"""One realm, two sidecars and their services, and the ways to wait on them."""
import contextlib
import os
import time
from collections.abc import Callable
from pathlib import Path

from bad_model import BadModel
from game import DEEDS_A_TICK, TICK_MS, Game
from oracle import Rules
from proxy import CommitTrap, Proxy
from servers import Database, Redis, Sidecar
from waiting import Failure, wait_for

NAME = "faults"
MIDNIGHT_MS = 1893456000000


class Rig:
    def __init__(self, stack: contextlib.ExitStack, program: str, seed: int, events: int, rules: Rules) -> None:
        folder, build = Path(os.environ["SCRATCH_DB"]), os.environ.get("BUILD", "build")
        self.database = Database(folder, f"{NAME}_chars")
        # The daily cap starts again halfway through.
        self.game = Game(build, NAME, seed, MIDNIGHT_MS - events * TICK_MS // DEEDS_A_TICK // 2)
        stack.callback(self.game.process.kill)
        self.redis, self.model, self.trap = Redis(folder), BadModel(), CommitTrap()
        stack.callback(self.redis.kill)
        settings = {
            "bounty.lifetime": f"{rules.lifetime_ms}ms", "bounty.rest": f"{rules.rest_ms}ms",
            "bounty.daily_cap": f"{rules.daily_cap}c",
            "script.budget_rows": "100000", "script.budget_window": "10s",
            # The virtual clock stands still while the game waits for its database, and the sidecar's does not.
            "feed.settle_time": "3m",
            "story.pace": "stormy", "pool.enabled": "off", "pool.slow_tick": "10s", "raid.folder": "tests/faults/raids",
            "raid.warning": "5s", "raid.length": "50s", "raid.recovery": "40s", "handlers.daily_cap": "200000g",
            "cities.Tallowmere": "map 0, x 1000..1200, y 400..600",
            "model.url": self.model.url, "model.timeout": "2s", "redis.url": self.redis.url,
        }
        self.sidecars: list[Sidecar] = []
        for name in ("first", "second"):
            proxy = Proxy(str(folder / name), str(folder / "socket"), self.trap)
            self.sidecars.append(Sidecar(f"{build}/{program}", proxy, self.game.login, NAME, settings))
            stack.callback(self.sidecars[-1].kill)
        self.takeovers: dict[str, list[float]] = {"kill": [], "freeze": []}

    def _look_after(self) -> None:
        children = [child.process for child in (self.redis, *self.sidecars) if not child.is_killed]
        for process in (self.game.process, *children):
            if process.poll() is not None:
                raise Failure(f"{process.args[0]} ended by itself, with status {process.returncode}")
        for sidecar in self.sidecars:
            if sidecar.thaw_at is not None and time.monotonic() >= sidecar.thaw_at:
                sidecar.thaw()

    def wait(self, what: str, condition: Callable[[], object], pause: float = 0.02) -> None:
        wait_for(what, lambda: self._look_after() or condition(), pause)

    def sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self.wait("time to pass", lambda: time.monotonic() >= end)

    def wait_busily(self, what: str, condition: Callable[[], object]) -> None:
        """Events keep coming meanwhile."""
        def is_over() -> object:
            if self.game.is_idle():
                self.game.play(DEEDS_A_TICK)
            return condition()
        self.wait(what, is_over)

    def drain(self) -> None:
        """A long backlog may take longer than any one wait, so it only has to keep shrinking."""
        def count() -> int:
            return self.database.number("SELECT COUNT(*) FROM hearsay_events WHERE state = 'pending'")
        while pending := count():
            self.wait("the feed to drain", lambda: count() < pending, pause=0.3)

    def wait_calmly(self, what: str, condition: Callable[[], object]) -> None:
        """The game's time passes only while no event waits, since no story moves behind a backlog."""
        def is_over() -> object:
            self.drain()
            self.tell_game("tick 1000 0")
            return condition()
        self.drain()
        self.wait(what, is_over, pause=0.15)

    def tell_game(self, order: str) -> str:
        answer = self.game.order(order)
        self.wait(f"the game to {order}", answer.done)
        return answer.result()

    def thaw(self) -> None:
        for sidecar in self.sidecars:
            sidecar.thaw()

    def roles(self) -> tuple[Sidecar, Sidecar]:
        """The leader, which has just committed a batch, and the standby, which is asking for the lock."""
        self.thaw()
        self.wait("both sidecars to connect", lambda: all(sidecar.proxy.contenders for sidecar in self.sidecars))
        since = time.monotonic()
        self.wait_busily("a batch", lambda: any(sidecar.proxy.committed_at > since for sidecar in self.sidecars))
        standby, leader = sorted(self.sidecars, key=lambda sidecar: sidecar.proxy.committed_at)
        return leader, standby

    def logs(self) -> str:
        return "\n".join(f"{sidecar.log.name}:\n{sidecar.log.read_text(errors='replace')[-3000:]}"
                         for sidecar in self.sidecars)
