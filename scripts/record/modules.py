#!/usr/bin/env python3
"""Plans each configuration in crates/terraform/tests/data/modules.txt and rewrites its answer.

An answer is the `input` of every `terraform_data` instance, or the summary of each error.
A case whose title has `(OpenTofu)` is planned with `tofu`.
"""

import json
import re
import subprocess
import tempfile
from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "crates/terraform/tests/data/modules.txt"


def sections(text: str, marker: str) -> list[tuple[str, str]]:
    parts = re.split(rf"^{marker} (.*)\n", text, flags=re.MULTILINE)
    return list(zip(parts[1::2], parts[2::2]))


def plan(program: str, folder: Path) -> str:
    def run(*arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True)

    for step in (["get", "-no-color"], ["plan", "-no-color", "-input=false", "-out=plan"]):
        result = run(*step)
        if result.returncode != 0:
            errors = sorted(set(re.findall(r"^Error: .*", result.stderr, flags=re.MULTILINE)))
            return "".join(f"{'Error: Cycle' if 'Cycle:' in error else error}\n" for error in errors)
    changes = json.loads(run("show", "-json", "plan").stdout).get("resource_changes", [])
    inputs = {change["address"]: change["change"]["after"].get("input") for change in changes}
    return "".join(
        f"{address} = {json.dumps(value, sort_keys=True, separators=(',', ':'), ensure_ascii=False)}\n"
        for address, value in sorted(inputs.items())
    )


def record(title: str, body: str) -> str:
    files = [(name, text) for name, text in sections(body, "---") if name != "answer"]
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files:
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        answer = plan("tofu" if "(OpenTofu)" in title else "terraform", Path(folder))
    return f"=== {title}\n" + "".join(f"--- {name}\n{text}" for name, text in [*files, ("answer", answer)])


def main() -> None:
    cases = sections(DATA.read_text(encoding="utf-8"), "===")
    DATA.write_text("\n".join(record(title, body) for title, body in cases), encoding="utf-8")


if __name__ == "__main__":
    main()
