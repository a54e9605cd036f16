#!/usr/bin/env python3
"""Applies each faulty release, and records where the real tools stop and what Helm received.

With no arguments it records every case; otherwise those named. Needs terraform, helm and a cluster.
That a release applies is recorded. Whether it then loses something ("silent") or not ("ok"), and
which lines are to blame, is model-labelled and left as it is.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

FAULTS = Path(__file__).resolve().parents[2] / "crates/tfvalues/tests/data/faults"
STAGES = {"validate": ["validate"], "plan": ["plan", "-out=plan"], "apply": ["apply", "plan"]}


def run(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def ask(folder: Path) -> dict[str, Any]:
    subprocess.run(["terraform", "init"], cwd=folder, capture_output=True, check=True)
    answer: dict[str, Any] = {}
    for stage, (command, *arguments) in STAGES.items():
        done = run(["terraform", command, "-no-color", *arguments], folder)
        if done.returncode != 0:
            lines = (line for line in done.stderr.splitlines() if not line.startswith(" "))
            answer = {"stage": stage, "real_error": " ".join(" ".join(lines).split())[:300]}
            break
    source = (folder / "main.tf").read_text()
    name, namespace = (re.findall(rf'^  {key} += "(.*)"', source, re.M)[-1] for key in ("name", "namespace"))
    held = run(["helm", "get", "values", name, "-n", namespace, "-o", "json"], folder)
    run(["helm", "uninstall", name, "-n", namespace], folder)
    return answer | {"values": (json.loads(held.stdout) or {}) if held.returncode == 0 else None}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(FAULTS, Path(scratch, "faults"))
        for file in sorted(FAULTS.glob("cases/**/case.json")):
            folder = file.parent.relative_to(FAULTS)
            if sys.argv[1:] and folder.parts[1] not in sys.argv[1:]:
                continue
            case = json.loads(file.read_text())
            applied = {"stage": "silent" if case.get("blame") else "ok"}
            file.write_text(json.dumps(case | applied | ask(copy / folder), indent=2) + "\n")


if __name__ == "__main__":
    main()
