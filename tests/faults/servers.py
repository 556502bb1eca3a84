"""The processes that faults strike: the database in $SCRATCH_DB, Redis and the sidecars."""
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

from proxy import Proxy
from waiting import Failure, wait_for

BALLAST_BYTES = 7000  # in a row


class Database:
    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.name = folder, name
        # The first server was not started by us, and would die of the limit on file sizes.
        self.restart(signal.SIGTERM)

    def _script(self, verb: str, *arguments: str, text: str = "") -> subprocess.CompletedProcess[str]:
        # Python ignores SIGXFSZ. A server that inherits that sees a write fail, as on a full disk.
        return subprocess.run(["tools/scratch-db.sh", verb, str(self.folder), *arguments], input=text,
                              capture_output=True, text=True, restore_signals=False)

    def rows(self, statement: str) -> list[list[str]]:
        done = self._script("sql", "--batch", "--raw", "--skip-column-names", self.name, text=statement)
        if done.returncode:
            raise Failure(f"{statement}: {done.stderr}")
        return [line.split("\t") for line in done.stdout.splitlines()]

    def number(self, statement: str) -> int:
        return int(self.rows(statement)[0][0])

    def dump(self) -> str:
        done = subprocess.run(["bash", "-c", '. tools/mysql-paths.sh; exec "$(mysql_dump)" "$@"', "-", "--no-defaults",
                               f"--socket={self.folder}/socket", "--user=root", "--hex-blob", "--single-transaction",
                               self.name], capture_output=True, text=True)
        if done.returncode:
            raise Failure(f"the dump failed: {done.stderr}")
        return done.stdout

    def restore(self, dump: str) -> None:
        done = self._script("sql", self.name, text=dump)
        if done.returncode:
            raise Failure(f"the restore failed: {done.stderr[-300:]}")

    def _pid(self) -> int:
        return int((self.folder / "pid").read_text())

    def restart(self, how: signal.Signals) -> None:
        pid = self._pid()
        os.kill(pid, how)
        # Its files stay locked until its last thread has gone.
        wait_for("the database to end", lambda: has_ended(pid))
        # MySQL takes a process that has not been reaped for a live owner of the socket.
        (self.folder / "socket.lock").unlink(missing_ok=True)
        done = self._script("start")
        if done.returncode:
            raise Failure(done.stderr)

    def _limit_files(self, size: int | None) -> None:
        most = resource.prlimit(self._pid(), resource.RLIMIT_FSIZE)[1]
        resource.prlimit(self._pid(), resource.RLIMIT_FSIZE, (most if size is None else size, most))

    def fill_disk(self) -> None:
        """No file may outgrow the largest, and ballast takes what is free in the one that all tables share."""
        self.rows("CREATE DATABASE ballast; CREATE TABLE ballast.ballast (filling BLOB) ENGINE = InnoDB")
        largest = max(file.stat().st_size for file in (self.folder / "data").iterdir())
        self._limit_files(largest)
        for rows in (100, 1):  # a refused statement gives back what it took
            statement = "INSERT INTO ballast.ballast VALUES " + ",".join([f"(REPEAT('x', {BALLAST_BYTES}))"] * rows)
            done = self._script("sql", text=f"{statement};\n" * (largest // BALLAST_BYTES // rows))
            if "ERROR 1114" not in done.stderr:
                raise Failure(f"the disk did not fill: {done.stderr[-300:]}")

    def free_disk(self) -> None:
        self._limit_files(None)
        self.rows("DROP DATABASE ballast")


def has_ended(pid: int) -> bool:
    try:
        status = Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return True
    return "State:\tZ" in status and "Threads:\t1\n" in status


class Child:
    def __init__(self, words: list[str], log: Path, environment: dict[str, str], program: str | None = None) -> None:
        self.words, self.log, self.environment, self.program = words, log, environment, program
        self.start()

    def start(self) -> None:
        self.is_killed = False
        # In a session of its own: if our process group is orphaned, the kernel wakes its stopped members.
        with self.log.open("a") as log:
            self.process = subprocess.Popen(self.words, executable=self.program, env=self.environment,
                                            stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)

    def kill(self) -> None:
        self.is_killed = True
        self.process.kill()
        self.process.wait()


class Redis(Child):
    def __init__(self, folder: Path) -> None:
        self.url = f"unix://{folder}/redis"
        # Debian's redis-tools has the server only as redis-check-rdb, which goes by the name it is run under.
        super().__init__(["redis-server", "--port", "0", "--unixsocket", f"{folder}/redis", "--dir", str(folder),
                          "--save", ""], folder / "redis.log", {},
                         shutil.which("redis-server") or shutil.which("redis-check-rdb"))


class Sidecar(Child):
    def __init__(self, program: str, proxy: Proxy, login: str, name: str, settings: dict[str, str]) -> None:
        self.proxy = proxy
        self.thaw_at: float | None = None
        environment = {"HEARSAY_" + key.upper().replace(".", "_"): value for key, value in settings.items()}
        environment["HEARSAY_WEB_LISTEN"] = ""
        environment["AC_CHARACTER_DATABASE_INFO"] = f".;{proxy.path};{login};{name}_chars"
        environment["AC_WORLD_DATABASE_INFO"] = f".;{proxy.path};{login};{name}_world"
        super().__init__([program, "--config", "/dev/null", "run"], Path(proxy.path + ".log"), environment)

    def freeze(self, seconds: float) -> None:
        self.process.send_signal(signal.SIGSTOP)
        self.thaw_at = time.monotonic() + seconds

    def thaw(self) -> None:
        self.process.send_signal(signal.SIGCONT)
        self.thaw_at = None
