"""Probes each design's twin, and fails if that finds what `check` of the design does not.

Usage: compare.py LOCKLAB RUNS [DESIGN:FAULT ...]. With none named, it tries every design under every fault of a probe.
"""

import json
import subprocess
import sys
from pathlib import Path

DESIGNS = """none setnx setnx-expire getset set-nx-px token-get-del token-lua watchdog token-wait wait-after-reconnect
    redlock fencing fencing-writes""".split()
FAULTS = "none crash pause failover restart lost-reply delay partition split-brain".split()


def violated(command: list[str]) -> set[str]:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 1, 3):
        sys.exit(done.stderr)
    return {row["property"] for row in json.loads(done.stdout)["results"] if row["verdict"] == "violated"}


def compare(locklab: str, runs: str, design: str, fault: str) -> bool:
    flags = ["--faults", fault, "--clients", "2", "--nodes", "3" if design == "redlock" else "1", "--lease", "30s",
             "--property", "double-hold,foreign-release,stuck", "--json"]
    twin = [sys.executable, str(Path(__file__).with_name("ladder.py")), design]
    found = violated([locklab, "probe", *flags, "--runs", runs, "--seed", "1", "--", *twin])
    missed = found - violated([locklab, "check", design, *flags])
    print(f"{design} {fault}: found {sorted(found)}, of which check missed {sorted(missed)}", flush=True)
    return not missed


if __name__ == "__main__":
    cells = [cell.split(":") for cell in sys.argv[3:]] or [[design, fault] for design in DESIGNS for fault in FAULTS]
    sys.exit(0 if all([compare(sys.argv[1], sys.argv[2], *cell) for cell in cells]) else 1)
