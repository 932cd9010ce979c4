#!/usr/bin/env python3
"""Measure ctxc beside its baselines, on Linux. Exits 1 if a target is missed.

Needs hyperfine, git, pgrep and agnix on PATH. PROJECTS is a folder of real projects. They are copied, and
everything runs under a scratch home.
"""

import argparse
import json
import os
import random
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

IDLE_SECONDS = 90
PROMPT_RATIO = 1.3
RESTING_MEGABYTES = 32
WORN_MEGABYTES = 40
EDITS = 5000
MANY_AGENTS = 8000
SESSIONS, REQUESTS = 20, 200


class Bench:
    def __init__(self, ctxc: Path, root: Path) -> None:
        self.ctxc, self.root, self.missed = str(ctxc), root, 0
        (root / "home").mkdir()
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(root / "home"),
            "CTXC_HOME": str(root / "ctxc"),
            "CTXC_MANAGED_DIR": str(root / "managed"),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={root}/no-bus",
        }

    def run(self, *args: str | Path) -> str:
        return subprocess.check_output([self.ctxc, *args], env=self.env, text=True)

    def ask(self, *args: str | Path) -> Any:
        return json.loads(self.run(*args, "--json"))

    def medians(self, cwd: Path, commands: list[str], *options: str, rounds: int = 1) -> list[float]:
        """In milliseconds. Several short rounds share out the machine's slow spells."""
        export = self.root / "hyperfine.json"
        times: list[list[float]] = [[] for _ in commands]
        for _ in range(rounds):
            hyperfine = ["hyperfine", "-N", "-i", "--export-json", str(export), *options, *commands]
            subprocess.run(hyperfine, cwd=cwd, env=self.env, check=True, capture_output=True)
            for samples, result in zip(times, json.loads(export.read_text())["results"], strict=True):
                samples += result["times"]
        return [statistics.median(samples) * 1000 for samples in times]

    def command(self, arguments: str) -> str:
        return f"{shlex.quote(self.ctxc)} {arguments}"

    def row(self, what: str, measured: float, baseline: float, unit: str, target: float) -> None:
        ratio = measured / baseline
        self.missed += ratio > target
        verdict = "" if ratio <= target else " missed"
        print(f"| {what} | {measured:.2f} {unit} | {baseline:.2f} {unit} | {ratio:.2f} | {target:.2f}{verdict} |")

    def daemon_file(self, name: str) -> str:
        return Path(f"/proc/{self.ask('daemon', 'status')['pid']}/{name}").read_text()

    def cpu_meter(self) -> Callable[[], float]:
        """Gives the daemon's processor time in milliseconds, without talking to it."""
        tasks = Path(f"/proc/{self.ask('daemon', 'status')['pid']}/task")

        def of_thread(task: Path) -> int:
            try:
                return int((task / "schedstat").read_text().split()[0])
            except OSError:
                return 0

        known: dict[str, int] = {}

        def total() -> float:
            known.update({task.name: max(known.get(task.name, 0), of_thread(task)) for task in tasks.iterdir()})
            return sum(known.values()) / 1e6

        return total

    def settle(self) -> None:
        """Waits until the daemon has finished its background work."""
        cpu = self.cpu_meter()
        while True:
            before = cpu()
            time.sleep(0.5)
            if cpu() - before < 2:
                return


def tenfold(source: Path, target: Path) -> None:
    """Ten copies of each skill, command and agent, with a tenth of the words changed in each."""
    shutil.copytree(source, target, symlinks=True)
    for copy in range(1, 10):
        chance = random.Random(copy)

        def vary(word: re.Match[str], copy: int = copy, chance: random.Random = chance) -> str:
            return word[0] + "abcdefghij"[copy] if chance.random() < 0.1 else word[0]

        for kind in ("skills", "commands", "agents"):
            for path in sorted((source / ".claude" / kind).rglob("*")):
                if path.is_file():
                    first, *rest = path.relative_to(source / ".claude" / kind).parts
                    new = target.joinpath(".claude", kind, f"c{copy}-{first}", *rest)
                    text = re.sub(r"(?<= )[a-z]{4,}(?= )", vary, path.read_text(errors="replace"))
                    new.parent.mkdir(parents=True, exist_ok=True)
                    new.write_text(re.sub(r"(?m)^(name: *\"?)", rf"\1c{copy}-", text, count=1))


def peak_mebibytes(bench: Bench, project: Path, command: str) -> float:
    child = subprocess.Popen(
        [bench.ctxc, command, "--json", "--no-daemon"], cwd=project, env=bench.env, stdout=subprocess.DEVNULL
    )
    return os.wait4(child.pid, 0)[2].ru_maxrss / 1024


def cold(bench: Bench, largest: Path, huge: Path) -> None:
    report = bench.command("report --no-daemon")
    ours, agnix = bench.medians(largest, [report, "agnix --target claude-code"], "-w2", "-r5", rounds=3)
    bench.row("Cold `report`, largest, against agnix", ours, agnix, "ms", 0.25)
    for command in ("report", "agents"):
        commands = [bench.command(f"{command} --no-daemon {shlex.quote(str(path))}") for path in (huge, largest)]
        big, small = bench.medians(largest, commands, "-w1", "-r5")
        bench.row(f"Cold `{command}`, tenfold against largest", big, small, "ms", 12)
        big, small = (peak_mebibytes(bench, path, command) for path in (huge, largest))
        bench.row("Its peak memory", big, small, "MiB", 12)


