#!/usr/bin/env python3
"""Records what Terraform and OpenTofu give for the expressions in crates/expr/tests/data."""

import base64
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "crates/expr/tests/data"
TOOLS = {
    "language.jsonl": "terraform",
    "functions.jsonl": "terraform",
    "kubernetes.jsonl": "terraform",
    "opentofu.jsonl": "tofu",
}
PROVIDERS = """terraform {
  required_providers {
    terraform  = { source = "terraform.io/builtin/terraform" }
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}
"""


def answers(tool: str, folder: Path, expressions: list[str]) -> list[str | None]:
    """Each expression's `jsonencode`, or None if it fails."""
    calls = "".join(f"try(nonsensitive(sensitive(jsonencode(\n{expr}\n))), null),\n" for expr in expressions)
    (folder / "main.tf").write_text(f"locals {{\nall = [\n{calls}]\n}}\n", encoding="utf-8")
    question = "nonsensitive(sensitive(base64encode(jsonencode(local.all))))"
    done = subprocess.run([tool, "console"], input=question, cwd=folder, capture_output=True, text=True)
    if done.returncode == 0 and "Error" not in done.stderr:
        return json.loads(base64.b64decode(done.stdout.split('"')[-2]))
    # `try` does not catch a syntax error or a bad reference, so halve the batch until it stands alone.
    half = len(expressions) // 2
    if half == 0:
        return [None]
    return answers(tool, folder, expressions[:half]) + answers(tool, folder, expressions[half:])


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(DATA / "files", Path(scratch, "files"))
        Path(scratch, "providers.tf").write_text(PROVIDERS, encoding="utf-8")
        for name, tool in TOOLS.items():
            Path(scratch, "main.tf").unlink(missing_ok=True)
            subprocess.run([tool, "init"], cwd=scratch, capture_output=True, check=True)
            lines = (DATA / name).read_text(encoding="utf-8").rstrip("\n").split("\n")
            expressions = [json.loads(line)["expr"] for line in lines]
            cases = [
                {"expr": expr, "error": True} if answer is None else {"expr": expr, "json": answer}
                for expr, answer in zip(expressions, answers(tool, Path(scratch), expressions), strict=True)
            ]
            (DATA / name).write_text("".join(json.dumps(case) + "\n" for case in cases), encoding="utf-8")


if __name__ == "__main__":
    main()
