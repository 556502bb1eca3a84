"""Runs day.lua beside a model that answers at once, and visits the dashboard all the while."""
import itertools
import os
import socket
import subprocess
import sys
import time
import urllib.request

from bad_model import BadModel

PAGES = ["", "metrics", "healthz", "api/status", "api/feed/list", "api/bounty/list", "api/grudge/ladder",
         "api/incident/list", "api/rumor/list"]


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def main() -> int:
    address, visits = free_address(), dict.fromkeys(PAGES, 0)
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    day = subprocess.Popen([os.environ["BUILD"] + "/realm-5.2", "tests/bench/day.lua"],
                           env={**os.environ, "MODEL_URL": BadModel().url, "WEB_LISTEN": address})
    for page in itertools.takewhile(lambda _: day.poll() is None, itertools.cycle(PAGES)):
        time.sleep(0.05)
        try:
            with browser.open(f"http://{address}/{page}", timeout=10) as reply:
                visits[page] += bool(reply.read())
        except OSError:
            pass  # before the sidecar has started, and after it has stopped
    print(f"  The dashboard answered {sum(visits.values())} requests, and each page {min(visits.values())} or more.")
    return day.returncode or not all(visits.values())


if __name__ == "__main__":
    sys.exit(main())
