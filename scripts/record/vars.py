#!/usr/bin/env python3
"""Records what `terraform plan` makes of each way of giving the variable `x` a value.

A case's `rules`, `meant` and `by_hand` are model-labelled, and are left as they are. With `--new`, only the
cases that have no answer yet are recorded.
"""

import base64
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

CASES = Path(__file__).resolve().parents[2] / "crates/vars/tests/data/inputs.jsonl"
OUTPUT = 'output "x" {\n  value = base64encode(jsonencode(var.x))\n}\n'


def plan(case: dict[str, Any], folder: Path) -> dict[str, Any]:
    (folder / "main.tf").write_text(f'variable "x" {{\n{case["x"]}\n}}\n{OUTPUT}')
    for name, text in case.get("files", {}).items():
        (folder / name).write_bytes(text.encode())
    for name, encoded in case.get("base64_files", {}).items():
        (folder / name).write_bytes(base64.b64decode(encoded))
    command = ["terraform", "plan", "-input=false", "-no-color", *case.get("args", [])]
    environment = {**os.environ, **case.get("env", {})}
    run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, errors="replace", check=False)
    answer: dict[str, Any] = {"prints_error": "Error" in run.stderr}
    if run.returncode == 0:
        answer["got"] = json.loads(base64.b64decode(re.findall(r'\+ x = "(.*)"', run.stdout)[0]))
    return answer


def main() -> None:
    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    for case in cases:
        if "--new" in sys.argv and "terraform" in case:
            continue
        with tempfile.TemporaryDirectory() as folder:
            case["terraform"] = plan(case, Path(folder))
    CASES.write_text("".join(json.dumps(case) + "\n" for case in cases))


if __name__ == "__main__":
    main()
