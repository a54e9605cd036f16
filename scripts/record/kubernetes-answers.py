#!/usr/bin/env python3
"""Records what real API servers say to small edits of the objects in crates/kube/tests/data/samples.yaml.

Every field gets the edits for its type, and edits.tsv adds more. A line of answers.tsv holds a sample's name, a JSON
pointer, and `VERDICT EDIT` for each edit. A verdict is a (accepted), d (dropped), r (refused) or u (kind not served),
once for each version if they differ. An edit is a JSON value to put there, `remove`, `repeat` (a list's items),
`letters N` (a string that long) or `misspell`, which doubles the key's last letter. It needs kubectl on PATH, besides
what apiserver.py needs.
"""

import copy
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lib"))
from apiserver import MINORS, Json, server

DATA = Path(__file__).resolve().parents[2] / "crates/kube/tests/data"
EDITS = {
    str: ["null", '""', '"Not valid!"', '"other"', "7"],
    int: ["-1", "0", "70000", '"7"'],
    float: ["1", '"7"'],
    bool: ["true", "false", '"true"'],
    list: ["[]", "[null]", "{}", "repeat"],
    dict: ["null", "{}", "[]"],
}
# These are in most samples, and are edited only in those whose subject they are.
COMMON = {"/spec/containers/0/name", "/spec/containers/0/image", "/spec/containers/0", "/spec/containers", "/metadata"}


def samples() -> dict[str, Json]:
    command = ["kubectl", "patch", "--local", "--type=json", "--patch=[]", "--output=jsonpath={@}{'\\n'}"]
    output = subprocess.run([*command, "-f", DATA / "samples.yaml"], check=True, stdout=subprocess.PIPE).stdout
    return {each["metadata"]["name"]: each for each in map(json.loads, output.splitlines())}


def places(value: Json, pointer: str = "") -> Iterator[tuple[str, list[str]]]:
    """The pointer to each field below `value`, with the edits to try there."""
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []
    for key, member in members:
        below = f"{pointer}/{str(key).replace('/', '~1')}"
        if below not in ("/apiVersion", "/kind"):
            yield below, EDITS[type(member)] + (["remove", "misspell"] if isinstance(key, str) else [])
            yield from places(member, below)


def edited(sample: Json, pointer: str, edit: str) -> Json:
    result = parent = copy.deepcopy(sample)
    *way, last = (int(step) if step.isdigit() else step.replace("~1", "/") for step in pointer.split("/")[1:])
    for step in way:
        parent = parent[step]
    if edit == "remove":
        del parent[last]
    elif edit == "misspell":
        parent[f"{last}{str(last)[-1]}"] = parent.pop(last)
    elif edit == "repeat":
        parent[last] *= 2
    elif edit.startswith("letters "):
        parent[last] = "a" * int(edit.split()[1])
    else:
        parent[last] = json.loads(edit)
    return result


def questions(objects: dict[str, Json]) -> dict[tuple[str, str], list[str]]:
    asked: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, sample in objects.items():
        for pointer, edits in places(sample) if sample["kind"] != "CustomResourceDefinition" else []:
            if pointer not in COMMON or name == "container":
                asked[name, pointer] += edits
    for line in (DATA / "edits.tsv").read_text().splitlines():
        name, pointer, *edits = line.split("\t")
        asked[name, pointer] += [edit for edit in edits if edit not in asked[name, pointer]]
    return asked


def main() -> None:
    objects = samples()
    asked = questions(objects)
    verdicts: dict[tuple[str, str, str], str] = defaultdict(str)
    for minor in MINORS:
        with server(minor) as client:
            client.define([each for each in objects.values() if each["kind"] == "CustomResourceDefinition"])
            for (name, pointer), edits in asked.items():
                for edit in edits:
                    verdicts[name, pointer, edit] += client.dry_run(edited(objects[name], pointer, edit)).verdict[0]
    short = {case: letters if len(set(letters)) > 1 else letters[0] for case, letters in verdicts.items()}
    rows = ([*place, *(f"{short[(*place, edit)]} {edit}" for edit in edits)] for place, edits in asked.items())
    (DATA / "answers.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))


if __name__ == "__main__":
    main()
