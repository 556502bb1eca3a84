"""All that a scene has: the game, hearsay as `init` installs it, and the human Wren."""
import json
import os
import re
import subprocess
import time
from pathlib import Path
from typing import Any

from checks import expect, wait_for
from client import Client
from game import Game, Player
from install import Install

FEWEST_BOTS = 30
MEADOW = (-9000.0, -250.0)  # in Northshire, out of every guard's and creature's reach

# Beyond the defaults: no port, the pool, and no pause that would only make the scenes wait.
SETTINGS = """
[web]
listen =
[bounty]
rest = 0
[pool]
enabled = on
socket = {folder}/pool.sock
"""


class Realm:
    def __init__(self, install: Install, program: Path, folder: Path, runs: int) -> None:
        self.install, self.db, self.folder, self.runs = install, install.characters, folder, runs
        self.game = Game(install, folder)
        self._hearsay = [str(program), "--config", str(folder / "hearsay.conf")]
        self._variables = {name: value for name, value in os.environ.items() if not name.startswith("HEARSAY_")}
        self._variables |= self.game.variables
        self._sidecar: subprocess.Popen[bytes] | None = None
        self._changes: dict[str, str] = {}
        self._borrowed: list[str] = []

    def open(self) -> None:
        for table in self.db.column("SHOW TABLES LIKE 'hearsay\\_%'"):
            self.db.rows(f"DROP {'VIEW' if self._is_view(table) else 'TABLE'} `{table}`")
        plan = self.hearsay("init", "--yes", "--worldserver-conf", str(self.install.conf),
                            "--script-dir", str(self.game.scripts))
        self.reload_command = "".join(re.findall(r"\.(reload \w+)", plan)[:1])
        with (self.folder / "hearsay.conf").open("a") as conf:
            conf.write(SETTINGS.format(folder=self.folder))
        self.start_sidecar()
        self.install.put_off_teleports()
        self.game.start()
        wait_for(f"{FEWEST_BOTS} bots", lambda: len(self.game.players()) >= FEWEST_BOTS, 300)
        time.sleep(40)  # in which playerbots rolls the new ones, and teleports them for that
        self.wren = Client(self.install, "Wren")
        self.game.stage("set_level", self.game.player("Wren").name, 10)

    def _is_view(self, name: str) -> bool:
        return bool(self.db.value("SELECT 1 FROM information_schema.VIEWS"
                                  " WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = %s", name))

    def close(self) -> None:
        self.stop_sidecar()
        self.game.stop()

    def start_sidecar(self, **variables: str) -> None:
        """Commands have the same settings from then on."""
        self.stop_sidecar()
        self._changes = variables
        with (self.folder / "sidecar.log").open("ab") as log:
            self._sidecar = subprocess.Popen([*self._hearsay, "run"], stdout=log, stderr=log,
                                             env=self._variables | variables)
        time.sleep(7)  # the script reads its settings every 5 s

    def stop_sidecar(self) -> None:
        if self._sidecar:
            self._sidecar.terminate()
            self._sidecar.wait()

    def kill_sidecar(self, comes_back: bool = True) -> None:
        assert self._sidecar
        self._sidecar.kill()
        self._sidecar.wait()
        if comes_back:
            self.start_sidecar(**self._changes)

    def hearsay(self, *arguments: str) -> str:
        done = subprocess.run([*self._hearsay, *arguments], env=self._variables | self._changes, capture_output=True,
                              text=True)
        expect(done.returncode == 0, f"hearsay {' '.join(arguments)}: {done.stdout}{done.stderr}")
        return done.stdout

    def json(self, *arguments: str) -> Any:
        return json.loads(self.hearsay(*arguments, "--json"))

    def bots(self, is_alliance: bool = True) -> list[Player]:
        return sorted((player for player in self.game.players().values()
                       if player.is_bot and player.is_alliance == is_alliance), key=lambda bot: bot.guid)

    def borrow(self, bots: list[Player]) -> list[Player]:
        """Brings them to the meadow and keeps them there, until the scene is over."""
        for index, bot in enumerate(bots):
            self._borrowed.append(bot.name)
            self.game.stage("keep_still", self.game.player(bot.name).name, True)
            self.game.place(bot.name, MEADOW[0] + 2 * index + 2, MEADOW[1])
        return bots

    def join_wren(self, bots: list[Player]) -> None:
        for bot in bots:
            # A random bot refuses whoever is more than five levels below it.
            self.game.stage("set_level", "Wren", max(self.game.player(name).level for name in ("Wren", bot.name)))
            self.wren.invite(bot.name)
            wait_for(f"{bot.name} to join", lambda: self.game.player(bot.name).group_size)

    def set_scene(self) -> None:
        """Wren stands alone in the meadow."""
        self.game.stage("ungroup", "Wren")
        self.game.place("Wren", *MEADOW)
        time.sleep(2)
        while self._borrowed:
            name = self.game.player(self._borrowed.pop()).name
            self.game.stage("ungroup", name)
            self.game.stage("keep_still", name, False)
            self.game.place(name, -9700, 400)
        self.wren.read(1)

    def said(self) -> set[str]:
        """Every line that hearsay has given the game."""
        return {line for text in self.db.column("SELECT text FROM hearsay_commands") for line in text.split("\n")}
