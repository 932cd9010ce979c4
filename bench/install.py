#!/usr/bin/env python3
"""Measure the processor time of a cold `cargo install` of HEAD, beside that of another revision.

Exits 1 if HEAD takes more than --target of the other's time. Each revision is built in an empty folder.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def install_minutes(revision: str) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        archive = subprocess.check_output(["git", "archive", "--prefix=source/", revision], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", scratch], input=archive, check=True)
        source = Path(scratch) / "source"
        subprocess.run(["cargo", "fetch", "--quiet", "--locked"], cwd=source, check=True)
        before = children_seconds()
        options = ["--quiet", "--locked", "--path=.", f"--root={scratch}/root", f"--target-dir={scratch}/target"]
        subprocess.run(["cargo", "install", *options], cwd=source, check=True)
        return (children_seconds() - before) / 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", help="the revision to compare with")
    parser.add_argument("--target", type=float, default=1.0, help="the highest ratio that passes")
    args = parser.parse_args()
    ours = install_minutes("HEAD")
    print(f"HEAD: {ours:.1f} min", flush=True)
    theirs = install_minutes(args.baseline)
    print(f"{args.baseline}: {theirs:.1f} min\nRatio: {ours / theirs:.2f}")
    sys.exit(1 if ours / theirs > args.target else 0)


if __name__ == "__main__":
    main()
