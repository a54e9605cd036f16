#!/usr/bin/env python3
"""Records which HCL texts Terraform accepts, and what its templates give."""

import base64
import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parents[2] / "crates/hcl/tests/data"
Probe = dict[str, Any]


def terraform(folder: Path, *arguments: str, given: str = "") -> subprocess.CompletedProcess[str]:
    command = ["terraform", *arguments]
    return subprocess.run(command, cwd=folder, input=given, capture_output=True, errors="replace", check=False)


def record_native(probes: list[Probe], folder: Path) -> None:
    for number, probe in enumerate(probes):
        (folder / f"p{number}.tf").write_bytes(probe["source"].encode())
    errors = terraform(folder, "fmt", "-no-color", "-write=false").stderr
    rejected = {int(number) for number in re.findall(r"on p(\d+)\.tf line", errors)}
    for number, probe in enumerate(probes):
        probe["accepted"] = number not in rejected


def record_json(probes: list[Probe], folder: Path) -> None:
    for probe in probes:
        (folder / "main.tf.json").write_bytes(probe["source"].encode())
        probe["accepted"] = terraform(folder, "validate").returncode == 0


def record_templates(probes: list[Probe], folder: Path) -> None:
    values = []
    for number, probe in enumerate(probes):
        if "file" in probe:
            (folder / f"p{number}.tftpl").write_bytes(probe["file"].encode())
        values.append(probe.get("expression", f'templatefile("p{number}.tftpl", {{}})'))
    (folder / "main.tf").write_bytes(("locals {\nall = [\n" + "\n,\n".join(values) + "\n]\n}\n").encode())
    printed = terraform(folder, "console", given="base64encode(jsonencode(local.all))")
    printed.check_returncode()
    for probe, value in zip(probes, json.loads(base64.b64decode(json.loads(printed.stdout))), strict=True):
        probe["value"] = value


def main() -> None:
    for name, record in [("native", record_native), ("json", record_json), ("templates", record_templates)]:
        path = DATA / f"{name}.jsonl"
        probes = [json.loads(line) for line in path.read_text().splitlines()]
        with tempfile.TemporaryDirectory() as folder:
            record(probes, Path(folder))
        path.write_text("".join(json.dumps(probe) + "\n" for probe in probes))


if __name__ == "__main__":
    main()
