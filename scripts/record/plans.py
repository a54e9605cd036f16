#!/usr/bin/env python3
"""Records real plans, and what applying them gave, for the tests of `diff` and for the example.

Each case is applied with `round = 1` and with every `X.before` in place of `X`. It is then planned
as it stands with `round = 2`, and that plan is applied. Needs terraform, tofu, helm and a cluster.

With names as arguments, only those cases are recorded.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "crates/tfvalues/tests/data/plans"
EXAMPLE = ROOT / "examples/known-after-apply"


def run(command: list[str], folder: Path, fails: bool = False) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if (done.returncode != 0) != fails:
        raise SystemExit(f"{folder.name}: {' '.join(command)} exited {done.returncode}\n{done.stderr}")
    return done.stdout


def held_by(resource: dict[str, Any], folder: Path) -> Any:
    """A resource's attributes, or for a release the values that Helm itself holds."""
    values = resource["values"]
    if resource["type"] != "helm_release":
        return values
    command = ["helm", "get", "values", values["name"], "-n", values["namespace"], "-o", "json"]
    return {"values": json.loads(run(command, folder)) or {}}


def held(tool: str, folder: Path) -> dict[str, Any]:
    modules = [json.loads(run([tool, "show", "-json"], folder))["values"]["root_module"]]
    for module in modules:
        modules.extend(module.get("child_modules", []))
    resources = (resource for module in modules for resource in module.get("resources", []))
    return {r["address"]: held_by(r, folder) for r in resources if r["mode"] == "managed"}


def record(source: Path, tool: str, case: dict[str, Any], plan_file: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / source.name
        shutil.copytree(CASES / "charts", Path(scratch) / "charts")
        shutil.copytree(source, folder)
        for earlier in folder.rglob("*.before"):
            shutil.copy(earlier, earlier.with_suffix(""))
        run([tool, "init"], folder)
        try:
            apply_and_plan(source, folder, tool, case, plan_file)
        finally:
            run([tool, "destroy", "-auto-approve", *variables(case, 1)], folder)


def variables(case: dict[str, Any], round_number: int) -> list[str]:
    return [f"-var=round={round_number}", *case.get("arguments", [])] if case else []


def apply_and_plan(source: Path, folder: Path, tool: str, case: dict[str, Any], plan_file: Path) -> None:
    run([tool, "apply", "-auto-approve", *variables(case, 1)], folder)
    before = held(tool, folder)
    if "between" in case:
        run(case["between"], folder)
    shutil.copytree(source, folder, dirs_exist_ok=True)
    arguments = [*variables(case, 2), *case.get("plan_arguments", [])]
    run([tool, "plan", "-out=saved", *arguments], folder, fails=case.get("fails", False))
    plan_file.write_text(run([tool, "show", "-json", "saved"], folder))
    if case.get("saved"):
        shutil.copy(folder / "saved", source / f"{tool}.tfplan")
    if case and not case.get("fails"):
        run([tool, "apply", "saved"], folder)
        answers = {"before": before, "after": held(tool, folder)}
        (source / f"{tool}.held.json").write_text(json.dumps(answers, indent=1, sort_keys=True) + "\n")


def main() -> None:
    named = [CASES / name / "case.json" for name in sys.argv[1:]]
    if not named:
        record(EXAMPLE, "terraform", {}, EXAMPLE / "plan.json")
    for case_file in named or sorted(CASES.glob("*/case.json")):
        case = json.loads(case_file.read_text())
        for tool in case["tools"]:
            record(case_file.parent, tool, case, case_file.parent / f"{tool}.plan.json")


if __name__ == "__main__":
    main()
