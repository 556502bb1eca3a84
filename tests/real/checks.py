"""How a scene waits, and how it fails."""
import time
from collections.abc import Callable
from typing import Any


class Failure(Exception):
    pass


class Skipped(Exception):
    pass


def expect(condition: object, complaint: str) -> None:
    if not condition:
        raise Failure(complaint)


def expect_equal(actual: object, expected: object, what: str) -> None:
    expect(actual == expected, f"{what}: expected {expected!r}, got {actual!r}")


def wait_for(what: str, probe: Callable[[], Any], seconds: float = 30) -> Any:
    """The first true value that `probe` gives."""
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        expect(time.monotonic() < deadline, f"waited {seconds:g} s in vain for {what}")
        time.sleep(0.1)
    return found
