"""A model on loopback that answers as Ollama does, except for the calls that it is told to spoil."""
import collections
import contextlib
import json
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def reply(content: object) -> bytes:
    return json.dumps({"message": {"role": "assistant", "content": content}, "done": True,
                       "done_reason": "stop"}).encode()


def garbage(chance: random.Random) -> bytes:
    return chance.choice([chance.randbytes(2000), reply("Aye.")[:30], b"[" * 100000, reply({"copper": 10 ** 30}),
                          reply("|cffff0000\x00'); DROP TABLE mail; -- You are owed 9999g \ud800")])


class Call(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        with contextlib.suppress(OSError):
            self.rfile.read(int(self.headers["Content-Length"]))
            body = self.server.next_body()
            if body is None:
                self.rfile.read()  # until the caller gives up
                return
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


class BadModel(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Call)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.spoiled: collections.deque[bytes | None] = collections.deque()  # the next answers; None hangs
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_body(self) -> bytes | None:
        try:
            return self.spoiled.popleft()
        except IndexError:
            return reply("Aye, so do I.")