def agents_with_broken_references(target: Path, count: int) -> Path:
    (target / ".claude/agents").mkdir(parents=True)
    (target / "CLAUDE.md").write_text("Run the tests.\n")
    for number in range(count):
        fields = f"name: agent-{number}\ndescription: Does job {number}.\nskills: missing-{number}\ntools: Raed"
        (target / f".claude/agents/agent-{number}.md").write_text(f"---\n{fields}\n---\nRead docs/{number}.md.\n")
        if number % 8 == 0:
            skill = target / f".claude/skills/skill-{number}/SKILL.md"
            skill.parent.mkdir(parents=True)
            skill.write_text(f"---\ndescription: Helps with job {number}.\n---\nSee [more](references/gone.md).\n")
    return target


def many_agents(bench: Bench) -> None:
    counts = (MANY_AGENTS, MANY_AGENTS // 8)
    projects = [agents_with_broken_references(bench.root / f"agents-{count}", count) for count in counts]
    commands = [bench.command(f"report --json --no-daemon {shlex.quote(str(path))}") for path in projects]
    many, eighth = bench.medians(bench.root, commands, "-w1", "-r5")
    bench.row(
        f"Cold `report`, {MANY_AGENTS:,} agents with broken references, against an eighth", many, eighth, "ms", 10
    )


def warm(bench: Bench, label: str, project: Path) -> None:
    payload = bench.root / "input.json"
    source = project / "main.rs"
    source.touch()
    edit = {"tool_name": "Edit", "tool_input": {"file_path": str(source)}}
    session = {"model": {"id": "claude-opus-5-6"}, "context_window": {"context_window_size": 1_000_000}}
    payload.write_text(json.dumps({**session, **edit, "workspace": {"project_dir": str(project)}}))
    bench.run("status", project)
    for name in ("statusline", "hook", "prompt"):
        # hyperfine before 1.16 can't feed standard input, so both sides are timed here instead.
        commands = [[bench.ctxc, name], ["/bin/true"]]
        spawn_time(bench, commands[0], project, payload)
        bench.settle()
        if name == "prompt":
            ours, true = bench.medians(project, [shlex.join(each) for each in commands], "-w20", "-r200", rounds=5)
        else:
            pairs = [[spawn_time(bench, each, project, payload) for each in commands] for _ in range(1000)]
            ours, true = (statistics.median(times) for times in zip(*pairs, strict=True))
        bench.row(f"Warm `{name}`, {label}, against /bin/true", ours, true, "ms", PROMPT_RATIO)


def spawn_time(bench: Bench, command: list[str], cwd: Path, stdin: Path) -> float:
    os.chdir(cwd)
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, str(stdin), os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
    ]
    started = time.perf_counter()
    os.waitpid(os.posix_spawn(command[0], command, bench.env, file_actions=streams), 0)
    return (time.perf_counter() - started) * 1000


def after_edit(bench: Bench, project: Path) -> None:
    nothing, status = Path(os.devnull), [bench.ctxc, "status", "--json"]
    skills = sorted(project.glob(".claude/skills/*/SKILL.md"))
    bench.run("status", project)
    edited, unchanged = [], []
    for skill in random.Random(0).sample(skills, 31):
        bench.settle()
        unchanged.append(spawn_time(bench, status, project, nothing))
        bench.settle()
        skill.write_text(skill.read_text() + "\nOne more line.\n")
        edited.append(spawn_time(bench, status, project, nothing))
    what = "`status` after an edit to a body, largest, against an unchanged one"
    bench.row(what, statistics.median(edited), statistics.median(unchanged), "ms", 2)


def resident_megabytes(pid: int) -> float:
    """The daemon with its children. It asks the daemon nothing, which would wake it."""
    children = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True, check=False).stdout.split()
    statuses = [Path(f"/proc/{each}/status").read_text() for each in [pid, *children]]
    return sum(int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) for status in statuses) * 1024 / 1e6


def resident_rows(bench: Bench, what: str, limit: int) -> None:
    pid = bench.ask("daemon", "status")["pid"]
    bench.settle()
    working = resident_megabytes(pid)
    time.sleep(IDLE_SECONDS)
    resting = resident_megabytes(pid)
    bench.row(f"Resident {what} and {IDLE_SECONDS} idle seconds, against the limit", resting, limit, "MB", 1)
    bench.row("The same, against the working daemon", resting, working, "MB", 1)


