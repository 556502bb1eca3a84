"""Stands between one sidecar and the database on a Unix socket, watches what passes, and cuts connections."""
import contextlib
import select
import socket
import threading
import time

BATCH_MARK = b"SET state = 'done', applied = TRUE"
TABLE_IS_FULL = b"\xff" + (1114).to_bytes(2, "little")
HEADER = 4  # bytes before a packet's content
LONGEST_COMMIT = HEADER + len(b"\x03\x00\x01COMMIT")  # MySQL's client adds two bytes of query attributes


class CommitTrap:
    """Springs once, at the next batch's COMMIT through any proxy that shares it."""

    def __init__(self) -> None:
        self.armed: str | None = None  # "before" or "after" the COMMIT takes effect
        self.lock = threading.Lock()

    def spring(self, moment: str) -> bool:
        with self.lock:
            if self.armed != moment:
                return False
            self.armed = None
            return True


class Proxy:
    def __init__(self, path: str, server_path: str, trap: CommitTrap) -> None:
        self.path, self.server_path, self.trap = path, server_path, trap
        self.clients: set[socket.socket] = set()
        self.contenders: set[socket.socket] = set()  # those that have asked for the leader's lock
        self.committed_at = 0.0  # of the last batch
        self.refusals_for_space = 0
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(path)
        self.listener.listen()
        threading.Thread(target=self._accept, daemon=True).start()

    def drop_all(self) -> None:
        for client in list(self.clients):
            with contextlib.suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        while True:
            threading.Thread(target=self._serve, args=(self.listener.accept()[0],), daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        self.clients.add(client)
        with client, socket.socket(socket.AF_UNIX) as server, contextlib.suppress(OSError):
            server.connect(self.server_path)
            self._relay(client, server)
        self.clients.discard(client)
        self.contenders.discard(client)

    def _relay(self, client: socket.socket, server: socket.socket) -> None:
        is_marked = is_committing = False
        while True:
            source = select.select([client, server], [], [])[0][0]
            data = source.recv(1 << 18)
            if not data:
                return
            if source is client:
                if b"GET_LOCK(" in data:
                    self.contenders.add(client)
                is_committing = is_marked and len(data) <= LONGEST_COMMIT and data.endswith(b"COMMIT")
                is_marked = BATCH_MARK in data or is_marked and not data.endswith((b"COMMIT", b"ROLLBACK"))
                if is_committing and self.trap.spring("before"):
                    return
                server.sendall(data)
            else:
                self.refusals_for_space += data.startswith(TABLE_IS_FULL, HEADER)
                if is_committing and data.startswith(b"\x00", HEADER):
                    self.committed_at = time.monotonic()
                    if self.trap.spring("after"):
                        return
                is_committing = False
                client.sendall(data)
