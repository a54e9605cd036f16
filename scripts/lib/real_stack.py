"""What Helm and then an API server make of a chart and its values. Answers are cached."""

import base64
import hashlib
import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from apiserver import CACHE, MINORS, Answer, Client, Json, server

KUBE_VERSION = f"1.{MINORS[-1]}.0"
RELEASE = "sample"
WORST_FIRST = ["refused", "dropped", "accepted"]


def helm_answers(texts: list[str], pipeline: str) -> list[str]:
    """What a template's `pipeline` gives for each text."""
    with tempfile.TemporaryDirectory() as folder:
        chart = Path(folder) / "probe"
        (chart / "templates").mkdir(parents=True)
        (chart / "Chart.yaml").write_text("apiVersion: v2\nname: probe\nversion: 1.0.0\n")
        template = 'answers:\n{{- range .Values.texts }}\n- "{{ b64dec . | ' + pipeline + ' | b64enc }}"\n{{- end }}\n'
        (chart / "templates/answers.yaml").write_text(template)
        values = json.dumps({"texts": [base64.b64encode(text.encode()).decode() for text in texts]})
        command = ["helm", "template", str(chart), "--values=-"]
        output = subprocess.run(command, input=values, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [base64.b64decode(line[3:-1]).decode() for line in output.splitlines() if line.startswith("- ")]


def parse_yaml(texts: list[str]) -> list[Json]:
    """Each text as Helm reads it, which no YAML library for Python does."""
    return [json.loads(answer) for answer in helm_answers(texts, "fromYaml | toJson")]


def fingerprint(chart: Path) -> str:
    files = sorted(file for file in chart.glob("**/*") if file.is_file())
    return hashlib.sha256(b"".join(hashlib.sha256(file.read_bytes()).digest() for file in files)).hexdigest()


class RealStack:
    def __init__(self, exits: ExitStack) -> None:
        self.exits = exits

    @cached_property
    def client(self) -> Client:
        return self.exits.enter_context(server(MINORS[-1]))

    @cached_property
    def capabilities(self) -> list[str]:
        versions = self.client.api_versions()
        return versions + [f"{version}/{kind}" for version in versions for kind in self.client.resources(version)]

    def answers(self, chart: Path, values: list[str]) -> list[Answer]:
        file = CACHE / "answers" / f"{KUBE_VERSION}-{fingerprint(chart)}.json"
        cached = json.loads(file.read_text()) if file.exists() else {}
        if missing := [text for text in values if text not in cached]:
            cached |= {text: asdict(answer) for text, answer in zip(missing, self.ask(chart, missing), strict=True)}
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(cached))
        return [Answer(**cached[text]) for text in values]

    def render(self, chart: Path, values: str) -> list[str] | Answer:
        """The documents that an install would create, or Helm's refusal."""
        command = ["helm", "template", RELEASE, str(chart), "--values=-", "--include-crds", "--skip-tests"]
        command += [f"--kube-version={KUBE_VERSION}", f"--api-versions={','.join(self.capabilities)}"]
        # Helm would fetch such a schema.
        if any(re.search(r'"\$ref":\s*"http', schema.read_text()) for schema in chart.glob("**/values.schema.json")):
            command.append("--skip-schema-validation")
        done = subprocess.run(command, input=values, check=False, capture_output=True, text=True)
        if done.returncode != 0:
            return Answer("refused", done.stderr[max(done.stderr.find("Error: "), 0) :])
        return re.split(r"(?m)^---\n", done.stdout)

    def ask(self, chart: Path, values: list[str]) -> list[Answer]:
        """Each distinct document goes to the server once."""
        renders = [self.render(chart, text) for text in values]
        documents = list(dict.fromkeys(each for render in renders if isinstance(render, list) for each in render))
        objects = dict(zip(documents, map(members, parse_yaml(documents)), strict=True))
        every = [each for items in objects.values() for each in items]
        used = {str(each.get("kind")) for each in every}
        definitions = [each for each in every if each.get("kind") == "CustomResourceDefinition"]
        verdicts = {
            text: [self.judge(each) for each in items if each in definitions] for text, items in objects.items()
        }
        made = self.client.define([each for each in definitions if defined_kind(each) in used])
        for text, items in objects.items():
            verdicts[text] += [self.judge(each) for each in items if each not in definitions]
        self.client.forget(made)
        return [
            render if isinstance(render, Answer) else worst([answer for text in render for answer in verdicts[text]])
            for render in renders
        ]

    def judge(self, item: Json) -> Answer:
        answer = self.client.dry_run(item)
        if answer.verdict != "unserved":
            return answer
        group = str(item.get("apiVersion")).rpartition("/")[0]
        is_custom = (
            "." in group and item.get("kind") and not any(api.startswith(f"{group}/") for api in self.capabilities)
        )
        if not is_custom:
            return Answer("refused", f"{item.get('kind')} is not served in {item.get('apiVersion')}")
        # With no CRD in the chart, only the metadata can be judged, which a ConfigMap shares with every such kind.
        return self.client.dry_run({"apiVersion": "v1", "kind": "ConfigMap", "metadata": item.get("metadata")})


def defined_kind(definition: Json) -> str:
    return str(definition.get("spec", {}).get("names", {}).get("kind"))


def members(document: Json) -> list[Json]:
    if str(document.get("kind")).endswith("List"):
        return [item for item in document.get("items") or [] if item]
    return [document] if document else []


def worst(answers: list[Answer]) -> Answer:
    return min(answers, key=lambda answer: WORST_FIRST.index(answer.verdict), default=Answer("accepted"))


@contextmanager
def real_stack() -> Iterator[RealStack]:
    """The server is started only if some answer is not cached."""
    with ExitStack() as exits:
        yield RealStack(exits)
