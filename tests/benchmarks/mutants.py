#!/usr/bin/env python3
"""Grades small mutants of each lab's solution, and prints those that keep full marks: mutants.py LOCKLAB [LAB...]"""
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SOLUTIONS = Path(__file__).resolve().parents[2] / "course/solutions"

# Each match of a pattern makes one mutant for each replacement.
CHANGES = [
    (r"'NX', ", ["", "'XX', "]),
    (r"'PX'", ["'EX'"]),
    (r", 'PX', [\w.\[\]]+", [""]),
    (r"lock\.ttl\b", ["1000", "lock.ttl * 3", "lock.ttl * 100000"]),
    (r"uuid\(\)", ["'mine'", "thread_id()"]),
    (r"redis\.call\('GET', KEYS\[1\]\) == ARGV\[1\]", ["true", "false"]),
    (r" == ", [" ~= "]),
    (r" == 0", [""]),
    (r" > 0", [" > 1", " >= 0"]),
    (r"\bnot ", [""]),
    (r"return true", ["return false"]),
    (r"return false", ["return true"]),
    (r"lock\.replicas", ["0", "1", "lock.replicas // 2 + 1"]),
    (r"'INCR'", ["'DECR'", "'EXISTS'"]),
    (r" // 3", ["", " * 2"]),
    (r"lock\.user", ["1", "uuid()"]),
    (r"decrement_if_positive", ["decrement", "add_order"]),
    (r"pcall\(order\)", ["true, order()"]),
    (r"(?m)^ +(if .* end|[\w.]+\(.*\)|lock\.\w+ = .*)\n", [""]),
]


def mutants(source):
    found = {}
    for pattern, replacements in CHANGES:
        for match in re.finditer(pattern, source):
            line = source.count("\n", 0, match.start()) + 1
            for new in replacements:
                found[source[:match.start()] + new + source[match.end():]] = f"line {line}: {match[0]!r} to {new!r}"
    return found


def full_marks(program, lab, sources):
    with tempfile.TemporaryDirectory() as folder:
        for number, source in enumerate(sources):
            Path(folder, f"{number}.lua").write_text(source)
        graded = subprocess.run([program, "grade", lab, folder, "--json"], check=True, capture_output=True)
    rows = json.loads(graded.stdout)["submissions"]
    return {sources[int(Path(row["file"]).stem)] for row in rows if row["score"] == row["max_score"]}


def hidden(source):
    """The same lock, with a line that the exhaustive search cannot follow."""
    return source.replace("function acquire(lock)", "function acquire(lock) local _ = now() & 7")


def main(program, *labs):
    for lab in labs or sorted(file.stem for file in SOLUTIONS.glob("*.lua")):
        made = mutants((SOLUTIONS / f"{lab}.lua").read_text())
        kept = full_marks(program, lab, list(made))
        caught = [source for source in made if source not in kept]
        slipped = full_marks(program, lab, [hidden(source) for source in caught])
        print(f"{lab}: {len(made)} made, {len(caught)} caught, {len(slipped)} of them not when hidden", flush=True)
        for source, change in made.items():
            if source in kept or hidden(source) in slipped:
                print("  kept" if source in kept else "  slipped", change, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
