"""Plays the scenes on a real worldserver with real playerbots: see docs/reference/real-server.md."""
import argparse
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import chat_scenes
import companion_scenes
import guide_scenes
import mechanics_scenes
import pool_scenes
import story_scenes
import upkeep_scenes
from checks import Failure, Skipped
from install import Install
from realm import Realm

Scene = Callable[[Realm], None]
SCENES: list[Scene] = [*chat_scenes.SCENES, *guide_scenes.SCENES, *mechanics_scenes.SCENES,
                       *companion_scenes.SCENES, *pool_scenes.SCENES, *story_scenes.SCENES, *upkeep_scenes.SCENES]


def title_of(scene: Scene) -> str:
    return f"{scene.__module__.removesuffix('_scenes')}: {scene.__name__.replace('_', ' ')}"


def play(realm: Realm, scene: Scene) -> str:
    started, outcome, why = time.monotonic(), "passed", ""
    try:
        realm.set_scene()
        scene(realm)
    except Skipped as reason:
        outcome, why = "skipped", f"\n    {reason}"
    except Failure as reason:
        outcome, why = "failed", f"\n    {reason}"
    print(f"{outcome}: {title_of(scene)} ({time.monotonic() - started:.0f} s){why}", flush=True)
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("acore_dir", type=Path)
    parser.add_argument("hearsay", type=Path)
    parser.add_argument("only", nargs="*", help="play only the scenes whose title has one of these words")
    parser.add_argument("--runs", type=int, choices=range(1, 101), metavar="1..100", default=5,
                        help="of each shipped profile")
    options = parser.parse_args()
    scenes = [scene for scene in SCENES if any(word in title_of(scene) for word in options.only or [""])]
    if not scenes:
        parser.error(f"no scene's title has {' or '.join(options.only)}")

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the game is stopped too
    install = Install(options.acore_dir.resolve())
    install.require_scratch()
    folder = Path(tempfile.mkdtemp(prefix="hearsay-real-"))
    print(f"Starting the game. Its log and the sidecar's are in {folder}, and stay if a scene fails.", flush=True)
    realm = Realm(install, options.hearsay.resolve(), folder, options.runs)
    try:
        realm.open()
        outcomes = [play(realm, scene) for scene in scenes]
    finally:
        realm.close()
    print(", ".join(f"{outcomes.count(outcome)} {outcome}" for outcome in ("passed", "failed", "skipped")))
    if "failed" in outcomes:
        return 1
    shutil.rmtree(folder)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(f"test-real: {failure}")
