"""Drives game.lua from a thread, so that the realm plays on while faults strike."""
import queue
import subprocess
import threading
import time
from concurrent.futures import Future

from waiting import Failure

TICK_MS, DEEDS_A_TICK = 500, 5
IDLE_TICK_MS = 100


class Game:
    def __init__(self, build: str, name: str, seed: int, start_ms: int) -> None:
        self.process = subprocess.Popen([f"{build}/realm-5.2", "tests/faults/game.lua", name, str(seed), str(start_ms)],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)
        self.login = self._answer()
        self.deeds_wanted = self.deeds_done = 0
        self.orders: queue.Queue[tuple[str, Future[str]]] = queue.Queue()
        threading.Thread(target=self._play, daemon=True).start()

    def _answer(self) -> str:
        line = self.process.stdout.readline()
        if not line:
            raise Failure("the game ended")
        return line.strip()

    def _ask(self, order: str) -> str:
        print(order, file=self.process.stdin)
        return self._answer()

    def _play(self) -> None:
        try:
            while True:
                if not self.orders.empty():
                    order, answer = self.orders.get()
                    answer.set_result(self._ask(order))
                elif not self.is_idle():
                    self._ask(f"tick {TICK_MS} {DEEDS_A_TICK}")
                    self.deeds_done += DEEDS_A_TICK
                else:
                    self._ask(f"tick {IDLE_TICK_MS} 0")
                    time.sleep(IDLE_TICK_MS / 1000)
        except (Failure, OSError):
            return  # whoever waits next sees that the process has ended

    def order(self, order: str) -> Future[str]:
        answer: Future[str] = Future()
        self.orders.put((order, answer))
        return answer

    def play(self, deeds: int) -> None:
        self.deeds_wanted += deeds

    def is_idle(self) -> bool:
        return self.deeds_done >= self.deeds_wanted
