#!/usr/bin/python3
"""A worker for hearsay's pool, written from communication.proto alone. It walks and rests, and fails other tasks.

    worker.py ADDRESS IDENTITY [TOKEN_FILE]

It needs protoc and Python's protobuf package. communication.proto is beside it, or in hearsay's sources.
"""
import importlib
import math
import secrets
import select
import socket
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Iterator

HEADER = struct.Struct(">I")
LARGEST_FRAME = 1 << 20


def compile_protocol() -> Any:
    here = Path(__file__).resolve().parent
    source = here if (here / "communication.proto").exists() else here.parent.parent / "pool"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["protoc", f"-I{source}", f"--python_out={folder}", "communication.proto"], check=True)
        sys.path.insert(0, folder)
        module = importlib.import_module("communication_pb2")
        sys.path.remove(folder)
    return module


pb = compile_protocol()


def decide(turn: Any) -> Any:
    decision = pb.Decision(lease=turn.lease, sequence=turn.sequence)
    task, bot = turn.task, turn.snapshot

    def command(verb: int, **details: Any) -> None:
        decision.command.CopyFrom(
            pb.Command(lease=turn.lease, expected_version=turn.version, sequence=turn.sequence, verb=verb, **details))

    if task.kind == pb.WALK:
        if math.dist((bot.at.x, bot.at.y), (task.at.x, task.at.y)) <= task.yards:
            decision.progress = pb.DONE
        elif bot.doing != pb.MOVE or not turn.notes:
            # Without notes, a move that is under way belongs to the task before.
            command(pb.MOVE, to=task.at)
        decision.notes = b"sent off"
    elif task.kind == pb.REST:
        if turn.now >= task.duration_ms:
            decision.progress = pb.DONE
        elif bot.doing != pb.WAIT:
            command(pb.WAIT, duration_ms=min(task.duration_ms - turn.now, 3_600_000))
    else:
        decision.progress = pb.FAILED
        decision.reason = "this worker can only walk and rest"
    return decision


def connect(address: str) -> socket.socket:
    if address.startswith("unix:"):
        link = socket.socket(socket.AF_UNIX)
        link.settimeout(5)
        link.connect(address[len("unix:"):])
        return link
    host, port = address.rsplit(":", 1)
    link = socket.create_connection((host.strip("[]"), int(port)), timeout=5)
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return link


def send(link: socket.socket, **message: Any) -> None:
    payload = pb.FromWorker(**message).SerializeToString()
    frame = pb.UniversalMessage(data=pb.DataMessage(payload=payload)).SerializeToString()
    try:
        link.sendall(HEADER.pack(len(frame)) + frame)
    except ConnectionError:
        pass  # a ControlMessage may still be waiting to be read


def take_messages(received: bytearray) -> Iterator[Any]:
    while len(received) >= HEADER.size:
        end = HEADER.size + HEADER.unpack_from(received)[0]
        if end > HEADER.size + LARGEST_FRAME:
            raise ConnectionError("a frame is too large")
        if len(received) < end:
            return
        envelope = pb.UniversalMessage.FromString(bytes(received[HEADER.size:end]))
        del received[:end]
        if envelope.HasField("control"):
            sys.exit(f"sent away with error {envelope.control.error_code}: {envelope.control.error_description!r}")
        yield pb.ToWorker.FromString(envelope.data.payload)


class Worker:
    def __init__(self, identity: str, token: str) -> None:
        self.hello = pb.Hello(identity=identity, session=secrets.randbits(64) | 1, token=token)
        self.terms = pb.Welcome(heartbeat_ms=1000, lease_ms=5000, reconnect_ms=[100, 250, 1000, 5000])
        self.pauses = list(self.terms.reconnect_ms)
        self.heartbeat = pb.Heartbeat()

    def answer(self, link: socket.socket, message: Any) -> None:
        kind = message.WhichOneof("message")
        if kind == "welcome":
            self.terms = message.welcome
            self.pauses = list(self.terms.reconnect_ms)
        elif kind == "leases":
            self.heartbeat = pb.Heartbeat(leases=message.leases.leases)
            send(link, heartbeat=self.heartbeat)
        elif kind == "ping":
            send(link, pong=message.ping)
        elif kind == "turn":
            send(link, decision=decide(message.turn))

    def converse(self, link: socket.socket) -> None:
        received = bytearray()
        self.heartbeat = pb.Heartbeat()
        send(link, hello=self.hello)
        heard_at = beat_at = time.monotonic()
        while True:
            beat_due = beat_at + self.terms.heartbeat_ms / 1000
            if select.select([link], [], [], max(0.0, beat_due - time.monotonic()))[0]:
                more = link.recv(65536)
                if not more:
                    raise ConnectionError("the connection was closed")
                heard_at = time.monotonic()
                received += more
                for message in take_messages(received):
                    self.answer(link, message)
            if time.monotonic() - heard_at > self.terms.lease_ms / 1000:
                raise TimeoutError("the coordinator is silent")
            if time.monotonic() >= beat_due:
                beat_at = time.monotonic()
                send(link, heartbeat=self.heartbeat)

    def serve(self, address: str) -> None:
        while True:
            try:
                with connect(address) as link:
                    self.converse(link)
            except OSError as trouble:
                if not self.pauses:
                    sys.exit(f"cannot reach {address}: {trouble}")
                time.sleep(self.pauses.pop(0) / 1000)


def main(arguments: list[str]) -> None:
    if len(arguments) not in (2, 3):
        sys.exit(__doc__)
    token = Path(arguments[2]).read_text(encoding="utf-8-sig").strip() if len(arguments) == 3 else ""
    Worker(arguments[1], token).serve(arguments[0])


if __name__ == "__main__":
    main(sys.argv[1:])
