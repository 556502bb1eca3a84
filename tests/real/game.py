"""The worldserver as a process, and the verbs of stage.lua."""
import json
import math
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from checks import expect, wait_for
from install import LOOPBACK, Install

# These beat the caller's files, which stay as they are. No other setting of playerbots' is touched.
PRIVATE = {"AC_BIND_IP": LOOPBACK, "AC_RA_ENABLE": "0", "AC_SOAP_ENABLED": "0", "AC_METRIC_ENABLE": "0",
           "AC_AI_PLAYERBOT_COMMAND_SERVER_PORT": "0", "AC_PLAYERBOTS_COMMAND_SERVER_PORT": "0",
           "AC_CONSOLE_ENABLE": "1", "AC_WARDEN_ENABLED": "0", "AC_INSTANT_LOGOUT": "0"}


@dataclass(frozen=True)
class Player:
    name: str
    guid: int
    is_bot: bool
    is_alliance: bool
    class_id: int
    level: int
    map: int
    x: float
    y: float
    facing: float
    is_alive: bool
    is_attacking: bool
    in_combat: bool
    group_size: int

    def yards_to(self, x: float, y: float) -> float:
        """To a point in the Eastern Kingdoms, where the scenes play."""
        return math.hypot(self.x - x, self.y - y) if self.map == 0 else math.inf


def _lua(value: object) -> str:
    if isinstance(value, list):
        return "{" + ", ".join(map(_lua, value)) + "}"
    if isinstance(value, str):
        return '"' + "".join(f"\\{byte}" for byte in value.encode()) + '"'
    return json.dumps(value)


class Game:
    def __init__(self, install: Install, folder: Path) -> None:
        self.scripts, self.log, self._request = folder / "lua_scripts", folder / "game.log", folder / "request"
        self.scripts.mkdir()
        self.variables = {**PRIVATE, f"AC_{install.engine_name()}_SCRIPT_PATH": str(self.scripts)}
        self._install = install
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """hearsay's script has to be installed: stage.lua uses its JSON."""
        for script in Path(__file__).parent.glob("stage*.lua"):
            shutil.copy(script, self.scripts)
        variables = {**os.environ, **self.variables}
        if variables.get("MYSQL_HOME"):
            variables["LD_LIBRARY_PATH"] = variables["MYSQL_HOME"] + "/lib"
        with self.log.open("ab") as log:
            self._process = subprocess.Popen([self._install.program, "-c", self._install.conf], stdin=subprocess.PIPE,
                                             stdout=log, stderr=log, cwd=self._install.working_folder,
                                             env=variables)
        wait_for("the worldserver to listen", lambda: self._require_running() and self._install.is_listening(), 900)

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            try:
                self._process.communicate(timeout=120)
            finally:
                self._process.kill()

    def _require_running(self) -> bool:
        expect(self._process and self._process.poll() is None, f"the worldserver has ended; see {self.log}")
        return True

    def command(self, line: str) -> None:
        self._require_running()
        assert self._process and self._process.stdin
        self._process.stdin.write(line.encode() + b"\n")
        self._process.stdin.flush()

    def stage(self, verb: str, *arguments: object) -> Any:
        answer = self._request.with_suffix(".out")
        answer.unlink(missing_ok=True)
        self._request.write_text(f"return {{verb = {_lua(verb)}, {', '.join(map(_lua, arguments))}}}")
        self.command(f"stage {self._request}")
        wait_for(f"the game to {verb}", lambda: self._require_running() and answer.exists(), 60)
        outcome = json.loads(answer.read_text())
        expect(outcome["succeeded"], f"{verb}: {outcome.get('result')}")
        return outcome.get("result")

    def players(self) -> dict[str, Player]:
        """Without those who are between maps."""
        return {fields["name"]: Player(**fields) for fields in self.stage("players")}

    def player(self, name: str) -> Player:
        player: Player = wait_for(f"{name} to be in the world", lambda: self.players().get(name))
        return player

    def place(self, name: str, x: float, y: float) -> None:
        self.stage("place", self.player(name).name, x, y)
        wait_for(f"{name} to arrive", lambda: self.player(name).yards_to(x, y) < 30)
