"""The caller's AzerothCore: where its parts are, and whether the scenes may use it."""
import configparser
import re
import socket
from pathlib import Path
from typing import Any

import MySQLdb

from checks import Failure, expect

LOOPBACK = "127.0.0.1"
ACCOUNT_PREFIX = "HEARSAY"
DAY_SECONDS = 86400


class Database:
    def __init__(self, connection: str) -> None:
        host, port, user, password, name = connection.split(";")[:5]
        expect(host in (".", "localhost", LOOPBACK), f"the database {name} is on {host}, and not on this machine")
        where: dict[str, object] = {"unix_socket": port} if host == "." else {"host": LOOPBACK, "port": int(port)}
        try:
            self._link = MySQLdb.Connect(user=user, password=password, database=name, charset="utf8mb4",
                                         autocommit=True, **where)
        except MySQLdb.Error as error:
            raise Failure(f"cannot open {name}; start the game's database server first: {error}") from error

    def rows(self, statement: str, *values: object) -> list[Any]:
        with self._link.cursor() as cursor:
            cursor.execute(statement, values or None)
            return list(cursor.fetchall())

    def column(self, statement: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(statement, *values)]

    def value(self, statement: str, *values: object) -> Any:
        return next(iter(self.column(statement, *values)), None)


def _first(root: Path, what: str, *paths: str) -> Path:
    for path in paths:
        if (root / path).is_file():
            return root / path
    raise Failure(f"{root} has no {what}; looked for {', '.join(paths)}")


class Install:
    def __init__(self, root: Path) -> None:
        self.root = root
        prefixes = ("run", "env/dist", ".")
        self.conf = _first(root, "settings", *(f"{prefix}/etc/worldserver.conf" for prefix in prefixes))
        self.working_folder = self.conf.parent.parent / "bin"
        self.program = _first(root, "worldserver", *(f"{prefix}/bin/worldserver" for prefix in prefixes),
                              "build/src/server/apps/worldserver")
        self._settings = configparser.ConfigParser(interpolation=None, strict=False)
        self._settings.read(self.conf, encoding="utf-8")
        self.port = int(self._setting("WorldServerPort"))
        self.accounts = Database(self._setting("LoginDatabaseInfo"))
        self.characters = Database(self._setting("CharacterDatabaseInfo"))

    def _setting(self, key: str) -> str:
        return self._settings["worldserver"][key].strip('"')

    def is_listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, self.port)) == 0

    def require_scratch(self) -> None:
        """The scenes drop hearsay's tables, and change bots for good."""
        stranger = self.accounts.value("SELECT username FROM account WHERE username NOT LIKE 'RNDBOT%%'"
                                       " AND username NOT LIKE %s AND verifier <> RPAD('', 32, x'00')",
                                       ACCOUNT_PREFIX + "%")
        expect(not stranger, f"someone can log in to this realm as {stranger}; use one that nobody plays on")
        expect(not self.is_listening(), f"port {self.port} is taken; stop the worldserver first")

    def put_off_teleports(self) -> None:
        """Playerbots teleports each bot within minutes of its first login, and then every few hours. That would
        spoil any scene. It reads the schedule once, so the game must be down."""
        conf = _first(self.conf.parent / "modules", "playerbots settings", "playerbots.conf", "playerbots.conf.dist")
        connection = re.search(r'^PlayerbotsDatabaseInfo\s*=\s*"?([^"\n]+)', conf.read_text("utf-8"), re.MULTILINE)
        if not connection:
            raise Failure(f"{conf} has no PlayerbotsDatabaseInfo")
        playerbots = Database(connection[1])
        playerbots.rows("DELETE FROM playerbots_random_bots WHERE event = 'teleport'")
        for guid in self.characters.column("SELECT guid FROM characters"):
            playerbots.rows("INSERT INTO playerbots_random_bots (owner, bot, time, validIn, event, value)"
                            " VALUES (0, %s, UNIX_TIMESTAMP(), %s, 'teleport', 1)", guid, DAY_SECONDS)

    def engine_name(self) -> str:
        return "ELUNA" if any((self.conf.parent / "modules").glob("mod_[eE]luna.conf*")) else "ALE"

    def playerbots_source(self) -> Path | None:
        return next(self.root.glob("**/modules/mod-playerbots/src"), None)
