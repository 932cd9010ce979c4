"""Finds the functions that `prompt`, `statusline` and `hook` run, so that the linker can put them side by side.

Spread over the whole program, they cost a page fault each, and that is a quarter of a prompt's time.
"""

import json
import re
import subprocess
import tempfile
import time
from pathlib import Path

# Under valgrind a prompt can miss its usual deadline. The last command can't, and it also runs the parser of flags.
COMMANDS = (["prompt", "--shell", "bash"], ["hook"], ["statusline"], ["prompt", "--deadline=60000"])
WATCH_PATIENCE_SECONDS = 60


def trace(ctxc: Path, valgrind: str) -> list[str]:
    """Return the symbol of each function that runs. `ctxc` must not be stripped, and needs `ctxcd` beside it."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        project = root / "project"
        profile = root / "profile"
        (project / ".git").mkdir(parents=True)
        (project / "CLAUDE.md").write_text("See @missing.md\n")
        (project / "main.rs").touch()
        env = {"HOME": str(root), "CTXC_HOME": str(root / "ctxc"), "CTXC_MANAGED_DIR": str(root / "managed")}
        session = {"model": {"id": "claude-opus-5-6"}, "context_window": {"context_window_size": 1_000_000}}
        edit = {"tool_name": "Edit", "tool_input": {"file_path": str(project / "main.rs")}}
        message = json.dumps({**session, **edit, "workspace": {"project_dir": str(project)}})

        def run(*command: str | Path) -> str:
            return subprocess.check_output(command, cwd=project, env=env, input=message, encoding="utf-8")

        def is_watched() -> bool:
            checks = json.loads(run(ctxc, "doctor", "--json"))["checks"]
            return any(check["topic"] == "watches" and check["outcome"] == "pass" for check in checks)

        callgrind = [valgrind, "--quiet", "--tool=callgrind", "--demangle=no", "--compress-strings=no"]
        names = []
        try:
            run(ctxc, "statusline")
            deadline = time.monotonic() + WATCH_PATIENCE_SECONDS
            while not is_watched() and time.monotonic() < deadline:
                time.sleep(0.1)
            for command in COMMANDS:
                run(*callgrind, f"--callgrind-out-file={profile}", ctxc, *command)
                names += re.findall(r"(?m)^fn=([\w$.]+)", profile.read_text())
        finally:
            run(ctxc, "daemon", "stop")
    return list(dict.fromkeys(names))
