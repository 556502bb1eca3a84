"""Waiting with a deadline."""
import time
from collections.abc import Callable

PATIENCE_SECONDS = 120


class Failure(Exception):
    """The run could not be finished, so it proves nothing either way."""


def wait_for(what: str, condition: Callable[[], object], pause: float = 0.02) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise Failure(f"waited {PATIENCE_SECONDS} s in vain for {what}")
        time.sleep(pause)
