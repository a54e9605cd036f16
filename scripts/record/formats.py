#!/usr/bin/env python3
"""Records how Helm and Terraform read and write YAML and JSON, and how Go reads regular expressions.

Each line of the files in crates/data/tests/data is a case. Its inputs are kept and its answers rewritten.
"""

import base64
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lib"))
from real_stack import helm_answers

DATA = Path(__file__).resolve().parents[2] / "crates/data/tests/data"
Case = dict[str, Any]


def ask_terraform(inputs: list[Case], expression: str) -> list[str | None]:
    """What `expression` gives for each `case`, or None where it fails."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "cases.json").write_text(json.dumps(inputs))
        question = f'base64encode(jsonencode([for case in jsondecode(file("cases.json")) : try({expression}, null)]))'
        output = subprocess.run(
            ["terraform", "console"], input=question, cwd=folder, check=True, stdout=subprocess.PIPE, text=True
        ).stdout
    return json.loads(base64.b64decode(json.loads(output)))


def record(name: str, helm: dict[str, str], terraform: dict[str, str]) -> None:
    path = DATA / name
    cases = [json.loads(line) for line in path.read_text().splitlines()]
    texts = [case["text"] for case in cases]
    answers: dict[str, list[Any]] = {key: helm_answers(texts, pipeline) for key, pipeline in helm.items()}
    answers |= {key: ask_terraform(cases, expression) for key, expression in terraform.items()}
    for key, column in answers.items():
        for case, answer in zip(cases, column, strict=True):
            case[key] = answer
    path.write_text("".join(json.dumps(case) + "\n" for case in cases))


def main() -> None:
    record("yaml.jsonl", {"helm": "fromYaml | toJson"}, {"terraform": "jsonencode(yamldecode(case.text))"})
    record("json.jsonl", {"helm": "fromJson | toJson"}, {"terraform": "jsonencode(jsondecode(case.text))"})
    value = 'printf "[%s]" | fromJsonArray | first'
    record(
        "writers.jsonl",
        {name: f"{value} | {name}" for name in ["toYaml", "toYamlPretty", "toJson", "toRawJson", "toPrettyJson"]},
        {name: f"{name}(jsondecode(case.text))" for name in ["yamlencode", "jsonencode"]},
    )
    record("floats.jsonl", {"printed": f"{value} | toString", "json": f"{value} | toJson"}, {})
    record("regex.jsonl", {}, {"replaced": 'replace(case.text, "/${case.pattern}/", "<$0>")'})


if __name__ == "__main__":
    main()
