"""What the browser looks at: two real sidecars, a pretend model, and a reverse proxy. All on loopback."""
import http.client
import http.server
import json
import os
import pathlib
import socket
import subprocess
import threading
import time

SCRATCH = pathlib.Path(os.environ["SCRATCH_DB"])
INVENTED_LINE = "Ask Grimbold Tinwhistle, he has 47 of them."


def until(what, condition, seconds=30):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain for {what}")
        time.sleep(0.03)
    return result


def free_addresses(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    addresses = ["%s:%d" % held.getsockname() for held in sockets]
    for held in sockets:
        held.close()
    return addresses


def fetch(address, path):
    connection = http.client.HTTPConnection(address, timeout=10)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, dict(response.getheaders()), response.read()
    finally:
        connection.close()


class Handler(http.server.BaseHTTPRequestHandler):
    def reply(self, status, headers, body):
        self.send_response_only(status)
        for name, value in {**headers, "Content-Length": len(body), "Connection": "close"}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.address = "%s:%d" % self.server_address
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class ModelHandler(Handler):
    """Answers everything with a name and a number that the checker must reject."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        choice = {"message": {"role": "assistant", "content": INVENTED_LINE}, "finish_reason": "stop"}
        self.reply(200, {"Content-Type": "application/json"}, json.dumps({"choices": [choice]}).encode())


class ProxyHandler(Handler):
    def do_GET(self):
        proxy = self.server
        if not self.path.startswith(Proxy.PREFIX):
            return self.reply(404, {}, b"")
        path = self.path[len(Proxy.PREFIX) - 1:]
        if path.startswith("/api/"):
            proxy.asked.append((time.monotonic(), path))
            if proxy.refusals:
                status, seconds = proxy.refusals.pop(0)
                return self.reply(status, {"Retry-After": seconds}, b'{"error": "not just now"}')
        status, headers, body = fetch(proxy.upstream, path)
        self.reply(status, headers, proxy.wordings if path == "/wordings.js" and proxy.wordings else body)


class Proxy(Server):
    """Puts a sidecar under a sub-path, notes each call of its API, and can refuse some or reword the site."""
    PREFIX = "/realm/tavern/"

    def __init__(self, upstream):
        self.upstream, self.asked, self.refusals, self.wordings = upstream, [], [], None
        super().__init__(ProxyHandler)


class Realms:
    """realm.lua. `busy` is the address of the demo realm's dashboard, and `bare` that of the empty realm's."""

    def __init__(self):
        self.model = Server(ModelHandler)
        self.busy, self.bare = free_addresses(2)
        self.log = SCRATCH / "realm.log"
        environment = {**os.environ, "BUSY_ADDRESS": self.busy, "BARE_ADDRESS": self.bare,
                       "MODEL_URL": f"http://{self.model.address}/v1"}
        with self.log.open("w") as log:
            self.process = subprocess.Popen([f"{os.environ['BUILD']}/realm-5.2", "tests/web/realm.lua"],
                                            env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def cue(self, words):
        """Returns when the realm has done it."""
        cue, draft = SCRATCH / "cue", SCRATCH / "cue.new"
        draft.write_text(words)
        draft.rename(cue)
        try:
            until(words, lambda: not cue.exists() or self.process.poll() is not None, 90)
        finally:
            if cue.exists():
                raise AssertionError(f"the realm did not {words}:\n{self.log.read_text()}"
                                     + (SCRATCH / "demo-sidecar.log").read_text())

    def open_bare(self):
        log = SCRATCH / "bare-sidecar.log"
        log.unlink(missing_ok=True)
        self.cue("open_bare")
        until("the empty realm's dashboard", lambda: log.exists() and "dashboard is at" in log.read_text())

    def api(self, path):
        status, _, body = fetch(self.busy, f"/api/{path}")
        assert status == 200, body
        return json.loads(body)

    def close(self):
        try:
            self.cue("quit")
            self.process.wait(30)
        finally:
            self.process.kill()
            self.model.close()