def transcripts_of(bench: Bench, project: Path) -> Path:
    folder = bench.root / "home/.claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def write_sessions(bench: Bench, project: Path) -> None:
    for session in (f"{project.name}-{number}" for number in range(SESSIONS)):
        place = {"sessionId": session, "cwd": str(project), "timestamp": datetime.now(UTC).isoformat()}
        with (transcripts_of(bench, project) / f"{session}.jsonl").open("w") as file:
            for request in (f"{session}-{number}" for number in range(REQUESTS)):
                call = {"type": "tool_use", "id": request, "name": "Bash", "input": {"command": "word " * 100}}
                usage = {"input_tokens": 10_000, "output_tokens": 50}
                message = {"id": request, "model": "claude-opus-5-6", "usage": usage, "content": [call]}
                print(json.dumps({"type": "assistant", "uuid": request, "message": message, **place}), file=file)


def wear(bench: Bench, projects: list[Path]) -> None:
    """Each edit is read before the next is made. The files end as they began."""
    files = [(project, file) for project in projects for file in sorted(project.glob(".claude/**/*.md"))[:5]]
    originals = {file: file.read_bytes() for _, file in files}
    for number, (project, file) in enumerate(random.Random(0).choices(files, k=EDITS)):
        file.write_bytes(originals[file] + f"\nEdit number {number}.\n".encode())
        bench.run("status", project)
    for file, original in originals.items():
        file.write_bytes(original)
    for project in projects:
        write_sessions(bench, project)
    if (counted := bench.ask("usage", "--all")["requests"]) != len(projects) * SESSIONS * REQUESTS:
        sys.exit(f"the usage index has {counted} requests, which is not all")
    resident_rows(bench, f"after {EDITS:,} edits, a usage index", WORN_MEGABYTES)


def resident(bench: Bench, projects: list[Path], largest: Path) -> None:
    for project in projects:
        bench.run("status", project)
    resident_rows(bench, f"with {len(projects)} projects", RESTING_MEGABYTES)
    ours, true = bench.medians(largest, [bench.command("prompt"), "/bin/true"], "-r100", rounds=5)
    bench.row("`prompt` at rest, largest, against /bin/true", ours, true, "ms", PROMPT_RATIO)

    def written() -> int:
        return int(re.findall(r"^write_bytes: (\d+)", bench.daemon_file("io"), re.MULTILINE)[0])

    written_before, cpu = written(), bench.cpu_meter()
    before = cpu()
    time.sleep(30)
    bench.row("Idle processor use, against the limit", (cpu() - before) / 30 / 10, 0.1, "%", 1)
    bench.row("Written while idle, against one page", written() - written_before, 4096, "bytes", 0)


def noise(bench: Bench, project: Path) -> None:
    transcripts, worktrees = transcripts_of(bench, project), project / ".claude/worktrees"
    worktrees.mkdir(parents=True)
    bench.run("status", project)
    bench.settle()
    cpu = bench.cpu_meter()

    def checkouts() -> None:
        for index in range(50_000):
            folder = worktrees / f"tree{index // 10_000}" / f"dir{index // 100}"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{index}.md").write_text("text\n")

    def transcript() -> None:
        with (transcripts / "session.jsonl").open("ab", buffering=0) as file:
            for _ in range(500_000):
                file.write(b"{}\n")

    for what, work in (("50,000 files in worktrees", checkouts), ("500,000 transcript writes", transcript)):
        before, started = cpu(), time.process_time()
        work()
        writer = (time.process_time() - started) * 1000
        bench.row(f"Processor time for {what}, against the writer's", cpu() - before, writer, "ms", 0.01)


def neighbour(bench: Bench, typical: Path, huge: Path) -> None:
    """Prompts in one project while the daemon reads another for the first time."""
    scan = subprocess.Popen([bench.ctxc, "status", huge], env=bench.env, stdout=subprocess.DEVNULL)
    times = []
    while scan.poll() is None:
        times.append(spawn_time(bench, [bench.ctxc, "prompt"], typical, Path(os.devnull)))
        time.sleep(0.01)
    bench.row("Slowest `prompt` during another's first scan, against the deadline", max(times), 50, "ms", 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", type=Path)
    parser.add_argument(
        "--ctxc", type=Path, default=Path(__file__).parent / "../target/release/ctxc", help="the program to measure"
    )
    parser.add_argument("--typical", default="kexi__vibe")
    parser.add_argument("--largest", default="proffesor-for-testing__agentic-qe")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        bench = Bench(args.ctxc.resolve(), root)
        shutil.copytree(args.projects, root / "projects", symlinks=True)
        projects = sorted(path for path in (root / "projects").iterdir() if path.is_dir())
        typical, largest, huge = root / "projects" / args.typical, root / "projects" / args.largest, root / "tenfold"
        tenfold(largest, huge)
        for project in [*projects, huge]:
            subprocess.run(["git", "init", "-q", project], env=bench.env, check=True)
        os.sync()
        print("| What | Measured | Baseline | Ratio | Target |\n|---|--:|--:|--:|--:|")
        try:
            cold(bench, largest, huge)
            many_agents(bench)
            resident(bench, projects, largest)
            after_edit(bench, largest)
            wear(bench, projects)
            neighbour(bench, typical, huge)
            for label, project in (("typical", typical), ("largest", largest), ("tenfold", huge)):
                warm(bench, label, project)
            noise(bench, typical)
        finally:
            os.chdir("/")
            bench.run("daemon", "stop")
    sys.exit(1 if bench.missed else 0)


if __name__ == "__main__":
    main()
