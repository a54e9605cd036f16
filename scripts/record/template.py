#!/usr/bin/env python3
"""Records what `helm template` prints for each small chart. Needs helm.

In the data, `=== NAME` starts a case and `>>> file PATH` one of its files. `>>> run ARGUMENTS` is followed
by Helm's answer, `>>> output` or `>>> error`. Before an error, `>>> cause WORDS` gives words that both
Helm's message and ours must hold.
"""

import re
import subprocess
import tempfile
from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "crates/tfvalues/tests/data/template.txt"


def record(case: str, folder: Path) -> str:
    title, *sections = re.split(r"(?m)^>>> ", case)
    recorded, answer = title, ""
    for section in sections:
        heading, body = section.split("\n", 1)
        word, _, rest = heading.partition(" ")
        if word in ("output", "error"):
            continue
        if word != "cause":
            recorded, answer = recorded + answer, ""
        recorded += f">>> {section}"
        if word == "file":
            (folder / rest).parent.mkdir(parents=True, exist_ok=True)
            (folder / rest).write_text(body)
        elif word == "run":
            command = ["helm", "template", *rest.split()]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            error = done.stderr[done.stderr.find("Error: "):].split("\n\nUse --debug")[0].strip()
            answer = f">>> error\n{error}\n" if done.returncode else f">>> output\n{done.stdout}"
    return recorded + answer


def main() -> None:
    recorded = []
    for case in re.split(r"(?m)^=== ", DATA.read_text())[1:]:
        with tempfile.TemporaryDirectory() as folder:
            recorded.append(f"=== {record(case, Path(folder))}")
    DATA.write_text("".join(recorded))


if __name__ == "__main__":
    main()
