#!/usr/bin/env python3
"""Time `context` and `prompt` in repositories of 100,000 files. Exits 1 if a warm `context` takes a tenth of the first.

Everything runs under a scratch home.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FILES = 100_000
# Packages, and files in each folder.
SHAPES = [(20, 100), (200, 100), (200, 10), (200, 4), (1000, 10)]
LIMIT = 0.1
FIRST_RUNS = 5
WARM_RUNS = 30


def lay_out(project: Path, packages: int, files_per_folder: int) -> None:
    for package in range(packages):
        top = project / f"packages/p{package}"
        for folder in range(FILES // packages // files_per_folder):
            place = top / f"src/m{folder // 10}/d{folder % 10}"
            place.mkdir(parents=True)
            for file in range(files_per_folder):
                (place / f"f{file}.ts").touch()
        (top / "CLAUDE.md").write_text("".join(f"- Run step {step} of p{package} first.\n" for step in range(60)))
    (project / "CLAUDE.md").write_text("Keep each change in one package.\n")
    (project / ".gitignore").write_text("dist/\nnode_modules/\n*.log\n")


def milliseconds(command: list[str], project: Path, env: dict[str, str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=project, env=env, stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - start) * 1000


def measure(ctxc: str, packages: int, files_per_folder: int) -> tuple[float, float, float]:
    """The medians of the first `context`, a warm one and a warm `prompt`."""
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch, "project")
        lay_out(project, packages, files_per_folder)
        env = {"PATH": os.environ["PATH"], "HOME": scratch, "CTXC_MANAGED_DIR": scratch}
        subprocess.run(["git", "init", "-q", project], env=env, check=True)
        os.sync()
        firsts, warm, prompts = [], [], []
        for run in range(FIRST_RUNS):
            env["CTXC_HOME"] = f"{scratch}/state{run}"
            try:
                firsts.append(milliseconds([ctxc, "context"], project, env))
                warm += [milliseconds([ctxc, "context"], project, env) for _ in range(WARM_RUNS)]
                prompts += [milliseconds([ctxc, "prompt"], project, env) for _ in range(WARM_RUNS)]
            finally:
                subprocess.run([ctxc, "daemon", "stop"], env=env, stdout=subprocess.DEVNULL, check=True)
        return statistics.median(firsts), statistics.median(warm), statistics.median(prompts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ctxc", type=Path, default=Path(__file__).parent / "../target/release/ctxc")
    ctxc = str(parser.parse_args().ctxc.resolve())
    print("| Packages | Files in a folder | First `context` | Warm | Ratio | `prompt` |\n|--:|--:|--:|--:|--:|--:|")
    missed = False
    for packages, files in SHAPES:
        first, warm, prompt = measure(ctxc, packages, files)
        print(f"| {packages} | {files} | {first:.0f} ms | {warm:.1f} ms | {warm / first:.3f} | {prompt:.1f} ms |")
        missed |= warm / first >= LIMIT
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
