"""Audits matches in a second Python, where sets of text come out in another order."""

import os
import pickle
import subprocess
import sys
from collections.abc import Mapping
from typing import Any

import msgspec

from podium.domain.audit import verify_export
from podium.domain.matches.export import MatchExport
from podium.domain.matches.game import Edition
from podium.domain.matches.pickling import edition_named, name_of
from podium.domain.registry import Registry
from podium.system.game_checks.faults import Faults, GameFault


def replay_elsewhere(edition: Edition, exports: Mapping[int, MatchExport], faults: Faults) -> None:
    """An edition that no other process can import is left alone."""
    try:
        name = name_of(edition)
    except pickle.PicklingError:
        return
    if name.startswith("__main__:"):
        return
    order = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    done = subprocess.run(
        [sys.executable, "-c", f"import {__name__} as checks; checks.audit_input()", name],
        input=msgspec.json.encode(exports),
        env=os.environ | {"PYTHONHASHSEED": order, "PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
    )
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        fault = GameFault("audit", faults.seed, 0, f"Another process cannot audit {name}: {said}")
        faults.found[fault.check] = fault
    elif found := msgspec.json.decode(done.stdout.splitlines()[-1], type=GameFault | None):
        faults.found[found.check] = found


def audit_input() -> None:
    """This prints the first fault as its last line, after whatever the game itself may print."""
    registry, fault = Registry([edition_named(sys.argv[1])]), None
    for seed, export in msgspec.json.decode(sys.stdin.buffer.read(), type=dict[int, Any]).items():
        if failure := verify_export(export, registry).failure:
            reason = f"Another process disagrees: is a set's order at work? {failure.reason}"
            fault = GameFault("determinism", seed, failure.seq or 0, reason)
            break
    print(f"\n{msgspec.json.encode(fault).decode()}")
