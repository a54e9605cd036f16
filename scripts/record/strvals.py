#!/usr/bin/env python3
"""Records what `helm` and both Helm providers make of each `--set` line. Needs helm and terraform."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parents[2] / "crates/helm/tests/data/strvals.jsonl"
FLAGS = {"auto": "--set", "string": "--set-string", "literal": "--set-literal", "json": "--set-json"}
PROVIDERS = {"provider2": "2.17.0", "provider3": "3.1.2"}

Case = dict[str, Any]


def run(folder: Path, *command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def values_in(manifest: str) -> Case:
    return {"values": json.loads(manifest.split("values: ", 1)[1])}


def ask_helm(chart: Path, case: Case) -> Case:
    values = chart.parent / "values.yaml"
    values.write_text(case.get("values", ""))
    done = run(chart, "helm", "template", ".", "-f", str(values), FLAGS[case["mode"]], case["line"])
    return {"error": done.stderr.strip()} if done.returncode else values_in(done.stdout)


def data_source(chart: Path, case: Case) -> Case:
    name, value = case["line"].split("=", 1)
    return {
        "name": "app",
        "chart": str(chart),
        "values": [case.get("values", "")],
        "set": [{"name": name, "value": value, "type": case["mode"]}],
        # Read at apply, a failure leaves the other answers in the state.
        "depends_on": ["terraform_data.first"],
    }


def ask_provider(chart: Path, version: str, cases: list[Case]) -> list[Case]:
    folder = Path(tempfile.mkdtemp(dir=chart.parent))
    configuration = {
        "terraform": {"required_providers": {"helm": {"source": "hashicorp/helm", "version": version}}},
        "resource": {"terraform_data": {"first": {}}},
        "data": {"helm_template": {f"case{n}": data_source(chart, case) for n, case in enumerate(cases)}},
    }
    (folder / "main.tf.json").write_text(json.dumps(configuration))
    run(folder, "terraform", "init").check_returncode()
    done = run(folder, "terraform", "apply", "-auto-approve", "-json")
    if "panic: " in done.stderr:
        [_only] = cases
        return [{"panic": done.stderr.split("panic: ", 1)[1].splitlines()[0]}]
    answers = {}
    for event in map(json.loads, done.stdout.splitlines()):
        if error := event.get("diagnostic"):
            answers[error["address"].split(".")[-1]] = {"error": f"{error['summary']} {error['detail']}".strip()}
    for resource in json.loads((folder / "terraform.tfstate").read_text())["resources"]:
        if resource["mode"] == "data" and resource["name"] not in answers:
            answers[resource["name"]] = values_in(resource["instances"][0]["attributes"]["manifest"])
    return [answers[f"case{n}"] for n in range(len(cases))]


def may_panic(case: Case) -> bool:
    return any(words in case["helm"].get("error", "") for words in ("interface conversion", "negative"))


def main() -> None:
    cases = [json.loads(line) for line in DATA.read_text().splitlines()]
    with tempfile.TemporaryDirectory() as temporary:
        chart = Path(temporary) / "chart"
        (chart / "templates").mkdir(parents=True)
        (chart / "Chart.yaml").write_text("apiVersion: v2\nname: chart\nversion: 1.0.0\n")
        (chart / "templates/values.yaml").write_text("values: {{ toJson .Values }}\n")
        for case in cases:
            case["helm"] = ask_helm(chart, case)
        shared = [case for case in cases if case["mode"] in ("auto", "string")]
        apart = [[case] for case in shared if may_panic(case)]
        batches = {"provider2": [shared], "provider3": [[case for case in shared if not may_panic(case)], *apart]}
        for provider, version in PROVIDERS.items():
            for batch in batches[provider]:
                for case, answer in zip(batch, ask_provider(chart, version, batch)):
                    case[provider] = answer
    DATA.write_text("".join(json.dumps(case, ensure_ascii=False) + "\n" for case in cases))


if __name__ == "__main__":
    main()
